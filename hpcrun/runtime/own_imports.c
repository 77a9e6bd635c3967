// Signal-safe.
#include "hpcrun/runtime/own_imports.h"

#include "hpcrun/loader/linkage.h"

#include <stddef.h>

#include "libcommon/primitives/signal_safe.h"

enum { TRUSTED_MAX = 32 };

// The preloads and libc, in the order in which the loader searches them.
static struct linkage trusted[TRUSTED_MAX];
static size_t trusted_count;

static void *find(const char *name, bool in_libc_too)
{
    void *found = NULL;
    for (size_t i = 0; !found && i < trusted_count; i++)
        if (in_libc_too || linkage_is_hpcrun(&trusted[i]))
            found = linkage_address(&trusted[i], linkage_find(&trusted[i], name));
    return found;
}

void *own_definition(const char *name)
{
    return find(name, false);
}

static void *choose_trusted(const char *name, void *now, void *unused)
{
    (void)unused;
    for (size_t i = 0; i < trusted_count; i++)
        if (linkage_holds(&trusted[i], now))
            return NULL;
    return name_is_listed(name, "malloc calloc realloc free ") ? NULL : find(name, true);
}

void own_imports_bind(void)
{
    for (const struct link_map *map = _r_debug.r_map; map && trusted_count < TRUSTED_MAX;
         map = map->l_next) {
        trusted[trusted_count] = linkage_of(map);
        trusted_count +=
            linkage_is_hpcrun(&trusted[trusted_count]) || linkage_is_libc(&trusted[trusted_count]);
    }
    for (size_t i = 0; i < trusted_count; i++)
        if (linkage_is_hpcrun(&trusted[i]))
            linkage_rebind(&trusted[i], choose_trusted, NULL);
}

void own_imports_bind_library(void *handle)
{
    struct linkage library = linkage_of(handle);
    linkage_rebind(&library, choose_trusted, NULL);
}
