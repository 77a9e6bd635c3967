// Signal-safe.
#include "hpcrun/unwind/rule.h"
#include "libcommon/primitives/eh_frame/cfa_program.h"
#include "libcommon/primitives/signal_safe.h"

static bool express_return_address(const struct fde *fde, struct saved_register saved,
                                   struct rule *rule)
{
    switch (saved.where) {
    case SAVED_AT_CFA:
        rule->return_offset = saved.offset;
        return fits_rule(saved.offset);
    case SAVED_NOWHERE:
    case SAVED_IN_BASE:
        rule->flags |= RETURN_IN_REGISTER;
        rule->return_offset = saved.where == SAVED_IN_BASE ? saved.base : fde->return_column;
        return (uint32_t)rule->return_offset < DWARF_PC;
    default:
        return false;
    }
}

static bool express_frame_pointer(struct saved_register saved, struct rule *rule)
{
    if (saved.where == SAVED_NOWHERE || saved.where == SAVED_UNDEFINED)
        return true;
    if (saved.where == SAVED_IN_BASE) {
        rule->flags |= FP_IN_REGISTER;
        rule->fp_offset = saved.base;
        return saved.base < DWARF_PC;
    }
    bool by_fp = saved.where == SAVED_AT_BASE && saved.base == DWARF_FP;
    rule->flags |= FP_SAVED | (by_fp ? FP_SAVED_BY_FP : 0);
    rule->fp_offset = saved.offset;
    return (by_fp || saved.where == SAVED_AT_CFA) && fits_rule(saved.offset);
}

static bool express_stack_pointer(struct saved_register saved, struct rule *rule)
{
    if (saved.where == SAVED_IN_BASE) {
        rule->flags |= SP_IN_REGISTER;
        rule->sp_source = saved.base;
        return saved.base < DWARF_PC;
    }
    if (saved.where == SAVED_AT_CFA) {
        rule->flags |= SP_SAVED;
        rule->sp_source = saved.offset / (int)sizeof(uintptr_t);
        return saved.offset == rule->sp_source * (int)sizeof(uintptr_t);
    }
    return saved.where == SAVED_NOWHERE;
}

// The table of glibc's lazy binding on AArch64 leaves out the two words that the PLT has pushed,
// and so has the return address above the CFA.
static void count_plt_push(struct cfa_row *row)
{
    enum { PUSHED = 16 };
    if (RETURN_ADDRESS_SIZE == 0 && row->return_address.where == SAVED_AT_CFA &&
        row->return_address.offset == PUSHED / 2 && row->frame_pointer.where == SAVED_NOWHERE) {
        row->offset = (int64_t)((uint64_t)row->offset + PUSHED);
        row->return_address.offset -= PUSHED;
    }
}

struct rule rule_from_table(const struct fde *fde, uint64_t elf_addr)
{
    struct cfa_row row;
    if (!cfa_row_at(fde, elf_addr, (struct cfa_columns){DWARF_FP, DWARF_SP}, &row))
        return (struct rule){.kind = RULE_GENERAL};
    if (row.return_address.where == SAVED_UNDEFINED)
        return (struct rule){.kind = RULE_OUTERMOST};
    count_plt_push(&row);
    bool may_land = RETURN_ADDRESS_SIZE > 0 && row.describes_result;
    struct rule rule = {.kind = may_land ? RULE_LANDING : RULE_COMPACT,
                        .flags = row.kind == CFA_LOADED ? CFA_IS_LOADED : 0,
                        .cfa_base = row.base,
                        .cfa_offset = row.offset};
    bool compact = row.kind != CFA_OTHERWISE && row.base < DWARF_PC && fits_rule(row.offset) &&
                   !fde->is_signal_frame &&
                   express_return_address(fde, row.return_address, &rule) &&
                   express_frame_pointer(row.frame_pointer, &rule) &&
                   express_stack_pointer(row.stack_pointer, &rule);
    return compact ? rule : (struct rule){.kind = RULE_GENERAL};
}
