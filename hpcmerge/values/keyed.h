// Writes the database's keyed values.
#pragma once

#include "hpcmerge/contexts/modules.h"
#include "hpcmerge/values/plan.h"

// On rank 0, before the modules are studied: asks for the variables that serve as keys.
void keyed_add_sites(const struct survey *survey, struct sites *sites);
// On rank 0, afterwards: the distinct names of the keys, sorted. Fills in `name_of_key`.
GPtrArray *keyed_names_of(const struct survey *survey, const struct modules *modules,
                          struct numbering *numbering);

// Collective. Only rank 0 has `names`. Does nothing if no profile has a keyed value.
bool keyed_write(const struct plan *plan, const GPtrArray *names, struct error *err);
