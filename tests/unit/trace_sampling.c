// The fast searches in traces, against the plainest reading of each rule.
#include "hpctraceserver/engine/records.h"
#include "libcommon/analysis/timeline/timeline.h"
#include "libcommon/formats/database/trace.h"
#include "tests/unit/unit.h"

enum { MAX_LENGTH = 400, MAX_WIDTH = 64, ID_COUNT = 8, ROUNDS = 3000 };

static const uint32_t context_by_id[ID_COUNT] = {0, 1, 2, 3, 4, 5, 6, 7};
static const struct database db = {.context_by_id = context_by_id, .id_count = ID_COUNT};

struct record {
    uint64_t time;
    uint32_t id;
} __attribute__((packed));

struct example {
    struct record records[MAX_LENGTH];
    struct db_trace trace;
    struct trace_data window;
};

// Steady stretches, bursts of equal times and long pauses, under a window that may miss them all.
static void make_example(struct example *example, GRand *random)
{
    uint64_t time = 1000, length = g_rand_int_range(random, 0, MAX_LENGTH);
    for (uint64_t i = 0; i < length; i++) {
        time += g_rand_int_range(random, 0, g_rand_int_range(random, 0, 30) ? 12 : 3000);
        example->records[i] = (struct record){time, g_rand_int_range(random, 0, ID_COUNT)};
    }
    example->trace = (struct db_trace){(const uint8_t *)example->records, length, 0};
    example->window.begin = g_rand_int_range(random, 0, time + 500);
    example->window.end = example->window.begin + g_rand_int_range(random, 0, time);
    example->window.width = g_rand_int_range(random, 1, MAX_WIDTH);
}

// The run's times are the trace's own in half of the examples, and else unrelated to them.
static struct db_trace excerpt_of(const struct example *example)
{
    uint64_t length = example->trace.length;
    struct timeline run = {.begin = 1500, .end = 9000};
    if (length % 2)
        run = (struct timeline){.begin = example->records[0].time,
                                .end = example->records[length - 1].time};
    return timeline_excerpt(&run, &example->trace, example->window.begin, example->window.end);
}

static GArray *decode(const struct db_trace *trace, const struct trace_data *window)
{
    g_autoptr(GArray) payload = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    struct trace_result result;
    records_encode(&db, trace, window, &result, payload);
    GArray *records = g_array_new(FALSE, FALSE, sizeof(struct record));
    struct record record = {.time = result.first_time};
    for (uint32_t i = 0; i < result.record_count; i++) {
        uint64_t pair = GUINT64_FROM_BE(g_array_index(payload, uint64_t, i));
        record = (struct record){record.time + (int32_t)(pair >> 32), (uint32_t)pair};
        g_array_append_val(records, record);
    }
    assert_true(result.record_count == 0 || record.time == result.last_time);
    return records;
}

TEST(a_pixel_shows_the_record_that_holds_at_its_middle)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < ROUNDS; round++) {
        struct example example;
        make_example(&example, random);
        struct trace_data window = example.window;
        uint32_t contexts[MAX_WIDTH];
        struct db_trace excerpt = excerpt_of(&example);
        timeline_sample(&excerpt, window.begin, window.end, window.width, contexts);
        double pixel = (double)(window.end - window.begin) / window.width;
        for (uint32_t x = 0; x < window.width; x++) {
            uint64_t middle = window.begin + (uint64_t)((x + 0.5) * pixel), expected = 0;
            for (uint64_t i = 0; i + 1 < example.trace.length; i++)
                if (example.records[i].time <= middle && middle < example.records[i + 1].time)
                    expected = example.records[i].id;
            assert_int_equal(contexts[x], expected);
        }
    }
}

static uint64_t near(const struct example *example, uint64_t time)
{
    const struct record *records = example->records;
    uint64_t before = 0;
    while (before + 1 < example->trace.length && records[before + 1].time <= time)
        before++;
    if (records[before].time > time || before + 1 == example->trace.length)
        return before;
    return time - records[before].time < records[before + 1].time - time ? before : before + 1;
}

static size_t pick_records(const struct example *example, uint64_t *picks)
{
    struct trace_data window = example->window;
    uint64_t last = example->trace.length - 1, s = near(example, window.begin);
    uint64_t e = MIN(near(example, window.end) + 1, last);
    double pixel = (double)(window.end - window.begin) / window.width;
    size_t count = 0;
    if (s > 0)
        picks[count++] = s - 1;
    for (uint64_t i = s; e - s + 1 <= window.width && i <= e; i++)
        picks[count++] = i;
    for (uint32_t p = 1; e - s + 1 > window.width && p < window.width; p++)
        picks[count++] = near(example, (uint64_t)(window.begin + p * pixel));
    if (e < last || count == 0)
        picks[count++] = e;
    return count;
}

TEST(a_protocol_line_holds_the_records_nearest_to_its_pixels)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < ROUNDS; round++) {
        struct example example;
        make_example(&example, random);
        if (example.trace.length == 0)
            continue;
        uint64_t picks[MAX_WIDTH + 2];
        size_t count = pick_records(&example, picks), matched = 0;
        struct db_trace excerpt = excerpt_of(&example);
        g_autoptr(GArray) sent = decode(&excerpt, &example.window);
        for (size_t i = 0; i < count; i++) {
            struct record expected = example.records[picks[i]];
            if (i > 0 && expected.time == example.records[picks[i - 1]].time)
                continue;
            expected.id = expected.id ? expected.id : records_idle_id(&db);
            assert_true(matched < sent->len);
            assert_memory_equal(&g_array_index(sent, struct record, matched++), &expected,
                                sizeof expected);
        }
        assert_int_equal(sent->len, matched);
    }
}

TEST(a_gap_beyond_31_bits_is_bridged_by_the_record_before_it)
{
    const struct record records[] = {{5, 1}, {5000000005, 2}};
    const struct record expected[] = {
        {5, 1}, {5 + (uint64_t)INT32_MAX, 1}, {5 + 2 * (uint64_t)INT32_MAX, 1}, {5000000005, 2}};
    g_autoptr(GArray) sent = decode(&(struct db_trace){(const uint8_t *)records, 2, 0},
                                    &(struct trace_data){.end = 6000000000, .width = 10});
    assert_int_equal(sent->len, G_N_ELEMENTS(expected));
    assert_memory_equal(sent->data, expected, sizeof expected);
}

TEST(a_gap_far_longer_than_the_run_is_refused_and_not_bridged)
{
    const struct record records[] = {{5, 1}, {G_TIME_SPAN_HOUR * 1000, 2}};
    g_autoptr(GArray) sent = decode(&(struct db_trace){(const uint8_t *)records, 2, 0},
                                    &(struct trace_data){.end = INT64_MAX, .width = 10});
    assert_int_equal(sent->len, 0);
}

TEST(an_empty_trace_is_one_idle_record)
{
    g_autoptr(GArray) sent =
        decode(&(struct db_trace){0}, &(struct trace_data){.begin = 7, .end = 9, .width = 10});
    assert_int_equal(sent->len, 1);
    assert_int_equal(g_array_index(sent, struct record, 0).id, records_idle_id(&db));
}

TEST(times_out_of_order_give_only_records_that_ascend)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < ROUNDS; round++) {
        struct example example;
        make_example(&example, random);
        for (uint64_t i = 0; i < example.trace.length; i += 3)
            example.records[i].time = g_rand_int_range(random, 0, 20000);
        struct db_trace excerpt = excerpt_of(&example);
        g_autoptr(GArray) sent = decode(&excerpt, &example.window);
        assert_true(sent->len > 0);
        for (guint i = 1; i < sent->len; i++)
            assert_true(g_array_index(sent, struct record, i - 1).time <
                        g_array_index(sent, struct record, i).time);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pixel_shows_the_record_that_holds_at_its_middle),
        cmocka_unit_test(a_protocol_line_holds_the_records_nearest_to_its_pixels),
        cmocka_unit_test(a_gap_beyond_31_bits_is_bridged_by_the_record_before_it),
        cmocka_unit_test(a_gap_far_longer_than_the_run_is_refused_and_not_bridged),
        cmocka_unit_test(an_empty_trace_is_one_idle_record),
        cmocka_unit_test(times_out_of_order_give_only_records_that_ascend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
