// The parsers of what runtimes and the bounds server supply, at their limits and under a cap on
// time and memory.
#include "hpcmerge/contexts/python_names.h"
#include "hpcrun/callpath/generated/code_list.h"
#include "hpcrun/callpath/python/line_table.h"
#include "hpcrun/loader/bounds_reply.h"
#include "libcommon/base/io/scratch.h"
#include "libcommon/primitives/arena.h"
#include "tests/unit/unit.h"

#include <sys/resource.h>

struct server {
    int64_t word_count;
    size_t messages_read;
};

// The header, words of zero, and the trailer.
static bool receive(void *context, void *bytes, size_t size)
{
    struct server *server = context;
    if (server->messages_read == 0)
        memcpy(bytes, &(struct syserv_mesg){SYSERV_MAGIC, SYSERV_OK, server->word_count}, size);
    if (server->messages_read == 2)
        memcpy(bytes, &(struct syserv_fnbounds_info){FNBOUNDS_MAGIC, .num_entries = 1}, size);
    server->messages_read++;
    return true;
}

TEST(a_reply_of_the_bounds_server_beyond_32_mib_is_refused_at_its_header)
{
    const int64_t most = (32 << 20) / sizeof(uint64_t), counts[] = {most, most + 1, INT64_MAX};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        struct server server = {counts[i], 0};
        struct bounds_table table = bounds_reply_read((struct bounds_channel){receive, &server});
        assert_int_equal(table.count, i == 0);
        assert_int_equal(server.messages_read, i == 0 ? 3 : 1);
        pages_unmap((void *)table.words, table.size);
    }
}

// Each table claims a terabyte, and each of its entries gives two bytes of code the next line.
TEST(only_the_first_mib_of_a_line_table_is_read)
{
    enum { SIZE = 1 << 20, FIRST_LINE = 7 };
    const uint8_t entries[][2] = {{2, 1}, {2, 1}, {0x80 | 11 << 3, 0}};
    g_autofree uint8_t *bytes = g_malloc(SIZE);
    for (unsigned version = 9; version <= 11; version++) {
        for (size_t at = 0; at < SIZE; at += 2)
            memcpy(bytes + at, entries[version - 9], 2);
        struct cursor table = cursor_over(bytes, (size_t)1 << 40);
        assert_in_range(line_table_find(version, table, FIRST_LINE, SIZE - 8), SIZE / 2, SIZE);
        assert_int_equal(line_table_find(version, table, FIRST_LINE, SIZE), FIRST_LINE);
    }
}

TEST(a_perf_map_has_long_names_cut_and_code_beyond_16_mib_skipped)
{
    g_autofree char *name = g_strnfill(2000, 'n');
    g_autofree char *map = g_strdup_printf("1000 1000000 %s\n1000 1000001 large\n", name);
    struct cursor in = cursor_over(map, strlen(map));
    struct code_list list = {.format = PERF_MAP};
    struct listed_code code;
    assert_true(code_list_next(&list, &in, &code));
    assert_true(code.size == 16 << 20 && code.name_length == 1024);
    assert_true(code_list_next(&list, &in, &code));
    assert_true(code.size == 0 && !list.is_broken);
}

TEST(the_classes_of_a_python_file_take_memory_in_proportion_to_it)
{
    enum { DEPTH = 99, METHODS = 40000, MOST_LINES = 1 << 21 };
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < DEPTH; i++)
        g_string_append_printf(text, "%*sclass C%0250d:\n", i, "", i);
    for (int i = 0; i < METHODS; i++)
        g_string_append_printf(text, "%*sdef f(): pass\n", DEPTH, "");
    g_autofree char *blank_lines = g_strnfill(MOST_LINES, '\n');
    g_string_append(text, blank_lines);

    struct error err;
    g_autofree char *prefix = g_build_filename(g_get_tmp_dir(), "classes-", NULL);
    char *folder = scratch_create(prefix, true, (struct audience){0}, &err);
    g_autofree char *path = g_build_filename(folder, "app.py", NULL);
    assert_true(g_file_set_contents(path, text->str, -1, NULL));
    g_autoptr(GHashTable) outlines = python_outlines_new();
    struct source_identity any = {.built_ns = INT64_MAX, .placed_ns = INT64_MAX};
    struct logical_function method = {"f", .file = path, .line = DEPTH + 1, .is_mangled = true};
    g_autofree char *nested = python_name(outlines, &method, path, &any);
    method.line = MOST_LINES + 1;
    g_autofree char *beyond = python_name(outlines, &method, path, &any);
    scratch_remove(folder);
    assert_int_equal(strlen(nested), DEPTH * 252 + 1);
    assert_string_equal(beyond, "f");
}

int main(void)
{
    setrlimit(RLIMIT_CPU, &(struct rlimit){10, 10});
#ifndef __SANITIZE_ADDRESS__
    setrlimit(RLIMIT_AS, &(struct rlimit){768 << 20, 768 << 20});
#endif
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reply_of_the_bounds_server_beyond_32_mib_is_refused_at_its_header),
        cmocka_unit_test(only_the_first_mib_of_a_line_table_is_read),
        cmocka_unit_test(a_perf_map_has_long_names_cut_and_code_beyond_16_mib_skipped),
        cmocka_unit_test(the_classes_of_a_python_file_take_memory_in_proportion_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
