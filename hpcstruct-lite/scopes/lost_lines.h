// Finds the lines of loops whose branches do not tell them. GCC gives no position to the branch of
// a loop that it has rewritten, so the branch seems to belong to whatever precedes it. The
// lines of the code around it give a guess, and the source, if it is at hand, has the last word.
#pragma once

#include "hpcstruct-lite/scopes/loop_places.h"

void lost_lines_recover(const struct body *body, struct loop_place *places);
