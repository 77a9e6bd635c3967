#include "hpcrun/sources/perf/check/libpfm.h"

#if __has_include(<perfmon/pfmlib_perf_event.h>)

#include <dlfcn.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>

#define EACH_FUNCTION(DO)                                                                          \
    DO(pfm_initialize)                                                                             \
    DO(pfm_strerror)                                                                               \
    DO(pfm_get_os_event_encoding)                                                                  \
    DO(pfm_get_pmu_info)                                                                           \
    DO(pfm_get_event_info)                                                                         \
    DO(pfm_get_event_attr_info)                                                                    \
    DO(pfm_get_event_next)

static struct {
#define DECLARE(name) __typeof__(name) *(name);
    EACH_FUNCTION(DECLARE)
#undef DECLARE
} library;

static bool load(void)
{
    static bool loaded;
    void *handle = loaded ? NULL : dlopen("libpfm.so.4", RTLD_LAZY | RTLD_LOCAL);
    if (handle) {
        loaded = true;
#define FIND(name) loaded &= (library.name = dlsym(handle, #name)) != NULL;
        EACH_FUNCTION(FIND)
#undef FIND
    }
    // Each time, since PAPI shares the library and shuts it down.
    return loaded && library.pfm_initialize() == PFM_SUCCESS;
}

bool libpfm_encode(const char *name, struct perf_code *code, struct error *err)
{
    err->text[0] = '\0';
    struct perf_event_attr attr = {.size = sizeof attr}; // Without a size, config2 is left out.
    pfm_perf_encode_arg_t request = {.attr = &attr, .size = sizeof request};
    int status = load() ? library.pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3,
                                                            PFM_OS_PERF_EVENT, &request)
                        : PFM_ERR_NOTFOUND;
    if (status == PFM_ERR_NOTFOUND)
        return false;
    if (status != PFM_SUCCESS)
        return error_set(err, "libpfm4 says: %s", library.pfm_strerror(status));
    code->type = attr.type;
    code->config[0] = attr.config;
    code->config[1] = attr.config1;
    code->config[2] = attr.config2;
    code->exclude_user |= attr.exclude_user;
    code->exclude_kernel |= attr.exclude_kernel;
    return true;
}

static bool find_core_pmu(int number, pfm_pmu_info_t *pmu)
{
    *pmu = (pfm_pmu_info_t){.size = sizeof *pmu};
    return library.pfm_get_pmu_info(number, pmu) == PFM_SUCCESS && pmu->is_present &&
           pmu->type == PFM_PMU_TYPE_CORE;
}

// A newer library has more PMUs than the header that we were built with.
enum { PMU_LIMIT = 8 * PFM_PMU_MAX };

bool libpfm_knows_this_cpu(struct error *err)
{
    if (!load())
        return error_set(err, "libpfm.so.4, which names each CPU's own events, is not installed "
                              "or not on LD_LIBRARY_PATH");
    pfm_pmu_info_t pmu;
    for (int number = 0; number < PMU_LIMIT; number++)
        if (find_core_pmu(number, &pmu))
            return true;
    return error_set(err, "this libpfm4 does not know this CPU; put a newer libpfm.so.4 on "
                          "LD_LIBRARY_PATH");
}

static void list_event(const char *pmu, int index, event_visitor *visit, void *context)
{
    pfm_event_info_t event = {.size = sizeof event};
    if (library.pfm_get_event_info(index, PFM_OS_NONE, &event) != PFM_SUCCESS)
        return;
    char name[EVENT_NAME_MAX];
    bool has_masks = false;
    for (int i = 0; i < event.nattrs; i++) {
        pfm_event_attr_info_t mask = {.size = sizeof mask};
        if (library.pfm_get_event_attr_info(index, i, PFM_OS_NONE, &mask) != PFM_SUCCESS ||
            mask.type != PFM_ATTR_UMASK)
            continue;
        has_masks = true;
        snprintf(name, sizeof name, "%s::%s:%s", pmu, event.name, mask.name);
        visit(name, mask.desc, context);
    }
    snprintf(name, sizeof name, "%s::%s", pmu, event.name);
    if (!has_masks)
        visit(name, event.desc, context);
}

void libpfm_list(event_visitor *visit, void *context)
{
    pfm_pmu_info_t pmu;
    for (int number = 0; number < PMU_LIMIT && load(); number++)
        if (find_core_pmu(number, &pmu))
            for (int i = pmu.first_event; i != -1; i = library.pfm_get_event_next(i))
                list_event(pmu.name, i, visit, context);
}

#else

bool libpfm_encode(const char *name, struct perf_code *code, struct error *err)
{
    (void)name, (void)code;
    err->text[0] = '\0';
    return false;
}

bool libpfm_knows_this_cpu(struct error *err)
{
    return error_set(err, "hpcrun was built without libpfm4, which names each CPU's own events");
}

void libpfm_list(event_visitor *visit, void *context)
{
    (void)visit, (void)context;
}

#endif
