// Every instruction of the C library is a case: its unwind tables say what reading its code must
// give.
#include "hpcrun/unwind/function_start.h"
#include "tests/unit/unit.h"

#include <link.h>
#include <stdio.h>

static struct eh_section frames;
static struct eh_index frame_index;
static uintptr_t code_start, code_end;

static int take_libc(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (int i = 0; strstr(info->dlpi_name, "/libc.so") && i < info->dlpi_phnum; i++) {
        uintptr_t address = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
        struct eh_section header = {(void *)address, info->dlpi_phdr[i].p_memsz,
                                    .address = address};
        if (info->dlpi_phdr[i].p_type == PT_LOAD && info->dlpi_phdr[i].p_flags & PF_X)
            code_start = address, code_end = address + header.size;
        if (info->dlpi_phdr[i].p_type == PT_GNU_EH_FRAME && eh_index_parse(&header, &frame_index))
            frames = (struct eh_section){(void *)frame_index.frames_address, INT32_MAX,
                                         .address = frame_index.frames_address};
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

static size_t within_code(uintptr_t address, size_t size)
{
    size_t left = code_start <= address && address < code_end ? code_end - address : 0;
    return size < left ? size : left;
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

typedef struct rule reader_fn(const struct fde *function, uintptr_t address);

static struct rule by_prologue(const struct fde *function, uintptr_t address)
{
    return rule_from_prologue((const uint8_t *)function->start, function->end - function->start,
                              address - function->start);
}

static struct rule by_epilogue(__attribute__((unused)) const struct fde *function,
                               uintptr_t address)
{
    struct inference ahead = rule_from_epilogue(address, false, 4000, within_code);
    return ahead.is_sure ? ahead.rule : NO_RULE;
}

static double starts_sought, starts_exact, starts_too_early;

static struct rule without_bounds(const struct fde *function, uintptr_t address)
{
    uintptr_t start = function_start_find(
        address, address - code_start > 0x10000 ? address - 0x10000 : code_start, within_code);
    starts_sought++;
    starts_exact += start == function->start;
    starts_too_early += start && start < function->start;
    struct rule rule = by_epilogue(function, address);
    return rule.kind || !start
               ? rule
               : by_prologue(&(struct fde){.start = start, .end = function->end}, address);
}

// Leaves out the cold parts of functions, which are entered with a frame.
static struct score score_libc(reader_fn *read, unsigned every)
{
    struct score score = {0};
    struct fde entry;
    unsigned count = 0;
    for (size_t offset = 0; eh_frame_next(&frames, &offset, &entry);) {
        const uint8_t *code = (const uint8_t *)entry.start;
        size_t size = entry.end - entry.start;
        struct frame_instruction next;
        if (rule_from_table(&entry, entry.start).cfa_offset != RETURN_ADDRESS_SIZE)
            continue;
        for (size_t at = 0; at < size && instruction_decode(code + at, size - at, &next);
             at += next.size)
            if (next.flow != FLOW_PADDING && count++ % every == 0)
                judge(&score, read(&entry, entry.start + at),
                      rule_from_table(&entry, entry.start + at));
    }
    printf("# %.0f cases, %.0f answered, %.0f right\n", score.cases, score.answered, score.right);
    assert_true(score.cases > 10000);
    return score;
}

TEST(reading_from_the_prologue_agrees_with_the_tables)
{
    struct score score = score_libc(by_prologue, 7);
    assert_true(score.right > 0.98 * score.cases);
}

TEST(reading_to_the_epilogue_agrees_with_the_tables_where_it_answers)
{
    struct score score = score_libc(by_epilogue, 7);
    assert_true(score.answered > 0.9 * score.cases);
    assert_true(score.right > 0.98 * score.answered);
}

TEST(frames_and_starts_are_found_without_any_bounds)
{
    struct score score = score_libc(without_bounds, 23);
    printf("# %.0f starts, %.0f exact, %.0f too early\n", starts_sought, starts_exact,
           starts_too_early);
    assert_true(score.right > 0.98 * score.cases);
    assert_true(starts_exact > 0.8 * starts_sought);
    assert_true(starts_too_early < 0.06 * starts_sought);
}

TEST(instructions_fill_each_function_exactly)
{
    struct fde entry;
    double functions = 0, exact = 0;
    for (size_t offset = 0; eh_frame_next(&frames, &offset, &entry); functions++) {
        uint64_t at = entry.start;
        struct frame_instruction next;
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
        cmocka_unit_test(frames_and_starts_are_found_without_any_bounds),
        cmocka_unit_test(instructions_fill_each_function_exactly),
    };
    return cmocka_run_group_tests(tests, find_libc, NULL);
}
