// Whether time that could be saved is worth a finding, and how long the run would then take.
#pragma once

#include "libcommon/analysis/findings/common/builder.h"

// Whether `seconds` is at least this share of the longest thread's time, and rests on enough
// samples to be more than chance.
bool saving_is_notable(const struct summary *summary, double seconds, double share);

// That share, from 0 to 1, of the longest thread's time.
double saving_of_share(const struct summary *summary, double share);

// A new object for a finding's evidence, under the key "prediction". What the threads of one rank
// save tells little about a run of several ranks, so that is not `of_whole_run`.
json_t *saving_predict(const struct summary *summary, double seconds, bool of_whole_run);
// Ends a sentence with "; CURE, about 2 s instead of 3 s."
void saving_word(const json_t *finding, const char *cure, GString *text);
