// Makes up the measurements of an MPI job under REALTIME, whose true waiting is known.
//
//   made_up_job FOLDER PLOT RANKS HOSTS SECONDS STEP_US [SKEW_US]
//
// In each step all ranks spend 70% of the time in even(). For the rest one is in extra() and the
// others in MPI_Allreduce. The PLOT says which: "turns", or "first" for rank 0. Under "hang" the
// last rank stays in extra() for the second half of the run, which is killed. Under "repeat" all
// ranks spend that half in MPI_Allreduce, but for the last rank's last sample, and each has a
// second thread that stays in even(). Under "chatter" each rank is in MPI for a random 30% of the
// time, and under "flood" for 70%. Each host's clock is SKEW_US behind that of the one before.
// "drift" is like "turns", but the clocks agree at first and are that far apart at the end, and
// some of the calls are timed.
#include "libcommon/messages/message.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/recording/recording.h"
#include "libcommon/recording/storage/storage.h"
#include "libcommon/recording/values.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PERIOD_NS = 5 * NS_PER_MS };
enum dimension { RANKS, HOSTS, SECONDS, STEP_US, SKEW_US, DIMENSIONS };
enum place { EVEN, EXTRA, WAIT, PLACES };
static const uint64_t FIRST_INSTANT = 340000000001;

static const char *plot;
static long sizes[DIMENSIONS];

static void give_up(int error, bool in_background)
{
    (void)in_background;
    message_note("cannot write the measurement: %s", g_strerror(error));
    exit(EXIT_FAILURE);
}

static enum place place_at(long rank, int thread, int64_t time_ns, GRand *random)
{
    int64_t length_ns = sizes[SECONDS] * NS_PER_SECOND;
    int64_t step_ns = sizes[STEP_US] * NS_PER_US;
    if (g_str_equal(plot, "chatter") || g_str_equal(plot, "flood"))
        return g_rand_double(random) < (g_str_equal(plot, "flood") ? 0.7 : 0.3) ? WAIT : EVEN;
    if (thread > 0)
        return EVEN;
    if (g_str_equal(plot, "repeat") && time_ns > length_ns / 2)
        return rank == sizes[RANKS] - 1 && time_ns >= length_ns ? EXTRA : WAIT;
    if (g_str_equal(plot, "hang") && time_ns > length_ns / 2)
        return rank == sizes[RANKS] - 1 ? EXTRA : WAIT;
    if (time_ns % step_ns < step_ns * 7 / 10)
        return EVEN;
    return rank == (g_str_equal(plot, "first") ? 0 : time_ns / step_ns % sizes[RANKS]) ? EXTRA
                                                                                       : WAIT;
}

static uint32_t add_frame(struct profile *profile, uint32_t parent, const char *name, uint32_t line)
{
    struct logical_function function = {name, "job", "/nowhere/job.c", .line = line};
    return cct_child(&profile->bundle.tree, parent, recording_add_function(&function), line);
}

static int64_t skew_at(long host, int64_t time_ns)
{
    return g_str_equal(plot, "drift") ? time_ns / NS_PER_MS * host * sizes[SKEW_US] / sizes[SECONDS]
                                      : host * sizes[SKEW_US] * NS_PER_US;
}

static void time_calls(struct profile *profile, long rank, long host)
{
    int64_t step_ns = sizes[STEP_US] * NS_PER_US;
    for (int64_t step = 1, slot = 0; step * step_ns < sizes[SECONDS] * NS_PER_SECOND;
         step += 1 + step / 3, slot++) {
        int64_t left_ns = step * step_ns - skew_at(host, step * step_ns);
        int64_t wait_ns = (step - 1) % sizes[RANKS] == rank ? 0 : step_ns * 3 / 10;
        profile_keyed_amounts(profile, CCT_TOP,
                              (struct value_key){KEY_MEETING_ENTERED, .value = slot})
            ->time_ns = left_ns - wait_ns;
        profile_keyed_amounts(profile, CCT_TOP, (struct value_key){KEY_MEETING_LEFT, .value = slot})
            ->time_ns = left_ns;
    }
}

// It passes over the instants that the trace would not keep.
static void sample(struct profile *profile, long rank, int thread, long host)
{
    uint32_t top = add_frame(profile, bundle_root(&profile->bundle, ROOT_MAIN), "main", 10);
    uint32_t step = add_frame(profile, top, "step", 20);
    uint32_t nodes[PLACES] = {add_frame(profile, step, "even", 30),
                              add_frame(profile, step, "extra", 40),
                              add_frame(profile, step, "MPI_Allreduce", 50)};
    g_autoptr(GRand) random = g_rand_new_with_seed(rank);
    uint64_t last = FIRST_INSTANT + sizes[SECONDS] * NS_PER_SECOND / PERIOD_NS;
    for (uint64_t instant = FIRST_INSTANT, next; instant < last; instant = next) {
        next = MIN((instant | ((UINT64_C(1) << profile->stored->numbers.trace_halvings) - 1)) + 1,
                   last);
        int64_t time_ns = (int64_t)(next - FIRST_INSTANT) * PERIOD_NS;
        time_ns += skew_at(host, time_ns);
        uint32_t node = nodes[place_at(rank, thread, time_ns, random)];
        *profile_values(profile, node, 0, 1) +=
            (double)(next - instant) * PERIOD_NS / NS_PER_SECOND;
        profile->stored->samples[0] += next - instant;
        bounded_trace_note(profile, node, next, next, false);
    }
}

static void write_rank(const char *folder, long rank)
{
    long host = rank * sizes[HOSTS] / sizes[RANKS];
    int64_t length_ns = sizes[SECONDS] * NS_PER_SECOND;
    bool repeats = g_str_equal(plot, "repeat"), is_killed = repeats || g_str_equal(plot, "hang");
    struct stored_header header = {.host_id = host,
                                   .pid = 1000 + rank,
                                   .rank = rank,
                                   .start_ns = FIRST_INSTANT * PERIOD_NS,
                                   .end_clock_ns = length_ns,
                                   .end = is_killed ? END_UNRECORDED : END_EXIT,
                                   .numbers.grid_step_ns = PERIOD_NS};
    char path[PATH_MAX], name[32];
    snprintf(path, sizeof path, "%s/job-%06ld" MEASUREMENT_SUFFIX, folder, rank);
    snprintf(name, sizeof name, "host%ld", host);
    int failure = storage_open(path, STORAGE_MAPPED, &header, give_up);
    if (failure)
        give_up(failure, false);
    recording_begin(&(struct recording_names){.program = "job", .command = "job", .host = name});
    static struct arena arena;
    static struct profile profiles[2];
    for (int thread = 0; thread < 1 + repeats; thread++) {
        struct profile *profile = &profiles[thread];
        profile_init(profile, &arena);
        profile->stored->created_ns = thread;
        profile->stored->thread_count = 1;
        profile->stored->wall_ns = profile->stored->cpu_ns = length_ns;
        sample(profile, rank, thread, host);
        if (g_str_equal(plot, "drift"))
            time_calls(profile, rank, host);
    }
}

int main(int argc, char **argv)
{
    if (argc < 3 + SKEW_US || argc > 3 + DIMENSIONS)
        return message_usage("name a folder, a plot, and the ranks, hosts, seconds and step");
    plot = argv[2];
    for (int i = 3; i < argc; i++)
        sizes[i - 3] = strtol(argv[i], NULL, 10);
    g_mkdir_with_parents(argv[1], 0777);
    recording_add_metric("REALTIME (sec)", "",
                         (struct metric_facts){SAMPLING_BY_PERIOD, PERIOD_NS / 1e9,
                                               .unit = UNIT_SECONDS, .role = METRIC_REAL_TIME});
    int status = 0;
    for (long rank = 0; rank < sizes[RANKS] && status == 0; rank++) {
        if (fork() == 0) {
            write_rank(argv[1], rank);
            _exit(EXIT_SUCCESS);
        }
        wait(&status);
    }
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
