#include "hpcrun/sources/perf/check/memory_events.h"

#include "hpcrun/sources/common/check/typed_event.h"
#include "hpcrun/sources/perf/check/core_types.h"
#include "hpcrun/sources/perf/check/fallbacks.h"
#include "hpcrun/sources/perf/check/libpfm.h"
#include "hpcrun/sources/perf/check/pmu.h"
#include "hpcrun/sources/perf/check/probe.h"

// Precision 3 adds only an even spread of samples, and confines an event to the first counter.
enum { PEBS_PRECISION = 2 };

// The kernel's event also says where the data came from. libpfm4's give only its address.
static const struct access {
    const char *what, *by_kernel, *by_libpfm[2];
} accesses[] = {
    {"loads", "mem-loads", {"MEM_INST_RETIRED:ALL_LOADS", "MEM_UOPS_RETIRED:ALL_LOADS"}},
    {"stores", "mem-stores", {"MEM_INST_RETIRED:ALL_STORES", "MEM_UOPS_RETIRED:ALL_STORES"}},
};

static bool add(struct event_list *list, const char *name, struct perf_code code,
                struct event_rate rate, struct error *err)
{
    uint32_t before = list->count;
    struct event *event = event_list_append(list, name, strlen(name), err);
    if (!event)
        return false;
    event->source = SOURCE_PERF;
    event->rate = rate;
    event->by_variable = true;
    event->code = code;
    if (core_types_try(list, event, err))
        return true;
    list->count = before;
    return error_add_context(err, "%s", name);
}

static bool add_by_kernel(struct event_list *list, const char *name, struct event_rate rate,
                          struct error *err)
{
    struct pmu cores[CORE_TYPES_MAX];
    struct perf_code code = {.precision = PEBS_PRECISION};
    for (size_t i = pmu_list_cores(cores); i-- > 0;)
        if (pmu_encode(&cores[i], name, &code))
            return add(list, name, code, rate, err);
    if (!perf_has_hardware_counters())
        return error_set(err, "this machine has no hardware counters");
    return error_set(err, "the kernel offers neither IBS nor %s for this CPU", name);
}

// `err` keeps the cause for which the first choice failed.
static bool add_access(struct event_list *list, const struct access *access, struct event_rate rate,
                       struct error *err)
{
    if (add_by_kernel(list, access->by_kernel, rate, err))
        return true;
    for (size_t i = 0; i < 2 && perf_has_hardware_counters(); i++) {
        struct perf_code code = {.precision = PEBS_PRECISION};
        struct error ignored;
        if (libpfm_encode(access->by_libpfm[i], &code, &ignored) &&
            add(list, access->by_libpfm[i], code, rate, &ignored)) {
            fallback_tell("DATACENTRIC samples %s without their memory levels: %s", access->what,
                          err->text);
            return true;
        }
    }
    return false;
}

// It samples all operations, always precisely. The hardware cannot leave the kernel's out, but a
// recent driver can.
static bool add_ibs(struct event_list *list, const struct pmu *ibs, struct event_rate rate,
                    struct error *err)
{
    struct perf_code code = {.type = ibs->type};
    bool has_filter = pmu_set_field(ibs, "swfilt", 1, &code);
    return add(list, "IBS-OP", code, rate, err) ||
           error_add_context(err, "AMD's IBS needs Linux 6.2%s",
                             has_filter ? ""
                                        : ", and with this kernel CAP_PERFMON or "
                                          "perf_event_paranoid at 1 or less");
}

bool memory_events_add(struct event_list *list, struct event_rate rate, struct error *err)
{
    struct pmu ibs;
    if (pmu_find("ibs_op", &ibs))
        return add_ibs(list, &ibs, rate, err);
    struct error store_cause;
    bool has_loads = add_access(list, &accesses[0], rate, err);
    bool has_stores = add_access(list, &accesses[1], rate, &store_cause);
    if (has_loads != has_stores)
        fallback_tell("DATACENTRIC samples no %s: %s", accesses[has_loads].what,
                      (has_loads ? &store_cause : err)->text);
    return has_loads || has_stores;
}
