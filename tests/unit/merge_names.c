#include "libcommon/base/cli/replacement.h"
#include "libcommon/base/io/scratch.h"
#include "libcommon/formats/structure/kernel_symbols.h"
#include "tests/unit/unit.h"

TEST(the_longest_prefix_of_whole_folders_is_replaced)
{
    struct error err;
    g_autoptr(GPtrArray) rules = g_ptr_array_new_with_free_func(g_free);
    assert_true(replacement_add(rules, "/a/b/=/long", &err));
    assert_true(replacement_add(rules, "/a=/short/", &err));
    assert_true(replacement_add(rules, "./x\\=y=/back\\\\slash", &err));
    static const char *const cases[][2] = {
        {"/a/b/c.c", "/long/c.c"},
        {"/a/bb/c.c", "/short/bb/c.c"},
        {"./x=y/c.c", "/back\\slash/c.c"},
        {"/ab/c.c", NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = replacement_apply(rules, cases[i][0]);
        assert_int_equal(g_strcmp0(path, cases[i][1]), 0);
    }
    assert_false(replacement_add(rules, "a=b=c", &err));
    assert_false(replacement_add(rules, "=b", &err));
}

TEST(a_kernel_function_reaches_to_the_next_in_an_unsorted_list)
{
    struct error err;
    g_autofree char *prefix = g_build_filename(g_get_tmp_dir(), "symbols-", NULL);
    char *path = scratch_create(prefix, false, (struct audience){0}, &err);
    g_file_set_contents(path, "0300 t third\t[ext4]\n0100 T first\n0180 D data\n0200 W second", -1,
                        NULL);
    const uint64_t addresses[] = {0xff, 0x100, 0x1ff, 0x200, 0x999};
    const char *const names[] = {NULL, "first [vmlinux]", "first [vmlinux]", "second [vmlinux]",
                                 "third [ext4] [vmlinux]"};
    OWNED(structure) symbols = kernel_symbols_load(path, addresses, G_N_ELEMENTS(addresses), &err);
    scratch_remove(path);
    assert_int_equal(structure_find(symbols, addresses[0]), NO_SCOPE);
    for (size_t i = 1; i < G_N_ELEMENTS(addresses); i++) {
        const struct scope *line = structure_scope(symbols, structure_find(symbols, addresses[i]));
        assert_string_equal(structure_scope(symbols, line->parent)->name, names[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_longest_prefix_of_whole_folders_is_replaced),
        cmocka_unit_test(a_kernel_function_reaches_to_the_next_in_an_unsorted_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
