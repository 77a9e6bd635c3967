// Signal-safe.
#include "hpcrun/sources/gpu/streams.h"

#include "hpcrun/runtime/sample.h"
#include "hpcrun/sources/gpu/busy.h"
#include "hpcrun/sources/gpu/metrics.h"
#include "libcommon/cct/placeholder.h"
#include "libcommon/primitives/text.h"
#include "libcommon/recording/recording.h"
#include "libcommon/recording/storage/storage.h"

#include "libcommon/primitives/signal_safe.h"

// Further streams of a device share the last one's profile.
enum { DEVICE_STREAMS_MAX = 256, DEVICE_NAME_MAX = 128 };
// With a runtime's own delay, an operation is in the file within a second.
enum { SAVE_PAUSE_MS = 500 };

struct device {
    uint32_t number, stream_count;
    uint32_t name; // a logical function
    uint32_t id;   // a hash of that
    struct stream *last_stream;
    struct busy_time busy;
};

struct stream {
    struct device *device;
    uint32_t number;
    struct profile profile;        // begun at the first operation
    struct keyed_amounts *amounts; // of its operations, and what they added to the device's time
    struct pair_table sites;
};

// Operations of one kind, name and origin.
struct site_totals {
    uint32_t node;
    double *values;
};

static struct all_streams {
    struct plain_lock lock;
    struct pair_table devices, streams;
    uint32_t device_count;
    uint64_t operation_count;
    struct arena arena;
} all;

// A zeroed value under that key, or NULL.
static void *add_entry(struct pair_table *table, uint64_t first, uint64_t second, size_t size)
{
    struct pair_slot entry = {first, second, arena_allocate(&all.arena, size)};
    return entry.value && pair_table_add(table, entry, &all.arena) ? entry.value : NULL;
}

static struct device *device_of(uint64_t key)
{
    struct device *device = pair_table_find(&all.devices, key, 0);
    if (!device && (device = add_entry(&all.devices, key, 0, sizeof *device)))
        device->number = all.device_count++;
    return device;
}

static struct stream *stream_of(uint64_t device_key, uint64_t key)
{
    struct stream *stream = pair_table_find(&all.streams, device_key, key);
    struct device *device = stream ? NULL : device_of(device_key);
    if (!device)
        return stream;
    if (device->stream_count < DEVICE_STREAMS_MAX &&
        (stream = add_entry(&all.streams, device_key, key, sizeof *stream))) {
        *stream = (struct stream){device, .number = device->stream_count++};
        device->last_stream = stream;
    }
    return device->last_stream;
}

void hpcrun_gpu_name_device(uint64_t key, const char *name, uint32_t id)
{
    char buffer[DEVICE_NAME_MAX];
    struct text text = text_over(buffer, sizeof buffer);
    TEXT_ADD(&text, name, " #");
    text_add_number(&text, id, 16, 1);
    plain_lock_take(&all.lock);
    struct device *device = device_of(key);
    if (device && !device->name) {
        device->name = recording_add_function(&(struct logical_function){.name = buffer});
        device->id = hash_string(0, buffer);
    }
    plain_lock_release(&all.lock);
}

void hpcrun_gpu_add_stream(uint64_t device, uint64_t stream)
{
    plain_lock_take(&all.lock);
    stream_of(device, stream);
    plain_lock_release(&all.lock);
}

static bool begin_profile(struct stream *stream)
{
    const struct device *device = stream->device;
    if (!stream->profile.stored &&
        profile_init_stream(&stream->profile, device->number, stream->number, &all.arena))
        stream->amounts = profile_keyed_amounts(&stream->profile, CCT_TOP,
                                                (struct value_key){KEY_DEVICE, device->name, 0});
    return stream->amounts;
}

// The runtime's threads may have small stacks, and paths have no limit.
static uint32_t copy_path(struct bundle *to, struct gpu_origin origin)
{
    if (!origin.tree)
        return bundle_root(to, ROOT_PARTIAL);
    size_t depth = 0;
    for (uint32_t node = origin.node; node != CCT_TOP; node = cct_parent(origin.tree, node))
        depth++;
    uint32_t *path = pages_map(depth * sizeof *path), copy = path ? CCT_TOP : CCT_NONE;
    for (uint32_t i = 0, node = origin.node; path && i < depth;
         node = cct_parent(origin.tree, node))
        path[i++] = node;
    for (size_t i = depth; path && i-- > 0;) {
        const struct stored_node *original = cct_node(origin.tree, path[i]);
        copy = cct_child(&to->tree, copy, original->module, original->elf_addr);
    }
    pages_unmap(path, depth * sizeof *path);
    return copy;
}

static uint64_t label_of(enum gpu_kind kind)
{
    if (kind == GPU_KERNEL)
        return PLACEHOLDER_GPU_KERNEL;
    if (kind == GPU_COPY_H2D || kind == GPU_COPY_H2A)
        return PLACEHOLDER_GPU_COPY_IN;
    if (kind == GPU_COPY_D2H || kind == GPU_COPY_A2H)
        return PLACEHOLDER_GPU_COPY_OUT;
    return kind >= GPU_SET_UNK && kind != GPU_MIGRATION ? PLACEHOLDER_GPU_MEMSET
                                                        : PLACEHOLDER_GPU_COPY;
}

static struct site_totals *site_of(struct stream *stream, const struct gpu_operation *operation)
{
    uint64_t tree = (uintptr_t)operation->origin.tree;
    uint64_t rest =
        (uint64_t)operation->origin.node << 32 | (operation->kernel << 8 | operation->kind);
    struct site_totals *site = pair_table_find(&stream->sites, tree, rest);
    if (site || !(site = add_entry(&stream->sites, tree, rest, sizeof *site)))
        return site;
    struct bundle *bundle = &stream->profile.bundle;
    site->node = cct_child(&bundle->tree, copy_path(bundle, operation->origin), MODULE_PLACEHOLDER,
                           label_of(operation->kind));
    if (operation->kernel)
        site->node = cct_child(&bundle->tree, site->node, operation->kernel, 0);
    site->values = gpu_metrics_of(&stream->profile, site->node);
    return site;
}

static void note_span(struct stream *stream, const struct gpu_operation *operation)
{
    struct stored_thread_numbers *numbers = &stream->profile.stored->numbers;
    int64_t origin_ns = storage_header()->start_clock_ns,
            start_ns = operation->start_ns - origin_ns;
    numbers->device_id = stream->device->id;
    if (operation->kind == GPU_KERNEL &&
        (!numbers->first_kernel_ns || start_ns < numbers->first_kernel_ns))
        numbers->first_kernel_ns = start_ns;
    if (operation->end_ns - origin_ns > numbers->last_operation_ns)
        numbers->last_operation_ns = operation->end_ns - origin_ns;
}

static bool add_operation(const struct gpu_operation *operation)
{
    struct stream *stream = stream_of(operation->device, operation->stream);
    struct site_totals *site = stream && begin_profile(stream) ? site_of(stream, operation) : NULL;
    if (!site || !site->values)
        return false;
    gpu_metrics_add_operation(site->values, operation);
    note_span(stream, operation);
    stream->amounts->count++;
    stream->amounts->time_ns +=
        busy_time_add(&stream->device->busy, operation->start_ns, operation->end_ns);
    profile_trace_interval(&stream->profile, site->node, operation->start_ns, operation->end_ns);
    return true;
}

void hpcrun_gpu_record(const struct gpu_operation *operation)
{
    if (operation->origin.node == CCT_NONE || process_holds & ~HOLD_PAUSED)
        return;
    bool has_times = operation->start_ns > 0 && operation->end_ns >= operation->start_ns;
    plain_lock_take(&all.lock);
    bool is_first = all.operation_count++ == 0;
    bool is_recorded = has_times && add_operation(operation);
    plain_lock_release(&all.lock);
    if (!is_recorded)
        hpcrun_gpu_drop(1);
    if (is_first)
        storage_save_every(SAVE_PAUSE_MS);
}

void hpcrun_gpu_drop(uint64_t count)
{
    __atomic_fetch_add(&storage_header()->numbers.dropped_gpu_operations, count, __ATOMIC_RELAXED);
}

void gpu_streams_forget(void)
{
    all = (struct all_streams){0};
}
