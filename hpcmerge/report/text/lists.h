// The lists of the summary: the hot path, lines, loops, functions, allocation sites and variables.
#pragma once

#include "hpcmerge/report/text/entry.h"

// The lists are as long as `rows` allows, but the first never loses its first few entries.
void print_lists(const struct layout *layout, size_t rows);
// A blank line, on a screen that is tall enough for those.
void print_section_gap(const struct screen *screen);
