#include "hpcrun/sources/perf/check/probe.h"

#include "hpcrun/sources/perf/attr.h"
#include "hpcrun/sources/perf/check/builtin.h"
#include "hpcrun/sources/perf/check/libpfm.h"
#include "hpcrun/sources/perf/check/pmu.h"
#include "libcommon/primitives/clock.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PARANOID "/proc/sys/kernel/perf_event_paranoid"

static long read_setting(const char *path, long otherwise)
{
    char text[32];
    FILE *file = fopen(path, "re");
    if (!file)
        return otherwise;
    long value = fgets(text, sizeof text, file) ? strtol(text, NULL, 10) : otherwise;
    fclose(file);
    return value;
}

bool perf_find(struct event *event, struct error *err)
{
    char name[EVENT_NAME_MAX];
    snprintf(name, sizeof name, "%s", event->name);
    char *modes = strrchr(name, ':');
    if (modes && modes[1] && !modes[1 + strspn(modes + 1, "uk")])
        *modes = '\0';

    struct perf_code *code = &event->code;
    const struct builtin_event *row =
        builtin_event_find(event_is(event, "BLOCKTIME")     ? "context-switches"
                           : event_is(event, "DATACENTRIC") ? "page-faults"
                                                            : name);
    size_t raw_digits = name[0] == 'r' ? strspn(name + 1, "0123456789abcdefABCDEF") : 0;
    if (row) {
        code->type = row->perf_type;
        code->config[0] = row->perf_config;
    } else if (raw_digits > 0 && raw_digits <= 16 && !name[1 + raw_digits]) {
        code->type = PERF_TYPE_RAW;
        code->config[0] = strtoull(name + 1, NULL, 16);
    } else {
        return libpfm_encode(name, code, err);
    }
    return true;
}

// 0, or the errno of the first member that would not open. `use` may be NULL.
static int open_and_close(const struct event *group, size_t count, struct perf_event_attr attr,
                          int (*use)(int leader))
{
    int descriptors[2 * EVENT_COUNT_MAX] = {0}, problem = 0;
    // A sampling event may have to follow its auxiliary one.
    size_t first = attr.sample_period && group->code.auxiliary, opened = 0;
    count += first;
    while (opened < count && !problem) {
        struct perf_event_attr next =
            opened == first
                ? attr
                : perf_attr_of_code(opened < first ? perf_code_of_auxiliary(&group->code)
                                                   : group[opened - first].code);
        descriptors[opened] = (int)syscall(SYS_perf_event_open, &next, 0, -1,
                                           opened ? descriptors[0] : -1, PERF_FLAG_FD_CLOEXEC);
        if (descriptors[opened] < 0)
            problem = errno;
        else
            opened++;
    }
    if (opened == count && use)
        problem = use(descriptors[0]);
    while (opened > 0)
        close(descriptors[--opened]);
    return problem;
}

static int try_sampling(const struct event *group, size_t count)
{
    return open_and_close(group, count, perf_attr_of(group, &group->rate, false), NULL);
}

static int wait_for_its_turn(int leader)
{
    enum { PATIENCE_NS = 100 * NS_PER_MS };
    struct {
        uint64_t count, enabled_ns, running_ns;
    } reading = {0};
    if (ioctl(leader, PERF_EVENT_IOC_ENABLE, 0) != 0)
        return errno;
    while (read(leader, &reading, sizeof reading) == sizeof reading && !reading.running_ns)
        if (reading.enabled_ns > PATIENCE_NS)
            return EBUSY;
    return 0;
}

// The kernel opens any group that would fit on an idle CPU, and then never runs it if others hold
// some of the counters.
static bool gets_counters(const struct event *group, size_t count)
{
    struct perf_event_attr attr = perf_attr_of(group, NULL, false);
    attr.disabled = true;
    attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    return open_and_close(group, count, attr, wait_for_its_turn) != EBUSY;
}

static int open_as_permitted(struct event *group, size_t count)
{
    int problem = try_sampling(group, count);
    if (problem != EACCES && problem != EPERM)
        return problem;
    for (size_t i = 0; i < count; i++)
        group[i].code.exclude_kernel |= !group[i].code.exclude_user;
    return try_sampling(group, count);
}

bool perf_can_count_together(const struct event *events, size_t count)
{
    return open_and_close(events, count, perf_attr_of_code(events->code), NULL) == 0;
}

static bool can_count(uint32_t type, uint64_t config)
{
    return perf_can_count_together(
        &(struct event){.code = {.type = type, .config = {config}, .exclude_kernel = true}}, 1);
}

bool perf_has_hardware_counters(void)
{
    return can_count(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
}

static bool refuse_kernel_event(struct error *err)
{
    return error_set(err,
                     "it is counted in the kernel, which needs CAP_PERFMON or " PARANOID
                     " at 1 or less, and that is %ld; -e REALTIME shows waiting without either",
                     read_setting(PARANOID, 2));
}

static bool explain(int problem, const struct event *group, size_t count, struct error *err)
{
    bool refused = problem == EACCES || problem == EPERM;
    long paranoid = read_setting(PARANOID, 0);
    if (refused && can_count(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK))
        return refuse_kernel_event(err);
    if (refused && paranoid > 2)
        return error_set(err,
                         PARANOID " is %ld, which forbids perf events; ask for 2 or less, or use "
                                  "-e CPUTIME",
                         paranoid);
    if (refused || problem == ENOSYS)
        return error_set(err,
                         "perf_event_open fails (%s), as it does under a container's seccomp "
                         "filter; allow that call, or use -e CPUTIME",
                         strerror(problem));
    if (!perf_has_hardware_counters() &&
        (problem == ENOENT || group->code.type != PERF_TYPE_SOFTWARE))
        return error_set(err, "this machine has no hardware counters (many virtual machines have "
                              "none); use -e CPUTIME or -e task-clock");
    if (group->code.precision > 0)
        return error_set(err,
                         "this CPU cannot sample it with precision %u (%s); :P takes the "
                         "highest that works",
                         group->code.precision, strerror(problem));
    if (count > 1)
        return error_set(err, "this CPU cannot count that group at once (%s); try a smaller one",
                         strerror(problem));
    return error_set(err, "this CPU or kernel cannot sample it (%s); hpcrun -L lists what works",
                     strerror(problem));
}

static bool happens_only_in_kernel(const struct perf_code *code)
{
    return perf_code_is(code, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
           perf_code_is(code, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS);
}

static void limit_rate(struct event *leader)
{
    struct event_rate *rate = &leader->rate;
    bool is_clock = perf_code_is_clock(&leader->code);
    uint64_t most = read_setting("/proc/sys/kernel/perf_event_max_sample_rate", 1000);
    if (rate->per_second)
        rate->value = MIN(rate->value, MAX(most, 2) - 1);
    if (is_clock)
        rate->value = rate->per_second ? MIN(rate->value, NS_PER_SECOND / CLOCK_PERIOD_MIN_NS)
                                       : MAX(rate->value, CLOCK_PERIOD_MIN_NS);
}

bool perf_try(struct event *group, size_t count, struct error *err)
{
    if (group->rate.value == 0)
        return error_set(err,
                         "a period is at least 1; to read it at another perf event's "
                         "samples, put the two in a group: {OTHER,%s}",
                         group->name);
    limit_rate(group);
    struct perf_code *code = &group->code;
    if (group->by_variable && code->precision)
        pmu_add_auxiliary(code);
    bool takes_highest = code->precision == PRECISION_HIGHEST;
    if (takes_highest)
        code->precision = PRECISION_MAX;
    int problem;
    while ((problem = open_as_permitted(group, count)) && takes_highest && code->precision > 0)
        code->precision--;
    if (problem)
        return explain(problem, group, count, err);
    // A group for one type of core gets no turn while the launcher runs on another.
    if (count > 1 && !code->core_type && !gets_counters(group, count))
        return error_set(err, "the CPU never has enough free counters for that group, as when the "
                              "NMI watchdog holds one; try a smaller one");
    // Such an event opens in user mode, and then stays at 0.
    for (size_t i = 0; i < count; i++)
        if (happens_only_in_kernel(&group[i].code) && group[i].code.exclude_kernel)
            return refuse_kernel_event(err);
    if (perf_code_is(code, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES) &&
        !perf_defers_signals())
        return error_set(err, "before Linux 6.1 its signal would wake every thread that sleeps; "
                              "-e REALTIME shows waiting");
    return true;
}
