#include "hpcrun/launcher/events/events.h"
#include "hpcrun/sources/heap/address_table.h"
#include "hpcrun/sources/heap/arrays.h"
#include "hpcrun/sources/heap/blocks.h"
#include "hpcrun/sources/perf/check/probe.h"
#include "hpcrun/sources/perf/kernel_layout.h"
#include "hpcrun/sources/perf/pace.h"
#include "hpcrun/sources/perf/record.h"
#include "tests/unit/unit.h"

#include <glib.h>

static const struct event *parse(const char *text, uint32_t count)
{
    static struct event_list list;
    struct error err;
    assert_true(events_parse(&(struct event_options){.events = text}, &list, &err));
    assert_int_equal(list.count, count);
    return list.events;
}

TEST(timers_get_a_period_in_microseconds)
{
    assert_int_equal(parse(NULL, 1)->rate.value, 5000);
    assert_int_equal(parse("REALTIME@f300", 1)->rate.value, 3333);
    assert_string_equal(parse(" WALLCLOCK@100\r\n", 1)->name, "CPUTIME");
    parse("NONE", 0);
}

TEST(precision_is_no_part_of_a_name_but_the_mode_is)
{
    const struct event *events = parse("cycles:pp@f10 cycles:uP PMU::EVENT:MASK pmu::p", 4);
    assert_string_equal(events[0].name, "cycles");
    assert_int_equal(events[0].code.precision, 2);
    assert_true(events[0].rate.per_second);
    assert_string_equal(events[1].name, "cycles:u");
    assert_int_equal(events[1].code.precision, PRECISION_HIGHEST);
    assert_true(events[1].code.exclude_kernel);
    assert_string_equal(events[2].name, "PMU::EVENT:MASK");
    assert_string_equal(events[3].name, "pmu::p");
}

TEST(a_group_shares_its_first_events_rate)
{
    const struct event *events = parse("IO;{a, b}@7,c", 4);
    assert_int_equal(events[1].rate.value, 7);
    assert_int_equal(events[2].leader, 1);
    assert_int_equal(events[3].leader, 3);
}

TEST(the_papi_prefix_is_dropped_and_the_last_at_sign_counts)
{
    const struct event *events = parse("PaPi:::a@b@0 sde:::lib::p", 2);
    assert_string_equal(events[0].name, "a@b");
    assert_int_equal(events[0].source, SOURCE_PAPI);
    assert_int_equal(events[0].rate.value, 0);
    assert_int_equal(events[1].source, SOURCE_PAPI);
}

TEST(transfers_are_finished_below_the_wrappers_that_count_them)
{
    static struct event_list list;
    struct error err;
    const char *names[SOURCE_COUNT + 1];
    struct event_options options = {.events = "REALTIME IO DATACENTRIC MEMLEAK PAPI_TOT_CYC"};
    assert_true(events_parse(&options, &list, &err));
    events_preloads(&list, names);
    g_autofree char *joined = g_strjoinv(" ", (char **)names);
    assert_string_equal(joined,
                        "libhpcrun_papi.so libhpcrun_heap.so libhpcrun_io.so libhpcrun_timer.so");
}

TEST(a_share_is_a_decimal_or_a_fraction)
{
    double share;
    assert_true(share_parse("1/8", &share) && share == 0.125);
    assert_true(share_parse(".5", &share) && share == 0.5);
    const char *wrong[] = {"", "1/0", "1.5", "-0.1", "0.1x", "1/"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        assert_false(share_parse(wrong[i], &share));
}

TEST(the_address_table_agrees_with_a_plain_array)
{
    enum { KEYS = 30000 };
    static struct address_table table;
    static uint64_t expected[KEYS];
    address_table_init(&table, sizeof(uint64_t));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (uint64_t step = 1; step < 500000; step++) {
        uint64_t index = g_rand_int_range(random, 0, KEYS), key = 0x7f0000000000 + 32 * index;
        uint64_t value = 0;
        if (g_rand_boolean(random)) {
            assert_int_equal(address_table_put(&table, key, &step),
                             expected[index] ? ADDRESS_REPLACED : ADDRESS_ADDED);
            expected[index] = step;
        } else {
            assert_int_equal(address_table_take(&table, key, &value), expected[index] != 0);
            assert_int_equal(value, expected[index]);
            expected[index] = 0;
        }
    }
}

TEST(a_block_keeps_its_size_and_its_node_however_large)
{
    static const uint64_t sizes[] = {0, 1, 65534, 65535, 65536, UINT64_C(1) << 45};
    double values[G_N_ELEMENTS(sizes)];
    struct block block;
    blocks_init();
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        assert_true(blocks_add(16 + 16 * i, (struct block){sizes[i], (void *)&values[i]}));
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        assert_true(blocks_take(16 + 16 * i, &block));
        assert_true(block.size == sizes[i] && block.site == (void *)&values[i]);
        assert_false(blocks_take(16 + 16 * i, &block));
    }
}

TEST(an_array_is_found_by_its_first_and_last_byte_and_not_beyond)
{
    enum { COUNT = 5000 };
    static struct array arrays[COUNT];
    arrays_init(2);
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (uintptr_t i = 0, start = 4096; i < COUNT; start += arrays[i++].size + 1) {
        arrays[i] = (struct array){start, 2 + (g_rand_int(random) >> i % 31), NULL, i};
        arrays_add(&arrays[i]);
    }
    struct array found;
    for (size_t i = 0; i < COUNT; i += 2)
        assert_true(arrays_take(arrays[i].start, &found));
    for (size_t i = 0; i < COUNT; i++) {
        uintptr_t end = arrays[i].start + arrays[i].size;
        assert_int_equal(arrays_find(arrays[i].start, &found) && found.node == i, i % 2);
        assert_int_equal(arrays_find(end - 1, &found) && found.node == i, i % 2);
        assert_false(arrays_find(end, &found));
    }
}

static uint64_t header_word(uint32_t type, uint16_t misc, size_t size)
{
    return type | (uint64_t)misc << 32 | (uint64_t)size << 48;
}

TEST(a_precise_memory_sample_is_read_in_the_kernels_order)
{
    uint64_t type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN |
                    PERF_SAMPLE_DATA_SRC;
    uint16_t misc = PERF_RECORD_MISC_USER | PERF_RECORD_MISC_EXACT_IP;
    uint64_t bytes[] = {0, 0x401000, 0x5000, 2, 900, 300, 11, 22, 1, 0xffff, 77};
    bytes[0] = header_word(PERF_RECORD_SAMPLE, misc, sizeof bytes);
    struct perf_record record = perf_record_parse(bytes, type);
    assert_true(record.kind == RECORD_SAMPLE && record.has_exact_user_ip);
    assert_true(record.ip == 0x401000 && record.data_address == 0x5000 && record.data_source == 77);
    assert_true(record.enabled_ns == 900 && record.running_ns == 300);
    assert_true(record.count_count == 2 && record.counts[1] == 22 && record.frames[0] == 0xffff);

    bytes[0] = header_word(PERF_RECORD_SAMPLE, misc, sizeof bytes - 8);
    assert_int_equal(perf_record_parse(bytes, type).kind, RECORD_OTHER);
    bytes[0] = header_word(PERF_RECORD_THROTTLE, 0, 32);
    assert_int_equal(perf_record_parse(bytes, type).kind, RECORD_THROTTLED);
}

TEST(multiplexed_counts_are_scaled_by_the_times_since_the_last_sample)
{
    struct perf_record record = {.enabled_ns = 9000, .running_ns = 3000};
    assert_true(perf_record_scale(&record, 0, 0) == 3);
    assert_true(perf_record_scale(&record, 5000, 2000) == 4);
    assert_true(perf_record_scale(&record, 8000, 2000) == 1); // It has not shared since.
    assert_true(perf_record_scale(&record, 8000, 3000) == 1);
    assert_true(perf_record_scale(&record, 9001, 2000) == 1); // Estimates can step back.
}

// The rate after many signals of a counter that counts one a nanosecond.
static uint64_t settled_rate(struct pace *pace, const struct event *leader, int64_t handler_ns,
                             uint64_t throttled_below)
{
    static int64_t now_ns;
    for (int signals = 0; signals < 2000; signals++) {
        uint64_t period = pace->rate.per_second ? 1000000000 / pace->rate.value : pace->rate.value;
        pace->was_throttled |= period < throttled_below;
        pace_adapt(pace, leader, now_ns, now_ns + handler_ns);
        now_ns += MAX((int64_t)period, handler_ns);
    }
    return pace->rate.value;
}

TEST(a_rate_falls_while_the_handler_is_slow_and_then_comes_back)
{
    const struct event cycles = {.rate.value = 1000000, .code.type = PERF_TYPE_HARDWARE};
    for (int has_group = 0; has_group < 2; has_group++) {
        struct pace pace = pace_first(&cycles, has_group, 7);
        assert_in_range(pace.rate.value, 256, 100000);
        assert_int_equal(settled_rate(&pace, &cycles, 1000, 0), 1000000);
        assert_int_equal(settled_rate(&pace, &cycles, 3000000, 0), 8000000);
        assert_int_equal(settled_rate(&pace, &cycles, 1000, 0), 1000000);
    }
}

TEST(throttling_lengthens_a_period_for_good_and_leaves_a_frequency_alone)
{
    struct event cycles = {.rate.value = 1000000, .code.type = PERF_TYPE_HARDWARE};
    struct pace pace = pace_first(&cycles, false, 7);
    assert_int_equal(settled_rate(&pace, &cycles, 1000, 3000000), 4000000);
    assert_int_equal(settled_rate(&pace, &cycles, 1000, 0), 4000000);
    cycles.rate = (struct event_rate){300, .per_second = true};
    pace = pace_first(&cycles, false, 7);
    assert_int_equal(settled_rate(&pace, &cycles, 1000, UINT64_MAX), 300);
}

TEST(a_first_period_that_keeps_the_ring_full_is_ended_at_its_second_signal)
{
    const struct event cycles = {.rate.value = 1000000, .code.type = PERF_TYPE_HARDWARE};
    struct pace tiny = pace_first(&cycles, false, 7), usual = pace_first(&cycles, false, 500000);
    assert_false(pace_adapt_to_full_ring(&tiny, &cycles));
    assert_true(pace_adapt_to_full_ring(&tiny, &cycles));
    assert_int_equal(tiny.rate.value, 1000000);
    for (int long_calls = 0; long_calls < 3; long_calls++)
        assert_false(pace_adapt_to_full_ring(&usual, &cycles));
}

static void lay_out(struct kernel_layout *layout, uint64_t text_start, const char *modules)
{
    FILE *list = fmemopen((char *)modules, strlen(modules), "r");
    kernel_layout_init(layout, "6.1.0 #1", text_start, list);
    fclose(list);
}

TEST(alike_hosts_place_the_kernel_and_its_modules_alike)
{
    static struct kernel_layout a, b, other;
    lay_out(&a, 0x81000000,
            "lnet 4096 1 lustre, Live 0xc0000000 (OE)\nlustre 8192 0 - Live 0xc0100000\n");
    lay_out(&b, 0xbd000000,
            "lustre 8192 7 - Live 0xc0200000\nlnet 4096 2 lustre, Live 0xc0300000 (OE)\n");
    lay_out(&other, 0x81000000, "lnet 4096 1 - Live 0xc0000000\n");
    assert_true(a.identity == b.identity && a.identity != other.identity);
    assert_int_equal(kernel_layout_place(&a, 0x81000123),
                     kernel_layout_place(&b, 0xbd000000) + 0x123);
    assert_int_equal(kernel_layout_place(&a, 0xc0000fff), kernel_layout_place(&b, 0xc0300fff));
    assert_int_equal(kernel_layout_place(&a, 0xc0100010), kernel_layout_place(&b, 0xc0200010));
    assert_int_not_equal(kernel_layout_place(&a, 0xc0000010), kernel_layout_place(&a, 0xc0100010));
    assert_int_equal(kernel_layout_place(&a, 0xc0001000), KERNEL_NOWHERE);
    assert_int_equal(kernel_layout_place(&a, 0x80ffffff), KERNEL_NOWHERE);
}

static void assert_classes(uint64_t data_source, const char *expected)
{
    g_autoptr(GString) names = g_string_new("");
    for (size_t i = 0; i < DATA_SOURCE_COUNT; i++)
        if (data_source_classify(data_source) >> i & 1)
            g_string_append_printf(names, "%s;", data_source_names[i]);
    assert_string_equal(names->str, expected);
}

TEST(a_data_source_names_the_level_that_served_it)
{
    uint64_t load_hit = PERF_MEM_S(OP, LOAD) | PERF_MEM_S(LVL, HIT);
    assert_classes(0, "");
    assert_classes(load_hit | PERF_MEM_S(LVL, L2), "MEM-Load;MEM-Load-L2hit;");
    assert_classes(load_hit | PERF_MEM_S(LVL, L3) | PERF_MEM_S(SNOOP, HITM),
                   "MEM-Load;MEM-hitm-local;");
    assert_classes(load_hit | PERF_MEM_S(LVL, REM_RAM1),
                   "MEM-Load;DRAM-miss-to-rmt;MEM-Load Exclusive;");
    assert_classes(PERF_MEM_S(OP, STORE) | PERF_MEM_S(LVL, L1) | PERF_MEM_S(LVL, MISS),
                   "MEM-Store;MEM-Store-L1miss;");
}

TEST(a_local_hit_on_zen_3_is_not_remote_too)
{
    uint64_t load_hit = PERF_MEM_S(OP, LOAD) | PERF_MEM_S(LVL, HIT);
    assert_classes(load_hit | PERF_MEM_S(LVL, L3) | PERF_MEM_S(LVL, REM_CCE1),
                   "MEM-Load;MEM-LLC-hit;");
    assert_classes(load_hit | PERF_MEM_S(LVL, REM_CCE2) | PERF_MEM_S(REMOTE, REMOTE),
                   "MEM-Load;MEM-rmt-hit;");
}

TEST(an_operation_without_memory_belongs_to_no_variable)
{
    assert_false(perf_record_is_access(&(struct perf_record){.data_source = PERF_MEM_S(OP, NA)}));
    assert_true(perf_record_is_access(&(struct perf_record){.data_source = PERF_MEM_S(OP, STORE)}));
    assert_true(perf_record_is_access(&(struct perf_record){.data_address = 4096}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timers_get_a_period_in_microseconds),
        cmocka_unit_test(precision_is_no_part_of_a_name_but_the_mode_is),
        cmocka_unit_test(a_group_shares_its_first_events_rate),
        cmocka_unit_test(the_papi_prefix_is_dropped_and_the_last_at_sign_counts),
        cmocka_unit_test(transfers_are_finished_below_the_wrappers_that_count_them),
        cmocka_unit_test(a_share_is_a_decimal_or_a_fraction),
        cmocka_unit_test(the_address_table_agrees_with_a_plain_array),
        cmocka_unit_test(a_block_keeps_its_size_and_its_node_however_large),
        cmocka_unit_test(an_array_is_found_by_its_first_and_last_byte_and_not_beyond),
        cmocka_unit_test(a_precise_memory_sample_is_read_in_the_kernels_order),
        cmocka_unit_test(multiplexed_counts_are_scaled_by_the_times_since_the_last_sample),
        cmocka_unit_test(a_rate_falls_while_the_handler_is_slow_and_then_comes_back),
        cmocka_unit_test(throttling_lengthens_a_period_for_good_and_leaves_a_frequency_alone),
        cmocka_unit_test(a_first_period_that_keeps_the_ring_full_is_ended_at_its_second_signal),
        cmocka_unit_test(alike_hosts_place_the_kernel_and_its_modules_alike),
        cmocka_unit_test(a_data_source_names_the_level_that_served_it),
        cmocka_unit_test(a_local_hit_on_zen_3_is_not_remote_too),
        cmocka_unit_test(an_operation_without_memory_belongs_to_no_variable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
