#include "hpcrun/sources/common/check/descriptor.h"

#include "libcommon/base/cli/installation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef HAVE_OPENCL
#define DETAILED_OPENCL "gpu=opencl "
#else
#define DETAILED_OPENCL ""
#endif
#define DETAILED DETAILED_OPENCL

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

static bool name_plugins(const struct event_options *options, const struct event_list *list,
                         struct error *err)
{
    (void)options;
    return !event_list_find(list, "gpu=opencl") || name_opencl_layer(err);
}

static const struct own_event own_events[] = {
    {.name = "gpu=opencl", .help = "OpenCL's kernels, copies and waits, with their device time"},
    {0},
};

const struct source_descriptor gpu_descriptor = {
    .own_events = own_events,
    .has_own_traces = true,
    .detailed_events = sizeof DETAILED > 1 ? DETAILED : NULL,
    .try_events = try_events,
    .set_environment = name_plugins,
};
