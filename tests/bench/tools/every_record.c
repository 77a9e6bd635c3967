// Makes up a measurement with a stream, logical frames and keyed values, or prints what a database
// holds of them.
//
//   every_record FILE RANK    one of a ring of three ranks
//   every_record DATABASE
#include "libcommon/binary/binary.h"
#include "libcommon/formats/database/keyed_values.h"
#include "libcommon/formats/database/trace.h"
#include "libcommon/messages/message.h"
#include "libcommon/recording/recording.h"
#include "libcommon/recording/storage/storage.h"
#include "libcommon/recording/values.h"

#include <glib.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

enum { TIME, UNUSED, SENT };
enum { START_NS = 1000000, RANKS = 3 };

static struct arena arena;
char table_lock[40] = {1};

static void give_up(int error, bool in_background)
{
    (void)in_background;
    message_note("cannot write the measurement: %s", g_strerror(error));
    exit(EXIT_FAILURE);
}

static uint32_t python(const char *name, uint32_t line)
{
    return recording_add_function(
        &(struct logical_function){name, "python", "/nowhere/app.py", .line = line});
}

static void add_keyed(struct profile *profile, uint32_t node, struct value_key key, uint64_t bytes)
{
    struct keyed_amounts *amounts = profile_keyed_amounts(profile, node, key);
    amounts->count++;
    amounts->bytes += bytes;
    amounts->time_ns += 7;
}

static struct value_key key_of_own_lock(void)
{
    struct error err;
    g_autofree char *path = g_file_read_link("/proc/self/exe", NULL);
    OWNED(binary) binary = binary_open(path, &err);
    uintptr_t bias = _r_debug.r_map->l_addr;
    return (struct value_key){KEY_LOCK, recording_add_module(path, &binary->identity, NULL),
                              (uintptr_t)table_lock - bias};
}

static void record_thread(struct profile *profile, int rank)
{
    struct cct *tree = &profile->bundle.tree;
    uint32_t caller =
        cct_child(tree, bundle_root(&profile->bundle, ROOT_MAIN), python("<module>", 1), 30);
    uint32_t solve = cct_child(tree, caller, python("Solver.step", 10), 12);
    uint32_t send = cct_child(tree, caller, python("Solver.step", 10), 14);
    *profile_values(profile, solve, TIME, 1) += 2;
    profile_values(profile, send, UNUSED, 2)[1] += 300;
    add_keyed(profile, send, (struct value_key){KEY_PEER, .value = (rank + 1) % RANKS}, 100);
    add_keyed(profile, send, (struct value_key){KEY_PEER, .value = (rank + 1) % RANKS}, 200);
    profile_keyed_amounts(profile, send, (struct value_key){KEY_PEER, .value = 99});
    // Two keys with one name become one.
    g_autofree char *file = g_strdup_printf("/out/größe.%d", rank % 2);
    for (uint32_t line = 0; line < 2; line++)
        add_keyed(
            profile, caller,
            (struct value_key){KEY_FILE_WRITE, .module = recording_add_function(
                                                   &(struct logical_function){file, .line = line})},
            5);
    if (rank == 2)
        add_keyed(profile, CCT_TOP, key_of_own_lock(), 0);
}

static void record_stream(struct profile *profile)
{
    struct cct *tree = &profile->bundle.tree;
    uint32_t caller =
        cct_child(tree, bundle_root(&profile->bundle, ROOT_MAIN), python("<module>", 1), 31);
    uint32_t kernel = cct_child(
        tree, caller,
        recording_add_function(&(struct logical_function){"_Z4axpyPf", "gpu", .is_mangled = true}),
        0);
    uint32_t copy =
        cct_child(tree, caller,
                  recording_add_function(&(struct logical_function){"copy_", .module = "gpu"}), 0);
    profile_trace_interval(profile, copy, START_NS + 901, START_NS + 903);
    profile_trace_interval(profile, copy, START_NS + 200, START_NS + 250);
    profile_trace_interval(profile, kernel, START_NS + 100, START_NS + 500);
}

static int write_measurement(char *path, int rank)
{
    recording_add_metric("Ticking", "",
                         (struct metric_facts){.unit = UNIT_SECONDS, .role = METRIC_REAL_TIME});
    recording_add_metric("Unused", "", (struct metric_facts){.is_optional = true});
    recording_add_metric("Sent (sec) cycles", "",
                         (struct metric_facts){.unit = UNIT_BYTES, .is_optional = true});
    struct stored_header header = {.flags = STORED_TRACED,
                                   .rank = rank,
                                   .end = END_EXIT,
                                   .start_clock_ns = START_NS,
                                   .numbers.cpu_ns = 40 + rank};
    int failure = storage_open(path, STORAGE_MAPPED, &header, give_up);
    if (failure)
        give_up(failure, false);
    recording_begin(&(struct recording_names){.program = "app", .command = "app"});
    for (int i = 0; i < rank; i++) // so that ranks number their functions differently
        python("unused", i);
    static struct profile first, stream, second;
    profile_init(&first, &arena);
    record_thread(&first, rank);
    if (rank == 1) {
        profile_init_stream(&stream, 2, 5, &arena);
        record_stream(&stream);
        profile_init(&second, &arena);
    }
    return EXIT_SUCCESS;
}

static void print_place(const struct database *db, uint32_t profile, uint32_t context)
{
    const struct db_context *at = &db->contexts[context];
    g_autofree char *name = database_profile_name(db, profile);
    printf("%s: %s:%u", name, context == ROOT_CONTEXT ? "root" : at->function->name, at->line);
}

static void print_keyed(const struct database *db, const struct keyed_values *keyed)
{
    for (const struct keyed_value *value = keyed->values; value < keyed->values + keyed->count;
         value++) {
        print_place(db, value->profile, database_context(db, value->context_id));
        g_autofree char *number = g_strdup_printf("%" PRIu64, value->key);
        printf(" kind %u key %s: %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", value->kind,
               value->is_named ? keyed->names[value->key] : number, value->amounts.count,
               value->amounts.bytes, value->amounts.time_ns);
    }
}

static int print_database(const char *path)
{
    struct error err;
    OWNED(database) db = database_open(path, &err);
    OWNED(keyed_values) keyed = db ? keyed_values_open(db, &err) : NULL;
    if (!keyed) {
        message_note("%s", err.text);
        return EXIT_FAILURE;
    }
    for (const struct db_metric *metric = db->metrics; metric < db->metrics + db->metric_count;
         metric++)
        printf("%s: unit %d role %d\n", metric->name, metric->unit, metric->role);
    for (uint32_t i = 0; i < db->function_count; i++) {
        const struct db_function *function = db->functions[i];
        if (function->module)
            printf("%s in %s at %s:%u\n", function->name, function->module->name,
                   function->file ? function->file->path : "", function->line);
    }
    for (uint32_t i = 0; i < db->profile_count; i++) {
        g_autofree char *name = database_profile_name(db, i);
        printf("%s: kind %d, process CPU %" PRId64 "\n", name, db->profiles[i].kind,
               db->profiles[i].process->cpu_ns);
    }
    for (const struct db_trace *trace = db->traces; trace < db->traces + db->trace_count; trace++) {
        for (uint64_t i = 0; i < trace->length; i++) {
            print_place(db, trace->profile, trace_context(db, trace, i));
            printf(" from %" PRIu64 "\n", trace_time(trace, i));
        }
    }
    print_keyed(db, keyed);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc == 3)
        return write_measurement(argv[1], (int)strtol(argv[2], NULL, 10));
    return argc == 2 ? print_database(argv[1])
                     : message_usage("name a file and a rank, or a database");
}
