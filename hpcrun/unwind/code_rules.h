// Rules for a frame that no table describes, read from the code around it. The work follows the
// size of the function, whatever that of its file.
// Signal-safe.
#pragma once

#include "hpcrun/unwind/site.h"

// Sets the site's rule, which may be none, and its place in its function. `mapping` may be NULL.
void code_rules_describe(const struct position *position, const struct mapping *mapping,
                         struct site *site);

// The rule that the code from the start of the site's function gives.
struct rule code_rule_from_start(const struct site *site);

// Other readings, for a frame in a module that the site's rule has failed on. In this order:
enum second_reading { READ_FROM_START, READ_AHEAD, READ_FROM_SERVED_START, SECOND_READINGS };

// The first call with READ_FROM_SERVED_START for a module may start the bounds server, and sets
// `*is_pending` for as long as that has not answered.
struct rule code_rule_otherwise(enum second_reading reading, const struct position *position,
                                const struct mapping *mapping, const struct site *site,
                                bool *is_pending);
