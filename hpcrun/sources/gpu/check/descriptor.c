#include "hpcrun/sources/common/check/descriptor.h"

#include "libcommon/base/cli/installation.h"
#include "libcommon/messages/message.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_OPENCL
#define DETAILED_OPENCL "gpu=opencl "
#else
#define DETAILED_OPENCL ""
#endif
#ifdef HAVE_CUDA
#define DETAILED DETAILED_OPENCL "gpu=cuda"
#else
#define DETAILED DETAILED_OPENCL
#endif

static bool try_events(const struct event_options *options, struct event_list *list,
                       struct error *err)
{
    (void)options;
    for (const struct event *event = list->events; event < list->events + list->count; event++)
        if (event->source == SOURCE_GPU && !strstr(DETAILED, event->name))
            return error_set(err,
                             "event '%s': this hpclite was built without the runtime's headers",
                             event->name);
    return true;
}

// The layer that is named first lies next to the driver, so it sees what others make of a call.
static bool name_opencl_layer(struct error *err)
{
    char ours[PATH_MAX], *layers;
    if (!installation_find("lib/hpclite/libhpcrun_opencl.so", ours, err))
        return false;
    const char *others = getenv("OPENCL_LAYERS") ?: "";
    if (strstr(others, ours))
        return true;
    if (asprintf(&layers, "%s%s%s", ours, *others ? ":" : "", others) < 0)
        abort();
    setenv("OPENCL_LAYERS", layers, true);
    free(layers);
    return true;
}

static bool has_cuda_driver(void)
{
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    return driver && dlclose(driver) == 0;
}

// The run goes on without CUDA, since its other events are still worth having.
static bool name_cuda_injection(const struct event_options *options, struct error *err)
{
    char ours[PATH_MAX];
    if (!installation_find("lib/hpclite/libhpcrun_cuda.so", ours, err))
        return false;
    const char *other = getenv("CUDA_INJECTION64_PATH");
    bool is_taken = other && *other && strcmp(other, ours) != 0;
    bool was_typed = options->events &&
                     (strstr(options->events, "gpu=cuda") || strstr(options->events, "gpu=nvidia"));
    if (is_taken || (was_typed && !has_cuda_driver()))
        message_warn("CUDA is not measured: %s",
                     is_taken ? "another tool has set CUDA_INJECTION64_PATH"
                              : "this machine has no NVIDIA driver (libcuda.so.1)");
    if (!is_taken) {
        setenv("CUDA_INJECTION64_PATH", ours, true);
        setenv("NVTX_INJECTION64_PATH", ours, false);
    }
    return true;
}

static bool name_plugins(const struct event_options *options, const struct event_list *list,
                         struct error *err)
{
    return (!event_list_find(list, "gpu=opencl") || name_opencl_layer(err)) &&
           (!event_list_find(list, "gpu=cuda") || name_cuda_injection(options, err));
}

static const struct own_event own_events[] = {
    {.name = "gpu=opencl", .help = "OpenCL's kernels, copies and waits, with their device time"},
    {.name = "gpu=cuda",
     .alias = "gpu=nvidia",
     .help = "the same for CUDA; this code has not run on a GPU yet"},
    {0},
};

const struct source_descriptor gpu_descriptor = {
    .own_events = own_events,
    .has_own_traces = true,
    .detailed_events = sizeof DETAILED > 1 ? DETAILED : NULL,
    .try_events = try_events,
    .set_environment = name_plugins,
};
