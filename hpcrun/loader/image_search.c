// Signal-safe, but for its start.
#include "hpcrun/loader/image_search.h"

#include "hpcrun/loader/file_work.h"
#include "hpcrun/loader/memory_map.h"
#include "hpcrun/loader/readable.h"
#include "hpcrun/settings/settings.h"
#include "hpcrun/settings/variables.h"
#include "hpcrun/state/next_function.h"
#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/clock.h"

#include <dlfcn.h>
#include <link.h>

// struct dl_find_object, which headers before glibc 2.35 lack.
struct found_object {
    uint64_t flags;
    uintptr_t start, end;
    const struct link_map *link_map;
    uint64_t rest[16];
};

static int (*find_object)(uintptr_t address, struct found_object *result);

void image_search_start(void)
{
    if (variable_find(settings.variables, "HPCRUN_READ_MAPS"))
        return;
    find_object = dlsym(RTLD_DEFAULT, "_dl_find_object");
    if (!find_object)
        dlerror();
}

#include "libcommon/primitives/signal_safe.h"

// Generated code would otherwise cost a reading of the whole map for each frame.
static THREAD_LOCAL struct {
    uintptr_t start, end;
    int64_t until_ns;
} without_module;
enum { TRUSTED_NS = 100 * NS_PER_MS };

struct map_query {
    uintptr_t address;
    bool is_mapped;
    struct memory_area area;
};

static void ask_memory_map(void *argument)
{
    struct map_query *query = argument;
    query->is_mapped = memory_map_find(query->address, &query->area);
}

static uintptr_t search_memory_map(uintptr_t address)
{
    int64_t now_ns = clock_now_ns();
    if (without_module.start <= address && address < without_module.end &&
        now_ns < without_module.until_ns)
        return 0;
    struct map_query *query = pages_map(sizeof *query);
    if (!query)
        return 0;
    query->address = address;
    file_work_run(ask_memory_map, query);
    uintptr_t start = 0;
    if (query->is_mapped) {
        const struct memory_area *area = &query->area;
        if (is_elf_header(area->file_start))
            start = area->file_start;
        if (!start || area->path[0] != '/') {
            without_module.start = area->start;
            without_module.end = area->end;
            without_module.until_ns = now_ns + TRUSTED_NS;
        }
    }
    pages_unmap(query, sizeof *query);
    return start;
}

uintptr_t image_search(uintptr_t address, uintptr_t last_start, const char **name)
{
    if (!find_object) {
        uintptr_t start = last_start ? last_start : search_memory_map(address);
        return is_readable(start, 1) ? start : 0;
    }
    struct found_object found;
    if (find_object(address, &found) != 0 || !found.link_map)
        return 0;
    *name = found.link_map->l_name;
    return page_floor(found.start);
}
