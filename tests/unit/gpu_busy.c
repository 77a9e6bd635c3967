#include "hpcrun/sources/gpu/busy.h"
#include "tests/unit/unit.h"

#include <glib.h>
#include <stdbool.h>

static void overlapping_intervals_in_any_order_count_once(void **state)
{
    (void)state;
    g_autofree struct busy_time *busy = g_new0(struct busy_time, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    static bool is_busy[10000];
    for (int i = 0; i < 900; i++) {
        int start = g_rand_int_range(random, 0, 9900),
            end = start + g_rand_int_range(random, 0, 30);
        int idle = 0;
        for (int at = start; at < end; is_busy[at++] = true)
            idle += !is_busy[at];
        assert_int_equal(busy_time_add(busy, start, end), idle);
    }
}

static void a_long_kernel_that_ends_after_many_short_ones_fills_only_their_gaps(void **state)
{
    (void)state;
    g_autofree struct busy_time *busy = g_new0(struct busy_time, 1);
    int64_t count = 100 * (int64_t)BUSY_SPANS;
    for (int64_t i = 0; i < count; i++)
        assert_int_equal(busy_time_add(busy, 10 * i, 10 * i + 3), 3);
    assert_int_equal(busy_time_add(busy, 0, 10 * count), 7 * count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_intervals_in_any_order_count_once),
        cmocka_unit_test(a_long_kernel_that_ends_after_many_short_ones_fills_only_their_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
