#include "libcommon/base/io/process_status.h"
#include "libcommon/formats/measurement/measurement.h"
#include "libcommon/formats/measurement/own/own.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/recording/recording.h"
#include "libcommon/recording/storage/storage.h"
#include "libcommon/recording/values.h"
#include "tests/unit/unit.h"

#include <glib/gstdio.h>
#include <stdlib.h>

enum { START_NS = 1000000, CLOCK_START_NS = 500, METRICS = 40 };

static char *folder, path[PATH_MAX];
static struct arena arena;
static struct profile profile;
static uint32_t module;

static void never_fails(int error, bool in_background)
{
    (void)in_background;
    fail_msg("storage failed with error %d", error);
}

static void start_recording(enum storage_mode mode)
{
    struct stored_header header = {
        .flags = STORED_TRACED, .start_ns = START_NS, .start_clock_ns = CLOCK_START_NS};
    storage_abandon();
    g_unlink(path);
    assert_int_equal(storage_open(path, mode, &header, never_fails), 0);
    recording_begin(&(struct recording_names){.program = "app", .command = "app 'a b'"});
    module = recording_add_module("/bin/app", &(struct module_identity){.size = 7}, "kept/app");
    profile = (struct profile){0};
    assert_true(profile_init(&profile, &arena));
}

static struct measurement *read_back(void)
{
    struct error err;
    storage_save();
    struct measurement *measurement = measurement_open(path, &err);
    assert_non_null(measurement);
    assert_null(measurement->damage);
    return measurement;
}

// A path of `depth` frames, each one of three addresses as the digits of `choice` say.
static uint32_t add_path(unsigned choice, int depth)
{
    uint32_t node = CCT_TOP;
    for (int i = 0; i < depth; i++, choice /= 3)
        node = cct_child(&profile.bundle.tree, node, module, choice % 3);
    *profile_values(&profile, node, 1, 1) += 1;
    return node;
}

static void check_tree_survives(void)
{
    enum { DEPTH = 10, PATHS = 59049, NODES = (3 * PATHS - 1) / 2 };
    for (unsigned i = 0; i < 2 * PATHS; i++)
        add_path(i * 7919 % PATHS, DEPTH);
    OWNED(measurement) measurement = read_back();
    const struct measured_profile *read = &measurement->profiles[0];
    assert_int_equal(read->node_count, NODES);
    assert_int_equal(read->value_count, PATHS);
    for (size_t i = 0; i < read->value_count; i++) {
        struct measured_node leaf = read->nodes[read->values[i].node];
        assert_true(read->values[i].metric == 1 && read->values[i].value == 2);
        assert_int_equal(cct_child(&profile.bundle.tree, leaf.parent, leaf.module, leaf.elf_addr),
                         read->values[i].node);
    }
    assert_string_equal(measurement->process.command, "app 'a b'");
    assert_string_equal(measurement->modules[module].path, "/bin/app");
    assert_true(g_str_has_prefix(measurement->modules[module].kept_path, folder));
}

// One gap is as long as a record can say.
static int64_t time_of_event(uint64_t number)
{
    return profile.stored->created_ns + NS_PER_US * (number + (number >= 77 ? UINT32_MAX - 1 : 0));
}

static void check_events(const struct measured_event *events, size_t count, void *context)
{
    uint64_t *number = context;
    for (size_t i = 0; i < count; i++, ++*number)
        assert_true((int64_t)events[i].time_ns ==
                        time_of_event(*number) - CLOCK_START_NS + START_NS &&
                    events[i].node == 1 + *number % 3);
}

static long resident_bytes(void)
{
    char pages[128];
    process_file_read(getpid(), "statm", pages, sizeof pages);
    return strtol(strchr(pages, ' '), NULL, 10) * getpagesize();
}

static void check_long_trace_survives_in_little_memory(void)
{
    enum { EVENTS = 3 << 20, SAVED_EVERY = 1 << 17 };
    long early = 0;
    for (uint64_t i = 0; i < EVENTS; i++) {
        trace_append(&profile.trace, time_of_event(i), 1 + i % 3);
        if (i % SAVED_EVERY == 0)
            storage_save();
        if (i == SAVED_EVERY)
            early = resident_bytes();
    }
    storage_save();
    assert_true(resident_bytes() - early < EVENTS * (long)sizeof(struct stored_event) / 10);
    OWNED(measurement) measurement = read_back();
    uint64_t count = 0;
    measurement_read_trace(measurement, 0, check_events, &count);
    assert_int_equal(count, EVENTS);
}

TEST(a_mapped_file_holds_its_tree_and_a_long_trace)
{
    start_recording(STORAGE_MAPPED);
    check_tree_survives();
    check_long_trace_survives_in_little_memory();
}

TEST(a_cut_file_gives_what_is_left_and_says_so)
{
    start_recording(STORAGE_MAPPED);
    for (unsigned i = 0; i < 81; i++)
        add_path(i, 4);
    size_t whole = storage_header()->size, nodes = 0;
    for (size_t size = 0; size < whole; size++) {
        struct error err;
        OWNED(measurement) measurement = own_parse(path, storage_header(), size, &err);
        assert_int_equal(measurement != NULL, size >= offsetof(struct stored_header, numbers));
        assert_true(!measurement || measurement->damage);
        if (measurement && measurement->profile_count) {
            assert_true(measurement->profiles[0].node_count >= nodes);
            nodes = measurement->profiles[0].node_count;
        }
    }
    assert_int_equal(nodes, profile.bundle.tree.node_count);
}

static void keep_last_event(const struct measured_event *events, size_t count, void *last)
{
    *(struct measured_event *)last = events[count - 1];
}

TEST(a_trace_keeps_its_time_over_a_gap_of_days)
{
    start_recording(STORAGE_MAPPED);
    int64_t later_ns = profile.stored->created_ns + INT64_C(300000) * NS_PER_SECOND;
    trace_append(&profile.trace, 0, add_path(0, 1));
    trace_append(&profile.trace, later_ns, add_path(1, 1));
    OWNED(measurement) measurement = read_back();
    struct measured_event last = {0};
    measurement_read_trace(measurement, 0, keep_last_event, &last);
    assert_int_equal(last.time_ns, later_ns - CLOCK_START_NS + START_NS);
    assert_int_equal(last.node, 2);
}

TEST(facts_can_be_added_and_replaced_while_the_process_runs)
{
    start_recording(STORAGE_MAPPED);
    recording_set_names(&(struct recording_names){.program = "renamed", .host = "node7"});
    storage_header()->numbers.children_cpu_ns = 5;
    profile.stored->numbers.stream = 6;
    profile.stored->samples[1] = 7;
    OWNED(measurement) measurement = read_back();
    assert_string_equal(measurement->process.program, "renamed");
    assert_string_equal(measurement->process.command, "app 'a b'");
    assert_string_equal(measurement->process.host, "node7");
    assert_int_equal(measurement->process.children_cpu_ns, 5);
    assert_int_equal(measurement->profiles[0].facts.stream, 6);
    assert_int_equal(measurement->metrics[1].facts.samples, 7);
}

TEST(a_node_takes_room_only_for_the_values_that_it_has)
{
    enum { NODES = 10000 };
    start_recording(STORAGE_MAPPED);
    uint32_t node = CCT_TOP;
    for (int i = 0; i < NODES; i++)
        node = cct_child(&profile.bundle.tree, node, module, i);
    for (uint32_t metric = 0; metric < METRICS; metric++)
        *profile_values(&profile, node, metric, 1) += 1 + metric;
    assert_true(storage_header()->size < (size_t)NODES * 4 * sizeof(double));
    OWNED(measurement) measurement = read_back();
    assert_int_equal(measurement->profiles[0].value_count, METRICS);
    for (uint32_t metric = 0; metric < METRICS; metric++) {
        struct measured_value value = measurement->profiles[0].values[metric];
        assert_true(value.node == node && value.metric == metric && value.value == 1 + metric);
    }
}

TEST(a_function_keeps_its_number_in_the_recording_of_a_child)
{
    g_autofree char *long_name = g_strnfill(CHUNK_SIZE_MAX, 'x');
    struct logical_function function = {long_name, "python", "/a.py", .line = 3};
    start_recording(STORAGE_MAPPED);
    uint32_t number = recording_add_function(&function);
    start_recording(STORAGE_MAPPED);
    assert_int_equal(recording_add_function(&function), number);
    function.line++;
    assert_int_not_equal(recording_add_function(&function), number);
    OWNED(measurement) measurement = read_back();
    assert_int_equal(strlen(measurement->modules[number].function.name), 16 * 1024);
    assert_string_equal(measurement->modules[number].function.file, "/a.py");
    assert_int_equal(measurement->modules[number].function.line, 3);
}

struct painting {
    uint32_t *nodes; // by nanosecond
    struct measured_event last;
    uint64_t count;
};

static void check_painting(const struct measured_event *events, size_t count, void *context)
{
    struct painting *painting = context;
    for (size_t i = 0; i < count; painting->last = events[i++], painting->count++) {
        assert_true(events[i].time_ns >= painting->last.time_ns);
        for (uint64_t ns = painting->last.time_ns; ns < events[i].time_ns; ns++)
            assert_int_equal(painting->nodes[ns - START_NS], painting->last.node);
    }
}

TEST(a_stream_shows_the_latest_start_among_intervals_in_any_order)
{
    enum { INTERVALS = 50000, STEP_NS = 4, LONGEST_NS = 11 };
    static struct profile stream;
    start_recording(STORAGE_MAPPED);
    assert_true(profile_init_stream(&stream, 0, 0, &arena));
    g_autofree uint32_t *nodes = g_new0(uint32_t, INTERVALS * STEP_NS + LONGEST_NS);
    for (unsigned i = 0; i < INTERVALS; i++) {
        for (unsigned ns = 0; ns <= i * i % LONGEST_NS; ns++)
            nodes[i * STEP_NS + ns] = cct_child(&stream.bundle.tree, CCT_TOP, module, i % 5);
    }
    for (unsigned turn = 0; turn < INTERVALS; turn++) {
        unsigned i = turn * 7919 % INTERVALS, start_ns = CLOCK_START_NS + i * STEP_NS;
        profile_trace_interval(&stream, cct_child(&stream.bundle.tree, CCT_TOP, module, i % 5),
                               start_ns, start_ns + 1 + i * i % LONGEST_NS);
    }
    profile_trace_interval(&stream, 1, CLOCK_START_NS + 2, START_NS);
    OWNED(measurement) measurement = read_back();
    measurement->profiles[1].trace_length -= 2; // as it was before the last
    struct painting painting = {nodes, .last.time_ns = START_NS};
    measurement_read_trace(measurement, 1, check_painting, &painting);
    assert_int_equal(painting.count, 2 * INTERVALS);
    assert_int_equal(painting.last.node, 0);
}

TEST(a_later_version_is_refused_by_its_number)
{
    start_recording(STORAGE_MAPPED);
    storage_header()->version = 99;
    struct error err;
    assert_null(measurement_open(path, &err));
    assert_non_null(strstr(err.text, "version 99"));
}

// Last, because its writer lives as long as the process.
TEST(a_file_written_behind_holds_its_tree_and_a_long_trace)
{
    start_recording(STORAGE_WRITE_BEHIND);
    check_tree_survives();
    check_long_trace_survives_in_little_memory();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mapped_file_holds_its_tree_and_a_long_trace),
        cmocka_unit_test(a_cut_file_gives_what_is_left_and_says_so),
        cmocka_unit_test(a_trace_keeps_its_time_over_a_gap_of_days),
        cmocka_unit_test(facts_can_be_added_and_replaced_while_the_process_runs),
        cmocka_unit_test(a_node_takes_room_only_for_the_values_that_it_has),
        cmocka_unit_test(a_function_keeps_its_number_in_the_recording_of_a_child),
        cmocka_unit_test(a_stream_shows_the_latest_start_among_intervals_in_any_order),
        cmocka_unit_test(a_later_version_is_refused_by_its_number),
        cmocka_unit_test(a_file_written_behind_holds_its_tree_and_a_long_trace),
    };
    folder = g_dir_make_tmp(NULL, NULL);
    g_snprintf(path, sizeof path, "%s/app.hpcrun", folder);
    for (int i = 0; i < METRICS; i++)
        recording_add_metric("metric", "", (struct metric_facts){.sampling = SAMPLING_EXACT});
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    g_unlink(path);
    g_rmdir(folder);
    return failures;
}
