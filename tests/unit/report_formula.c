#include "libcommon/analysis/views/formula.h"
#include "tests/unit/unit.h"

#include <glib.h>
#include <math.h>

static const char *const names[] = {"cycles",           "instructions", "CPUTIME (sec)",
                                    "perf::task-clock", "Bytes Leaked", "Bytes Freed"};
static const double values[] = {600, 200, 4, 50, 7, 3};
static struct error err;

// INFINITY if the text is refused.
static double value_of(const char *text)
{
    struct formula_metrics metrics = {.names = names, .name_count = G_N_ELEMENTS(names)};
    struct formula *formula = formula_parse(text, &metrics, &err);
    if (!formula)
        return INFINITY;
    double columns[MAX_METRICS];
    for (unsigned i = 0; i < metrics.used_count; i++)
        columns[i] = values[metrics.used[i]];
    double value = formula_evaluate(formula, columns);
    formula_free(formula);
    return value;
}

static void assert_refused(const char *text, const char *reason)
{
    assert_true(isinf(value_of(text)));
    assert_non_null(strstr(err.text, reason));
}

TEST(operators_bind_as_in_arithmetic)
{
    assert_true(value_of("CPI = cycles / instructions") == 3);
    assert_true(value_of("cycles-instructions*2-1e2") == 100);
    assert_true(value_of("-(cycles - instructions) / 4 / 2") == -50);
    assert_true(isnan(value_of("cycles / (1 - 1)")));
}

TEST(a_metric_is_its_whole_name_or_a_word_of_it)
{
    assert_true(value_of("CPUTIME (sec) + bytes leaked") == 11);
    assert_true(value_of("task-clock-cputime") == 46);
    assert_true(value_of("leaked*INSTR/200") == 7);
}

TEST(a_mistake_is_named)
{
    assert_refused("cycles / stalls", "there is no metric 'stalls'; the choices are 'cycles'");
    assert_refused("bytes + 1", "could be any of 'Bytes Leaked', 'Bytes Freed'");
    assert_refused("(cycles + 1", "expected ')' at the end");
    assert_refused("cycles 2", "expected an operator at '2'");
    assert_refused("x =", "expected a metric or a number");
}

TEST(depth_and_length_have_limits)
{
    g_autofree char *deep = g_strnfill(100000, '(');
    assert_refused(deep, "nested over 32 deep");
    g_autoptr(GString) sum = g_string_new("1");
    for (int i = 0; i < MAX_FORMULA_STEPS; i++)
        g_string_append(sum, "+1");
    assert_refused(sum->str, "over 128 terms");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_arithmetic),
        cmocka_unit_test(a_metric_is_its_whole_name_or_a_word_of_it),
        cmocka_unit_test(a_mistake_is_named),
        cmocka_unit_test(depth_and_length_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
