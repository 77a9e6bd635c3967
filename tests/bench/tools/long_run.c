// Makes up hpcrun's measurement of one process that was traced for a long time.
//
//   long_run FILE THREADS RECORDS [PATHS [DEPTH [MODULES [METRICS]]]]
//
// Each thread has RECORDS samples of 5 ms, among PATHS call paths. They are DEPTH frames long, and
// each leaves the one before at a random frame.
#include "libcommon/messages/message.h"
#include "libcommon/recording/recording.h"
#include "libcommon/recording/storage/storage.h"
#include "libcommon/recording/values.h"

#include <glib.h>
#include <stdlib.h>

enum { PERIOD_NS = 5000000, TURN = 1000, SITES = 5000 };
enum dimension { THREADS, RECORDS, PATHS, DEPTH, MODULES, METRICS, DIMENSIONS };

static long sizes[DIMENSIONS] = {[PATHS] = 300, [DEPTH] = 8, [MODULES] = 1, [METRICS] = 1};

struct thread {
    struct profile profile;
    uint32_t *leaves;
};

static void give_up(int error, bool in_background)
{
    (void)in_background;
    message_note("cannot write the measurement: %s", g_strerror(error));
    exit(EXIT_FAILURE);
}

static void add_metrics_and_modules(void)
{
    for (long i = 0; i < sizes[METRICS]; i++)
        recording_add_metric(i ? g_strdup_printf("event %ld", i) : "CPUTIME (sec)", "",
                             (struct metric_facts){SAMPLING_BY_PERIOD, PERIOD_NS / 1e9,
                                                   .unit = i ? UNIT_COUNT : UNIT_SECONDS,
                                                   .role = i ? METRIC_OTHER : METRIC_CPU_TIME});
    for (long i = 0; i < sizes[MODULES]; i++) {
        g_autofree char *path = g_strdup_printf("/nowhere/lib%ld.so", i);
        recording_add_module(path, &(struct module_identity){.size = 1}, NULL);
    }
}

// All threads have the same paths.
static void grow_tree(struct thread *thread)
{
    struct cct *tree = &thread->profile.bundle.tree;
    g_autofree uint32_t *frames = g_new(uint32_t, sizes[DEPTH] + 1);
    frames[0] = bundle_root(&thread->profile.bundle, ROOT_MAIN);
    thread->leaves = g_new(uint32_t, sizes[PATHS]);
    unsigned seed = 1;
    for (long path = 0; path < sizes[PATHS]; path++) {
        for (long i = path ? rand_r(&seed) % sizes[DEPTH] : 0; i < sizes[DEPTH]; i++) {
            uint32_t site = rand_r(&seed) % SITES;
            frames[i + 1] = cct_child(tree, frames[i], 1 + site % sizes[MODULES], site);
        }
        thread->leaves[path] = frames[sizes[DEPTH]];
    }
}

static void sample(struct thread *thread, long first, long end, unsigned *seed)
{
    struct profile *profile = &thread->profile;
    for (long i = first; i < end; i++) {
        uint32_t node = thread->leaves[rand_r(seed) % sizes[PATHS]];
        *profile_values(profile, node, i % sizes[METRICS], 1) += PERIOD_NS / 1e9;
        trace_append(&profile->trace, profile->stored->created_ns + (i + 1) * PERIOD_NS, node);
    }
}

int main(int argc, char **argv)
{
    if (argc < 4 || argc > 2 + DIMENSIONS)
        return message_usage("name a file, and the numbers of threads and records");
    for (int i = 2; i < argc; i++)
        sizes[i - 2] = strtol(argv[i], NULL, 10);
    add_metrics_and_modules();
    struct stored_header header = {.flags = STORED_TRACED, .rank = NO_RANK, .end = END_EXIT};
    int failure = storage_open(argv[1], STORAGE_MAPPED, &header, give_up);
    if (failure)
        give_up(failure, false);
    recording_begin(&(struct recording_names){.program = "long_run", .command = "long_run"});
    static struct arena arena;
    struct thread *threads = g_new0(struct thread, sizes[THREADS]);
    for (long i = 0; i < sizes[THREADS]; i++) {
        profile_init(&threads[i].profile, &arena);
        grow_tree(&threads[i]);
    }
    // Taking turns mingles the threads' chunks in the file, as a real run does.
    unsigned seed = 1;
    for (long first = 0; first < sizes[RECORDS]; first += TURN)
        for (long i = 0; i < sizes[THREADS]; i++)
            sample(&threads[i], first, MIN(first + TURN, sizes[RECORDS]), &seed);
    for (long i = 0; i < sizes[THREADS]; i++)
        g_free(threads[i].leaves);
    g_free(threads);
    return EXIT_SUCCESS;
}
