#include "hpcrun/sources/perf/check/core_types.h"

#include "hpcrun/sources/common/check/typed_event.h"
#include "hpcrun/sources/perf/attr.h"
#include "hpcrun/sources/perf/check/fallbacks.h"
#include "hpcrun/sources/perf/check/pmu.h"
#include "hpcrun/sources/perf/check/probe.h"

// Each type of core has its own code for these, in sysfs.
static bool is_named_by_pmu(const struct event *event)
{
    return event_is(event, "mem-loads") || event_is(event, "mem-stores");
}

static bool belongs_to(const struct event *event, const struct pmu *core)
{
    return is_named_by_pmu(event) || perf_code_is_generic(&event->code) ||
           (event->code.type == core->type && event->code.type != PERF_TYPE_SOFTWARE);
}

static bool needs_a_core(const struct event *group, size_t count, const struct pmu *cores,
                         size_t core_count)
{
    for (size_t i = 0; i < count * core_count; i++)
        if (belongs_to(&group[i % count], &cores[i / count]))
            return true;
    return false;
}

static bool try_on(const struct pmu *core, struct event *group, size_t count, struct error *err)
{
    for (struct event *event = group; event < group + count; event++) {
        if (is_named_by_pmu(event) && !pmu_encode(core, event->name, &event->code))
            return error_set(err, "they have no such event");
        if (!belongs_to(event, core) && event->code.type != PERF_TYPE_SOFTWARE)
            return error_set(err, "the code of %s is that of other cores", event->name);
        event->code.core_type = core->type;
    }
    return perf_try(group, count, err);
}

static bool add_twins(struct event_list *list, const struct event *group, size_t count,
                      struct error *err)
{
    uint32_t leader = list->count;
    for (size_t i = 0; i < count; i++) {
        struct event *twin = event_list_append(list, group[i].name, strlen(group[i].name), err);
        if (!twin)
            return false;
        *twin = group[i];
        twin->leader = leader;
    }
    return true;
}

static bool try_on_each(struct event_list *list, struct event *leader, const struct event *asked,
                        size_t count, const struct pmu *cores, size_t core_count, struct error *err)
{
    static struct event trial[EVENT_COUNT_MAX];
    struct error causes[CORE_TYPES_MAX] = {0};
    bool works = false;
    for (size_t i = 0; i < core_count; i++) {
        memcpy(trial, asked, count * sizeof *trial);
        if (!try_on(&cores[i], trial, count, &causes[i])) {
            if (i == 0 || belongs_to(asked, &cores[i]))
                *err = causes[i];
            continue;
        }
        causes[i].text[0] = '\0';
        if (!works)
            memcpy(leader, trial, count * sizeof *trial);
        else if (!add_twins(list, trial, count, err))
            return false;
        works = true;
    }
    for (size_t i = 0; works && i < core_count; i++)
        if (causes[i].text[0])
            fallback_tell("%s is not counted on the cores of %s: %s", leader->name, cores[i].name,
                          causes[i].text);
    return works;
}

bool core_types_try(struct event_list *list, struct event *leader, struct error *err)
{
    static struct event asked[EVENT_COUNT_MAX];
    size_t count = event_list_group_size(list, leader);
    memcpy(asked, leader, count * sizeof *asked);
    struct pmu cores[CORE_TYPES_MAX];
    size_t core_count = pmu_list_cores(cores);
    bool works = core_count > 1 && needs_a_core(leader, count, cores, core_count)
                     ? try_on_each(list, leader, asked, count, cores, core_count, err)
                     : perf_try(leader, count, err);
    if (works)
        fallback_tell_changes(asked, leader);
    return works;
}

bool core_types_check_room(const struct event_list *list, struct error *err)
{
    static struct event all[2 * EVENT_COUNT_MAX];
    struct pmu cores[CORE_TYPES_MAX];
    for (size_t i = pmu_list_cores(cores); i-- > 0;) {
        size_t count = 0;
        for (const struct event *event = list->events; event < list->events + list->count;
             event++) {
            if (event->code.core_type != cores[i].type)
                continue;
            all[count++] = *event;
            if (event->code.auxiliary)
                all[count++] = (struct event){.code = perf_code_of_auxiliary(&event->code)};
        }
        if (count > 1 && !perf_can_count_together(all, count))
            return error_set(err,
                             "the cores of %s have too few counters for these events, and on a "
                             "hybrid CPU they cannot take turns; measure them in separate runs",
                             cores[i].name);
    }
    return true;
}
