#include "libcommon/base/io/scratch.h"
#include "libcommon/formats/database/escape.h"
#include "libcommon/formats/database/run.h"
#include "tests/unit/unit.h"

TEST(any_name_survives_the_escape_and_is_stored_as_ascii)
{
    static const char alphabet[] = "%%25aF0x\n\x7f\xc3\xa4\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 20000; round++) {
        char name[9] = "";
        for (int i = g_rand_int_range(random, 0, sizeof name); i--;)
            name[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        g_autofree char *stored = name_escape(name);
        g_autofree char *back = name_unescape(stored);
        assert_string_equal(back, name);
        for (const char *at = stored; *at; at++)
            assert_true(g_ascii_isprint(*at));
    }
}

TEST(an_ordinary_percent_sign_is_stored_as_it_is)
{
    g_autofree char *stored = name_escape("operator%(a, b) 100%");
    assert_string_equal(stored, "operator%(a, b) 100%");
    g_autofree char *name = name_unescape("no%00end%");
    assert_string_equal(name, "no%00end%");
}

TEST(run_json_gives_back_what_was_written)
{
    struct process_facts processes[] = {
        {PROCESS_TEXTS(EMPTY_TEXT).stopped_by = "disk full", .pid = 7, .start_ns = INT64_MAX,
         .end_ns = 2, .end = END_SIGNAL, .end_status = 9, .children_cpu_ns = 11},
        {PROCESS_TEXTS(EMPTY_TEXT).stopped_by = "", .rank = NO_RANK},
    };
    processes[0].command = "app 'a\"\n' \xc3\xa4 \xff";
    struct run_profile profiles[] = {
        {0, {1, 0, 3, 4, 5, 6, {7, 8, 9, 10, UINT64_MAX}, .stream = 2}}, {1, {.thread_count = 1}}};
    struct run written = {
        .warnings = (const char *[]){"careful"},
        .launches = &(struct run_launch){"run", "app", 1, 2, 3},
        .metrics =
            &(struct run_metric){"time", {SAMPLING_BY_PERIOD, 0.1, 40, 1, .unit = UNIT_SECONDS}},
        .processes = processes,
        .profiles = profiles,
        .creations = &(struct run_creation){2, {1, 77, 5}},
        1,
        1,
        1,
        2,
        2,
        1,
        NULL};
    struct error err;
    g_autofree char *prefix = g_build_filename(g_get_tmp_dir(), "run-", NULL);
    char *folder = scratch_create(prefix, true, (struct audience){0}, &err);
    OWNED(run) absent = run_load(folder, &err);
    assert_true(run_write(&written, folder, &err));
    OWNED(run) run = run_load(folder, &err);
    scratch_remove(folder);

    assert_int_equal(absent->profile_count, 0);
    assert_non_null(run);
    assert_string_equal(run->warnings[0], "careful");
    assert_int_equal(run->launches[0].process_count, 3);
    assert_true(run->metrics[0].facts.rate == 0.1 && run->metrics[0].facts.multiplexed);
    assert_string_equal(run->processes[0].command, "app 'a\"\n' \xc3\xa4 \xef\xbf\xbd");
    for (size_t i = 0; i < G_N_ELEMENTS(processes); i++) {
        assert_string_equal(run->processes[i].stopped_by, processes[i].stopped_by);
        assert_memory_equal(&run->processes[i].pid, &processes[i].pid,
                            sizeof *processes - offsetof(struct process_facts, pid));
        assert_int_equal(run->profiles[i].process, i);
        assert_memory_equal(&run->profiles[i].facts, &profiles[i].facts, sizeof profiles->facts);
    }
    assert_memory_equal(run->creations, written.creations, sizeof *run->creations);
}

static const char *complaint_about(const char *text)
{
    static struct error err;
    OWNED(run) run = run_parse(text, strlen(text), &err);
    return run ? "" : err.text;
}

TEST(run_json_may_be_reformatted_and_have_more_keys)
{
    assert_string_equal(complaint_about("\xef\xbb\xbf{\r\n \"new\" : [1, {}] ,\"processes\" : [ { "
                                        "\"new\": 1 } ],\r\n\t\"version\" : 1\r\n}\r\n"),
                        "");
}

TEST(a_wrong_run_json_is_refused_with_the_cause)
{
    static const char *const cases[][2] = {
        {"", "expected '{'"},
        {"{\"runs\":[]}", "no version"},
        {"{\"version\":2}", "has version 2"},
        {"{\"version\":1,\"profiles\":[{}]}", "belongs to no process"},
        {"{\"version\":1,\"creations\":[{}]}", "names no profile"},
        {"{\"version\":1,\"processes\":[{\"pid\":3000000000}]}", "invalid \"pid\""},
        {"{\"version\":1,\"processes\":[{}", "expected ']'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_non_null(strstr(complaint_about(cases[i][0]), cases[i][1]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_name_survives_the_escape_and_is_stored_as_ascii),
        cmocka_unit_test(an_ordinary_percent_sign_is_stored_as_it_is),
        cmocka_unit_test(run_json_gives_back_what_was_written),
        cmocka_unit_test(run_json_may_be_reformatted_and_have_more_keys),
        cmocka_unit_test(a_wrong_run_json_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
