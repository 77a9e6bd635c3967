#include "hpcrun/sources/perf/datacentric.h"

#include "hpcrun/runtime/sample.h"
#include "hpcrun/sources/heap/arrays.h"
#include "hpcrun/sources/heap/heap.h"
#include "hpcrun/unwind/variables.h"
#include "libcommon/cct/placeholder.h"
#include "libcommon/recording/recording.h"

#include <stdlib.h>

enum { DEFAULT_LEAST_SIZE = 1024 };

static uint32_t size_metric;
static uint64_t least_size; // 0 without DATACENTRIC

static uint32_t placeholder(struct thread *thread, uint32_t parent, uint64_t name)
{
    return cct_child(&thread->profile.bundle.tree, parent, MODULE_PLACEHOLDER, name);
}

static uint32_t with_size(struct thread *thread, uint32_t node, uint64_t key, uint64_t size)
{
    if (arrays_first_sight(key))
        sample_add(thread, node, size_metric, (double)size);
    return node;
}

// Above any address on the heap.
static uint64_t static_key(const struct static_variable *variable)
{
    return UINT64_C(1) << 63 | (uint64_t)variable->module << 44 | variable->elf_addr;
}

static uint32_t variable_node(struct thread *thread, uintptr_t address)
{
    uint32_t root = bundle_root(&thread->profile.bundle, ROOT_DATACENTRIC);
    struct array array;
    if (address && arrays_find(address, &array)) {
        uint32_t heap = placeholder(thread, root, PLACEHOLDER_HEAP);
        return with_size(thread, call_path_graft(thread, array.tree, array.node, heap), array.start,
                         array.size);
    }
    struct static_variable variable;
    if (address && static_variable_at(thread, address, &variable)) {
        uint32_t node =
            cct_child(&thread->profile.bundle.tree, placeholder(thread, root, PLACEHOLDER_STATIC),
                      variable.module, variable.elf_addr);
        return with_size(thread, node, static_key(&variable), variable.size);
    }
    return placeholder(thread, root, PLACEHOLDER_UNKNOWN_DATA);
}

uint32_t datacentric_node(struct thread *thread, uintptr_t address, uint32_t access)
{
    if (access == CCT_NONE)
        return CCT_NONE;
    uint32_t below = placeholder(thread, variable_node(thread, address), PLACEHOLDER_ACCESS);
    return call_path_graft(thread, &thread->profile.bundle.tree, access, below);
}

void datacentric_add_size_metric(void)
{
    size_metric = recording_add_metric(
        "Size (byte)", "size of each variable that has samples",
        (struct metric_facts){SAMPLING_EXACT, .unit = UNIT_BYTES, .role = METRIC_VARIABLE_SIZE});
}

void datacentric_start(void)
{
    heap_check_wrappers();
    const char *text = getenv(LEAST_ARRAY_VARIABLE);
    uint64_t size = text ? strtoull(text, NULL, 10) : 0;
    least_size = size >= 2 ? size : DEFAULT_LEAST_SIZE;
    arrays_init(least_size);
}

void datacentric_after_fork(void)
{
    if (least_size)
        arrays_init(least_size);
}
