// Signal-safe.
#include "hpcrun/sources/gpu/names.h"

#include "hpcrun/sources/gpu/gpu.h"
#include "libcommon/primitives/masked_lock.h"
#include "libcommon/primitives/pair_table.h"
#include "libcommon/recording/layout/gpu_metrics.h"
#include "libcommon/recording/recording.h"

#include <string.h>

#include "libcommon/primitives/signal_safe.h"

// Ranges are often named after an iteration.
static const uint32_t limits[] = {[GPU_NAME_KERNEL] = 65536, [GPU_NAME_RANGE] = 1024};

static struct names {
    struct plain_lock lock;
    struct pair_table frames; // by two hashes, since a runtime reuses its handles and strings
    uint32_t counts[GPU_NAME_RANGE + 1];
    struct arena arena;
} names;

// A word at a time: the name of a C++ kernel may have thousands of letters.
static struct pair_slot key_of(const char *name, enum gpu_name_kind kind)
{
    size_t left = strlen(name);
    struct pair_slot key = {hash_mix(kind, left), ~left, NULL};
    for (uint64_t word; left >= sizeof word; name += sizeof word, left -= sizeof word) {
        memcpy(&word, name, sizeof word);
        key.first = hash_mix(key.first, word);
        key.second = hash_mix(key.second, word);
    }
    key.first = hash_string(key.first, name);
    return key;
}

uint32_t hpcrun_gpu_frame(const char *name, enum gpu_name_kind kind)
{
    struct pair_slot key = key_of(name, kind);
    plain_lock_take(&names.lock);
    key.value = pair_table_find(&names.frames, key.first, key.second);
    if (!key.value && names.counts[kind] < limits[kind]) {
        bool is_kernel = kind == GPU_NAME_KERNEL;
        key.value = (void *)(uintptr_t)recording_add_function(&(struct logical_function){
            name, is_kernel ? GPU_KERNEL_MODULE : GPU_RANGE_MODULE, .is_mangled = is_kernel});
        names.counts[kind]++;
        if (key.value)
            pair_table_add(&names.frames, key, &names.arena);
    }
    plain_lock_release(&names.lock);
    return (uintptr_t)key.value;
}

void gpu_names_forget(void)
{
    names = (struct names){0};
}
