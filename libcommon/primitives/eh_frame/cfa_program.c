// Signal-safe.
#include "libcommon/primitives/eh_frame/cfa_program.h"

#include <dwarf.h>

#include "libcommon/primitives/signal_safe.h"

enum {
    MAX_REMEMBERED = 6, // compilers use one or two
    OPERAND_BITS = 0x3f,
    NEGATE_RETURN_SIGNING = 0x2d, // AArch64; a walk strips signatures whatever this says
    NEGATE_RETURN_SIGNING_WITH_PC = 0x2c,
};

struct machine {
    const struct fde *fde;
    uint64_t location, target;
    struct cfa_columns columns;
    unsigned depth;
    struct cfa_row row, initial, remembered[MAX_REMEMBERED];
    struct saved_register ignored;
};

static struct saved_register *column(struct machine *m, struct cfa_row *row, uint64_t number)
{
    row->describes_result |= number == 0;
    if (number == m->fde->return_column)
        return &row->return_address;
    if (number == m->columns.stack_pointer)
        return &row->stack_pointer;
    return number == m->columns.frame_pointer ? &row->frame_pointer : &m->ignored;
}

static int64_t scaled(const struct machine *m, uint64_t count)
{
    return (int64_t)(count * (uint64_t)m->fde->data_factor);
}

static struct saved_register at_cfa(const struct machine *m, uint64_t count)
{
    return (struct saved_register){SAVED_AT_CFA, .offset = scaled(m, count)};
}

static bool read_base_and_offset(struct cursor *expression, uint32_t *base, int64_t *offset)
{
    *base = cursor_u8(expression) - DW_OP_breg0;
    *offset = cursor_sleb(expression);
    return *base <= DW_OP_breg31 - DW_OP_breg0 && !expression->overrun;
}

static struct saved_register by_expression(struct cursor expression)
{
    struct saved_register saved = {.where = SAVED_AT_BASE};
    if (!read_base_and_offset(&expression, &saved.base, &saved.offset) || cursor_left(&expression))
        saved.where = SAVED_OTHERWISE;
    return saved;
}

// What x86-64 linkers write for a PLT, after "rsp + 8": the entries are 16 bytes long, and each
// pushes one word, which is on the stack from a given byte of the entry on.
static bool read_plt_push(struct cursor in, uint64_t address, int64_t *pushed)
{
    static const uint8_t head[] = {DW_OP_breg16, 0, DW_OP_lit15, DW_OP_and};
    static const uint8_t tail[] = {DW_OP_ge, DW_OP_lit3, DW_OP_shl, DW_OP_plus};
    if (cursor_left(&in) != sizeof head + 1 + sizeof tail)
        return false;
    const uint8_t *bytes = in.bytes + in.offset;
    *pushed = (int)(address % 16) >= bytes[sizeof head] - DW_OP_lit0 ? 8 : 0;
    return !memcmp(bytes, head, sizeof head) && !memcmp(bytes + sizeof head + 1, tail, sizeof tail);
}

static void define_cfa_by_expression(struct machine *m, struct cursor expression)
{
    struct cfa_row *row = &m->row;
    int64_t pushed;
    row->kind = CFA_OTHERWISE;
    if (!read_base_and_offset(&expression, &row->base, &row->offset))
        return;
    if (read_plt_push(expression, m->target, &pushed)) {
        row->kind = CFA_BASE_PLUS_OFFSET;
        row->offset = (int64_t)((uint64_t)row->offset + pushed);
    } else if (cursor_left(&expression) == 1 && cursor_u8(&expression) == DW_OP_deref) {
        row->kind = CFA_LOADED;
    }
}

static struct cursor read_block(struct cursor *in)
{
    return cursor_split(in, cursor_uleb(in));
}

// The instructions whose first operand is the register that they describe.
static bool describe_register(struct machine *m, struct cursor *in, uint8_t opcode)
{
    uint64_t number = cursor_uleb(in);
    struct saved_register *saved = column(m, &m->row, number);
    switch (opcode) {
    case DW_CFA_offset_extended:
    case DW_CFA_offset_extended_sf:
        *saved = at_cfa(m, cursor_leb128(in, opcode == DW_CFA_offset_extended_sf));
        return true;
    case DW_CFA_GNU_negative_offset_extended:
        *saved = at_cfa(m, -cursor_uleb(in));
        return true;
    case DW_CFA_restore_extended:
        *saved = *column(m, &m->initial, number);
        return true;
    case DW_CFA_undefined:
    case DW_CFA_same_value:
        saved->where = opcode == DW_CFA_undefined ? SAVED_UNDEFINED : SAVED_NOWHERE;
        return true;
    case DW_CFA_register:
        *saved = (struct saved_register){SAVED_IN_BASE, .base = cursor_uleb(in)};
        return true;
    case DW_CFA_expression:
        *saved = by_expression(read_block(in));
        return true;
    case DW_CFA_val_expression:
        read_block(in);
        saved->where = SAVED_OTHERWISE;
        return true;
    case DW_CFA_val_offset:
    case DW_CFA_val_offset_sf:
        cursor_uleb(in);
        saved->where = SAVED_OTHERWISE;
        return true;
    default:
        return false;
    }
}

static bool define_cfa(struct machine *m, struct cursor *in, uint8_t opcode)
{
    struct cfa_row *row = &m->row;
    if (opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_sf ||
        opcode == DW_CFA_def_cfa_register) {
        row->kind = CFA_BASE_PLUS_OFFSET;
        row->base = cursor_uleb(in);
    }
    if (opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_offset)
        row->offset = (int64_t)cursor_uleb(in);
    else if (opcode != DW_CFA_def_cfa_register)
        row->offset = scaled(m, cursor_sleb(in));
    return true;
}

static bool advance(struct machine *m, uint64_t count)
{
    m->location += count * m->fde->code_factor;
    return true;
}

static bool execute(struct machine *m, struct cursor *in)
{
    uint8_t opcode = cursor_u8(in), operand = opcode & OPERAND_BITS;
    switch (opcode > OPERAND_BITS ? opcode - operand : opcode) {
    case DW_CFA_advance_loc:
        return advance(m, operand);
    case DW_CFA_advance_loc1:
        return advance(m, cursor_u8(in));
    case DW_CFA_advance_loc2:
        return advance(m, cursor_u16(in));
    case DW_CFA_advance_loc4:
        return advance(m, cursor_u32(in));
    case DW_CFA_offset:
        *column(m, &m->row, operand) = at_cfa(m, cursor_uleb(in));
        return true;
    case DW_CFA_restore:
        *column(m, &m->row, operand) = *column(m, &m->initial, operand);
        return true;
    case DW_CFA_def_cfa:
    case DW_CFA_def_cfa_sf:
    case DW_CFA_def_cfa_register:
    case DW_CFA_def_cfa_offset:
    case DW_CFA_def_cfa_offset_sf:
        return define_cfa(m, in, opcode);
    case DW_CFA_def_cfa_expression:
        define_cfa_by_expression(m, read_block(in));
        return true;
    case DW_CFA_remember_state:
        if (m->depth == MAX_REMEMBERED)
            return false;
        m->remembered[m->depth++] = m->row;
        return true;
    case DW_CFA_restore_state:
        if (m->depth == 0)
            return false;
        m->row = m->remembered[--m->depth];
        return true;
    case DW_CFA_GNU_args_size:
        cursor_uleb(in);
        return true;
    case DW_CFA_nop:
    case NEGATE_RETURN_SIGNING:
    case NEGATE_RETURN_SIGNING_WITH_PC:
        return true;
    default:
        return describe_register(m, in, opcode);
    }
}

static bool run(struct machine *m, struct cursor program)
{
    while (cursor_left(&program) && m->location <= m->target)
        if (!execute(m, &program))
            return false;
    return !program.overrun;
}

bool cfa_row_at(const struct fde *fde, uint64_t address, struct cfa_columns columns,
                struct cfa_row *row)
{
    struct machine m; // not zeroed as a whole: `remembered` is most of it
    m.fde = fde;
    m.location = fde->start;
    m.target = address;
    m.columns = columns;
    m.depth = 0;
    m.row = m.initial = (struct cfa_row){.kind = CFA_OTHERWISE};
    m.ignored = (struct saved_register){0};
    bool understood = run(&m, fde->common_program);
    m.initial = m.row;
    understood = understood && run(&m, fde->program);
    *row = m.row;
    return understood;
}
