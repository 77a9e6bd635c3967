// The host's side of GPU work: who issues it, in which ranges, and who waits for it.
// Signal-safe.
#include "hpcrun/sources/gpu/gpu.h"

#include "hpcrun/loader/linkage.h"
#include "hpcrun/runtime/own_imports.h"
#include "hpcrun/runtime/sample.h"
#include "hpcrun/sources/gpu/metrics.h"
#include "hpcrun/sources/gpu/names.h"
#include "hpcrun/sources/gpu/streams.h"
#include "libcommon/cct/placeholder.h"
#include "libcommon/primitives/clock.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum { RANGES_SHOWN = 16, WARNING_PARTS_MAX = 8 };

struct issuer {
    uint32_t ranges[RANGES_SHOWN], range_depth;
    uint32_t wait_depth; // a callback that runs within a wait may wait too
    int64_t wait_start_ns;
};

static const struct event_list *events;
static uint32_t first_metric;
static bool has_opencl_layer;

bool hpcrun_gpu_attach(const char *event)
{
    process_start();
    for (struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
        struct linkage module = linkage_of(map);
        if (linkage_is_hpcrun(&module) && linkage_holds(&module, __builtin_return_address(0)))
            own_imports_bind_library(map);
    }
    has_opencl_layer |= strcmp(event, "gpu=opencl") == 0;
    return events && event_list_find(events, event) && process_is_measured();
}

void hpcrun_gpu_warn(const char *const *parts)
{
    const char *line[WARNING_PARTS_MAX + 2] = {"warning: "};
    for (int i = 0; i < WARNING_PARTS_MAX && parts[i]; i++)
        line[i + 1] = parts[i];
    process_say(line);
}

// NULL without memory.
static struct issuer *issuer_of(struct thread *thread)
{
    if (!thread->sources[SOURCE_GPU])
        thread->sources[SOURCE_GPU] = arena_allocate(&thread->arena, sizeof(struct issuer));
    return thread->sources[SOURCE_GPU];
}

static uint32_t leave_module(const struct cct *tree, uint32_t node)
{
    uint32_t module = cct_node(tree, node)->module;
    while (module != MODULE_PLACEHOLDER && cct_node(tree, node)->module == module)
        node = cct_parent(tree, node);
    return node;
}

struct gpu_origin hpcrun_gpu_origin_at(const struct registers *registers, enum gpu_caller caller)
{
    struct thread *thread = sample_enter();
    if (!thread)
        return (struct gpu_origin){.node = sampling_is_on() ? CCT_TOP : CCT_NONE};
    int saved_errno = errno;
    struct cct *tree = &thread->profile.bundle.tree;
    struct call_path path = call_path_from(thread, registers);
    sample_count(thread, path, first_metric);
    thread->profile.stored->numbers.gpu_calls++;
    uint32_t node = path.node;
    if (caller == GPU_CALLED_BY_TOOL && node != CCT_NONE)
        node = leave_module(tree, node);
    const struct issuer *issuer = thread->sources[SOURCE_GPU];
    for (uint32_t i = 0; issuer && i < MIN(issuer->range_depth, RANGES_SHOWN); i++)
        node = issuer->ranges[i] ? cct_child(tree, node, issuer->ranges[i], 0) : node;
    errno = saved_errno;
    sample_leave(thread);
    return node == CCT_NONE ? (struct gpu_origin){0} : (struct gpu_origin){tree, node};
}

int hpcrun_gpu_range_push(uint32_t frame)
{
    struct thread *thread = thread_enter();
    struct issuer *issuer = thread ? issuer_of(thread) : NULL;
    if (issuer && issuer->range_depth < RANGES_SHOWN)
        issuer->ranges[issuer->range_depth] = frame;
    sample_leave(thread);
    return issuer ? (int)issuer->range_depth++ : -1;
}

int hpcrun_gpu_range_pop(void)
{
    struct issuer *issuer = current_thread ? current_thread->sources[SOURCE_GPU] : NULL;
    return issuer && issuer->range_depth ? (int)--issuer->range_depth : -1;
}

void hpcrun_gpu_wait_begin(struct gpu_origin origin)
{
    struct thread *thread = thread_enter();
    struct issuer *issuer = thread ? issuer_of(thread) : NULL;
    if (issuer && issuer->wait_depth++ == 0 && origin.tree) {
        uint32_t node = cct_child(&thread->profile.bundle.tree, origin.node, MODULE_PLACEHOLDER,
                                  PLACEHOLDER_GPU_SYNC);
        thread->waiting_node = node == CCT_NONE ? CCT_TOP : node;
        issuer->wait_start_ns = clock_now_ns();
    }
    sample_leave(thread);
}

void hpcrun_gpu_wait_end(enum gpu_wait wait)
{
    struct thread *thread = thread_enter();
    struct issuer *issuer = thread ? thread->sources[SOURCE_GPU] : NULL;
    if (issuer && issuer->wait_depth && --issuer->wait_depth == 0) {
        if (thread->waiting_node && wait != GPU_WAIT_IMPLIED)
            gpu_metrics_add_wait(&thread->profile, thread->waiting_node, wait,
                                 clock_now_ns() - issuer->wait_start_ns);
        thread->waiting_node = CCT_TOP;
    }
    sample_leave(thread);
}

static bool start_process(const struct event_list *list)
{
    first_metric = gpu_metrics_start();
    events = list;
    return true;
}

// The thread before may have ended within a range or a wait.
static void start_thread(struct thread *thread)
{
    thread->waiting_node = CCT_TOP;
    if (thread->sources[SOURCE_GPU])
        *(struct issuer *)thread->sources[SOURCE_GPU] = (struct issuer){0};
}

static void after_fork(struct thread *inherited)
{
    (void)inherited;
    gpu_names_forget();
    gpu_streams_forget();
}

// A loader opens its drivers at the program's first call, and only then its layers.
static void end_process(void)
{
    if (has_opencl_layer || !event_list_find(events, "gpu=opencl"))
        return;
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next) {
        struct linkage module = linkage_of(map);
        if (linkage_find(&module, "clGetExtensionFunctionAddress") &&
            !strstr(module.soname, "libOpenCL")) {
            PROCESS_SAY(
                "warning: OpenCL was not measured: the program's libOpenCL loads no layers; "
                "put that of ocl-icd 2.3 or later on LD_LIBRARY_PATH");
            return;
        }
    }
}

const struct source gpu_source = {
    .process_start = start_process,
    .thread_start = start_thread,
    .after_fork = after_fork,
    .process_end = end_process,
};
