#include "libcommon/analysis/views/statement.h"

#include "tests/unit/unit.h"

#include <glib.h>

// Of the statement that holds the last line.
static uint32_t first_line(const char *name, const char *source)
{
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    struct source_text text = {lines, .line_count = g_strv_length(lines)};
    return statement_first_line(&text, &(struct db_file){.name = name}, text.line_count);
}

static void fortran_continues_by_its_marks(G_GNUC_UNUSED void **state)
{
    assert_int_equal(first_line("a.F90", "x = 1\ny = 2 + & ! more\n! note\n  3"), 2);
    assert_int_equal(first_line("a.f90", "x = 1 ! this &\ny = 2"), 2);
    assert_int_equal(first_line("a.f90", "print *, 'no!', &\n  y"), 1);
    assert_int_equal(first_line("a.f", "      x = 1\n      y = 2\nC note\n     $  + 3"), 2);
    assert_int_equal(first_line("a.f", "      x = 1\n     0y = 2"), 2);
}

static void c_continues_only_at_an_operator_or_in_a_call(G_GNUC_UNUSED void **state)
{
    assert_int_equal(first_line("a.c", "x = 1;\nf(a, // first\n  b);"), 2);
    assert_int_equal(first_line("a.cpp", "x = a\n  + b\n  * c;"), 1);
    assert_int_equal(first_line("a.c", "for (;;)\n  *p = 1;"), 2);
    assert_int_equal(first_line("a.c", "/* one,\n * two */\nx = 1;"), 3);
    assert_int_equal(first_line("a.c", "#pragma omp for private(a,\nx = 1;"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fortran_continues_by_its_marks),
        cmocka_unit_test(c_continues_only_at_an_operator_or_in_a_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
