// The distinct places that calls name. There are far fewer of them than calls, and each is looked
// up in its module only once.
#pragma once

#include "hpcmerge/survey/survey.h"

enum site_role { SITE_CODE, SITE_VARIABLE };

struct sites {
    struct key_table table; // of {role, module, ELF address}
    uint32_t *of_call;
    bool *is_last; // by site in code: some call path ends there
};

struct sites sites_of(const struct key_table *calls);
void sites_clear(struct sites *sites);
