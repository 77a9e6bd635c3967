// Where the source lines of a base run lie in a later run, whose files may have been edited.
#pragma once

#include "libcommon/analysis/compare/match.h"

struct line_match;
// All three must outlive the result.
struct line_match *line_match_new(const struct match *functions, const struct database *db,
                                  const struct database *base);
void line_match_free(struct line_match *match);
DEFINE_OWNER(line_match, line_match_free)

// A loop or line of the base, with the file and line that it has in the later run.
struct db_context line_match_move(struct line_match *match, struct db_context context);
