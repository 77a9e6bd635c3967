// Names a row by what it stands for, so that it is found again among other ranks, times or metrics,
// where its position differs.
#pragma once

#include "libcommon/analysis/views/view.h"

// In VIEW_TOP_DOWN and VIEW_CALLS, the row's costliest context, which is all that it takes to find
// it in either. In other views, a number that tells it from its siblings.
uint32_t row_id(const struct view *view, const struct row *row);

// `text` is a context, or in those other views the id at each level, joined by dots. A row that is
// absent gives the nearest one above it. Fails only if the text is no such thing.
struct row *row_id_find(struct view *view, const char *text, struct error *err);
