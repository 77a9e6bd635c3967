// Makes up hpcrun's measurement of one process that was traced for a long time.
//
//   long_run FILE THREADS RECORDS
//
// Each thread has RECORDS samples, 5 ms apart, among a thousand call paths.
#include "libcommon/guest/recording/profile.h"
#include "libcommon/guest/recording/recording.h"
#include "libcommon/guest/storage/storage.h"
#include "libcommon/messages/message.h"

#include <glib.h>
#include <stdlib.h>

enum { PATHS = 1000, PERIOD_NS = 5000000, TURN = 1000 };

static void give_up(int error, bool in_background)
{
    (void)in_background;
    message_note("cannot write the measurement: %s", g_strerror(error));
    exit(EXIT_FAILURE);
}

static void grow_tree(struct bundle *bundle, uint32_t module, unsigned *seed)
{
    uint32_t root = bundle_root(bundle, ROOT_MAIN);
    for (uint32_t i = 1; i < PATHS; i++)
        cct_child(&bundle->tree, root + rand_r(seed) % i, module, i);
}

static void sample(struct profile *profile, long first, long end, unsigned *seed)
{
    for (long i = first; i < end; i++) {
        uint32_t node = profile->bundle.tree.node_count - 1 - rand_r(seed) % (PATHS - 1);
        cct_node(&profile->bundle.tree, node)->values[0] += PERIOD_NS / 1e9;
        trace_append(&profile->trace, profile->stored->created_ns + (i + 1) * PERIOD_NS, node);
    }
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return message_usage("name a file, and the numbers of threads and records");
    long threads = strtol(argv[2], NULL, 10), records = strtol(argv[3], NULL, 10);
    recording_add_metric("CPUTIME (sec)", "", SAMPLING_BY_PERIOD, PERIOD_NS / 1e9);
    struct stored_header header = {.flags = STORED_TRACED, .rank = NO_RANK, .end = END_EXIT};
    int failure = storage_open(argv[1], STORAGE_MAPPED, &header, give_up);
    if (failure)
        give_up(failure, false);
    recording_begin(&(struct recording_names){"long_run", "long_run", "run", "host"});
    uint32_t module =
        recording_add_module("/nowhere/long_run", &(struct module_identity){.size = 1}, NULL);
    static struct arena arena;
    g_autofree struct profile *profiles = g_new0(struct profile, threads);
    unsigned seed = 1;
    for (long i = 0; i < threads; i++) {
        profile_init(&profiles[i], (uint32_t)i, &arena);
        grow_tree(&profiles[i].bundle, module, &seed);
    }
    // Taking turns mingles the threads' chunks in the file, as a real run does.
    for (long first = 0; first < records; first += TURN)
        for (long i = 0; i < threads; i++)
            sample(&profiles[i], first, MIN(first + TURN, records), &seed);
    return EXIT_SUCCESS;
}
