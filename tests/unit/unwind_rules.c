// Every instruction of the C library is a case: its unwind tables say what reading its code must
// give.
#include "hpcrun/unwind/rule.h"
#include "tests/unit/unit.h"

#include <link.h>
#include <stdio.h>

static struct eh_section frames;
static struct eh_index frame_index;

static int take_libc(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (int i = 0; strstr(info->dlpi_name, "/libc.so") && i < info->dlpi_phnum; i++) {
        uintptr_t address = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
        struct eh_section header = {(void *)address, info->dlpi_phdr[i].p_memsz, address};
        if (info->dlpi_phdr[i].p_type == PT_GNU_EH_FRAME && eh_index_parse(&header, &frame_index))
            frames = (struct eh_section){(void *)frame_index.frames_address, INT32_MAX,
                                         frame_index.frames_address};
    }
    return frames.size;
}

static int find_libc(__attribute__((unused)) void **state)
{
    return !dl_iterate_phdr(take_libc, NULL);
}

TEST(the_index_finds_each_entry_and_nothing_before_the_first)
{
    struct fde entry, found;
    uint64_t lowest = UINT64_MAX, count = 0;
    for (size_t offset = 0; eh_frame_next(&frames, &offset, &entry); count++) {
        assert_true(eh_frame_find(&frames, &frame_index, entry.end - 1, &found));
        assert_int_equal(found.start, entry.start);
        lowest = entry.start < lowest ? entry.start : lowest;
    }
    assert_true(count > 1000);
    assert_false(eh_frame_find(&frames, &frame_index, lowest - 1, &found));
    assert_true(eh_frame_find(&frames, &(struct eh_index){0}, lowest, &found));
}

static size_t all_of_it(uintptr_t address, size_t size)
{
    (void)address;
    return size;
}

struct score {
    double cases, answered, right;
};

// A rule by the frame pointer cannot be compared with one by the stack pointer.
static void judge(struct score *score, struct rule rule, struct rule truth)
{
    if (truth.kind != RULE_COMPACT || (rule.kind && rule.cfa_base != truth.cfa_base))
        return;
    score->cases++;
    score->answered += rule.kind == RULE_COMPACT;
    score->right += rule.kind == RULE_COMPACT && rule.cfa_offset == truth.cfa_offset &&
                    rule.return_offset == truth.return_offset;
}

// Leaves out the cold parts of functions, which are entered with a frame.
static struct score score_libc(bool by_prologue)
{
    enum { EVERY = 7 };
    struct score score = {0};
    struct fde entry;
    unsigned count = 0;
    for (size_t offset = 0; eh_frame_next(&frames, &offset, &entry);) {
        const uint8_t *code = (const uint8_t *)entry.start;
        size_t size = entry.end - entry.start;
        struct instruction next;
        if (rule_from_table(&entry, entry.start).cfa_offset != RETURN_ADDRESS_SIZE)
            continue;
        for (size_t at = 0; at < size && instruction_decode(code + at, size - at, &next);
             at += next.size)
            if (next.flow != FLOW_PADDING && count++ % EVERY == 0)
                judge(&score,
                      by_prologue ? rule_from_prologue(code, size, at)
                                  : rule_from_epilogue(entry.start + at, 500, all_of_it),
                      rule_from_table(&entry, entry.start + at));
    }
    printf("# %.0f cases, %.0f answered, %.0f right\n", score.cases, score.answered, score.right);
    assert_true(score.cases > 10000);
    return score;
}

TEST(reading_from_the_prologue_agrees_with_the_tables)
{
    struct score score = score_libc(true);
    assert_true(score.right > 0.98 * score.cases);
}

TEST(reading_to_the_epilogue_agrees_with_the_tables_where_it_answers)
{
    struct score score = score_libc(false);
    assert_true(score.answered > 0.6 * score.cases);
    assert_true(score.right > 0.98 * score.answered);
}

TEST(instructions_fill_each_function_exactly)
{
    struct fde entry;
    double functions = 0, exact = 0;
    for (size_t offset = 0; eh_frame_next(&frames, &offset, &entry); functions++) {
        uint64_t at = entry.start;
        struct instruction next;
        while (at < entry.end &&
               instruction_decode((const uint8_t *)at, LONGEST_INSTRUCTION, &next))
            at += next.size;
        exact += at == entry.end;
    }
    assert_true(exact > 0.999 * functions);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_finds_each_entry_and_nothing_before_the_first),
        cmocka_unit_test(reading_from_the_prologue_agrees_with_the_tables),
        cmocka_unit_test(reading_to_the_epilogue_agrees_with_the_tables_where_it_answers),
        cmocka_unit_test(instructions_fill_each_function_exactly),
    };
    return cmocka_run_group_tests(tests, find_libc, NULL);
}
