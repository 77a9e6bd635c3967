// The length of any x86-64 instruction, and the meaning of the few that shape a frame.
// A full decoder would have to be loaded into every measured process.
// Signal-safe.
#include "hpcrun/unwind/arch/arch.h"

#ifdef __x86_64__
#include "libcommon/primitives/cursor.h"
#include "libcommon/primitives/signal_safe.h"

enum { RSP = 4, RBP = 5, RIP = 16, INDEXED = 17 };
enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };
enum { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A };

// What follows each opcode:
//   .  nothing          m  ModRM                p  (a prefix)        x  (invalid)
//   b  one byte         B  ModRM and one byte   w  two bytes         e  three bytes
//   z  two or four      Z  ModRM, two or four   d  four bytes        q  eight bytes
//   v  two, four or eight                       t  ModRM, and for TEST an immediate
static const char plain_operands[] = "mmmmbzxxmmmmbzxx"
                                     "mmmmbzxxmmmmbzxx"
                                     "mmmmbzpxmmmmbzpx"
                                     "mmmmbzpxmmmmbzpx"
                                     "pppppppppppppppp"
                                     "................"
                                     "xxxmppppzZbB...."
                                     "bbbbbbbbbbbbbbbb"
                                     "BZxBmmmmmmmmmmmm"
                                     "..........x....."
                                     "qqqq....bz......"
                                     "bbbbbbbbvvvvvvvv"
                                     "BBw.xxBZe.w..bx."
                                     "mmmmxxx.mmmmmmmm"
                                     "bbbbbbbbddxb...."
                                     "p.pp..tt......mm";
static const char escaped_operands[] = "mmmmx.....x.xm.B"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmxxxxmmmmmmmm"
                                       "......x.xxxxxxxx"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmm"
                                       "BBBBmmm.mmmmmmmm"
                                       "dddddddddddddddd"
                                       "mmmmmmmmmmmmmmmm"
                                       "...mBmxx...mBmmm"
                                       "mmmmmmmmmmBmmmmm"
                                       "mmBmBBBm........"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmm"
                                       "mmmmmmmmmmmmmmmm";

struct encoding {
    uint8_t map, opcode, rex;
    bool is_16_bit, is_vector, in_memory;
    uint8_t reg, base; // of ModRM; `base` is the operand itself unless `in_memory`
    int64_t displacement, immediate;
};

static void read_vector_prefix(struct cursor *in, struct encoding *e)
{
    uint8_t first = cursor_u8(in);
    e->is_vector = true;
    e->map = e->opcode == 0xc5 ? MAP_0F : first & 7;
    cursor_take(in, e->opcode == 0xc5 ? 0 : e->opcode == 0xc4 ? 1 : 2);
    e->opcode = cursor_u8(in);
}

static void read_opcode(struct cursor *in, struct encoding *e)
{
    while (plain_operands[e->opcode = cursor_u8(in)] == 'p') {
        e->is_16_bit |= e->opcode == 0x66;
        e->rex = e->opcode >> 4 == 4 ? e->opcode : 0;
    }
    if (e->opcode == 0xc4 || e->opcode == 0xc5 || e->opcode == 0x62) {
        read_vector_prefix(in, e);
    } else if (e->opcode == 0x0f) {
        uint8_t next = cursor_u8(in);
        e->map = next == 0x38 ? MAP_0F38 : next == 0x3a ? MAP_0F3A : MAP_0F;
        e->opcode = e->map == MAP_0F ? next : cursor_u8(in);
    }
}

static int64_t read_signed(struct cursor *in, unsigned size)
{
    if (size == 1 || size == 4)
        return size == 1 ? (int8_t)cursor_u8(in) : (int32_t)cursor_u32(in);
    cursor_take(in, size);
    return 0;
}

static void read_modrm(struct cursor *in, struct encoding *e)
{
    uint8_t modrm = cursor_u8(in), mode = modrm >> 6, base = modrm & 7;
    e->reg = (modrm >> 3 & 7) | (e->rex & REX_R ? 8 : 0);
    e->in_memory = mode != 3;
    bool has_sib = e->in_memory && base == RSP, indexed = false;
    if (has_sib) {
        uint8_t sib = cursor_u8(in);
        base = sib & 7;
        indexed = (sib >> 3 & 7) != RSP || e->rex & REX_X;
    }
    bool no_base = mode == 0 && base == RBP;
    e->base = indexed || (no_base && has_sib) ? INDEXED
              : no_base                       ? RIP
                                              : base | (e->rex & REX_B ? 8 : 0);
    e->displacement = read_signed(in, mode == 1 ? 1 : mode == 2 || no_base ? 4 : 0);
}

static unsigned immediate_size(char operands, const struct encoding *e)
{
    unsigned word = e->is_16_bit && !(e->rex & REX_W) ? 2 : 4;
    switch (operands) {
    case 'b':
    case 'B':
        return 1;
    case 'w':
        return 2;
    case 'e':
        return 3;
    case 'd':
        return 4;
    case 'q':
        return 8;
    case 'z':
    case 'Z':
        return word;
    case 'v':
        return e->rex & REX_W ? 8 : word;
    case 't':
        return (e->reg & 7) > 1 ? 0 : e->opcode == 0xf6 ? 1 : word;
    default:
        return 0;
    }
}

static bool read_encoding(struct cursor *in, struct encoding *e)
{
    read_opcode(in, e);
    char operands = e->map == MAP_PLAIN  ? plain_operands[e->opcode]
                    : e->map == MAP_0F   ? escaped_operands[e->opcode]
                    : e->map == MAP_0F3A ? 'B'
                                         : 'm';
    if (operands == 'm' || operands == 'B' || operands == 'Z' || operands == 't')
        read_modrm(in, e);
    e->immediate = read_signed(in, immediate_size(operands, e));
    return operands != 'x' && !in->overrun;
}

static void find_flow(const struct encoding *e, struct frame_instruction *out)
{
    uint8_t opcode = e->opcode, operation = e->reg & 7;
    out->target = out->size + e->immediate;
    if (e->map == MAP_0F)
        out->flow = opcode >> 4 == 8 ? FLOW_BRANCH
                    : opcode == 0x0b ? FLOW_TRAP
                    : opcode == 0x1f ? FLOW_PADDING
                                     : FLOW_NEXT;
    else if (opcode >> 4 == 7 || (opcode >= 0xe0 && opcode <= 0xe3))
        out->flow = FLOW_BRANCH;
    else if (opcode == 0xe9 || opcode == 0xeb)
        out->flow = FLOW_JUMP;
    else if (opcode == 0xe8 || (opcode == 0xff && operation == 2))
        out->flow = FLOW_CALL;
    else if (opcode == 0xff && operation == 4)
        out->flow = e->base == RIP ? FLOW_RETURN : FLOW_JUMP_COMPUTED;
    else if (opcode == 0xc2 || opcode == 0xc3)
        out->flow = FLOW_RETURN;
    else if (opcode == 0xcc || opcode == 0xf4)
        out->flow = FLOW_TRAP;
    else if (opcode == 0x90 && !e->rex)
        out->flow = FLOW_PADDING;
}

static const uint8_t dwarf_numbers[] = {0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15};

static bool find_push_or_pop(const struct encoding *e, struct frame_instruction *out)
{
    uint8_t opcode = e->opcode;
    bool of_fp = (opcode == 0x55 || opcode == 0x5d) && !(e->rex & REX_B);
    if ((opcode & 0xf8) == 0x50 || opcode == 0x68 || opcode == 0x6a || opcode == 0x9c ||
        (opcode == 0xff && (e->reg & 7) == 6)) {
        out->sp_change = -8;
        out->fp = (struct transfer){of_fp ? TRANSFER_SAVE : TRANSFER_NONE, -8};
    } else if ((opcode & 0xf8) == 0x58 || opcode == 0x8f || opcode == 0x9d || opcode == 0xc9) {
        bool leaves = opcode == 0xc9;
        out->sp_change = 8;
        out->stack = leaves ? STACK_SP_FROM_FP : STACK_KEPT;
        out->fp.direction = of_fp || leaves ? TRANSFER_RESTORE : TRANSFER_NONE;
    }
    uint8_t name = (opcode & 7) | (e->rex & REX_B ? 8 : 0);
    if (opcode >> 4 == 5 && !of_fp && name != RSP)
        out->spill = opcode & 8 ? (struct spill){TRANSFER_RESTORE, dwarf_numbers[name], false, 0}
                                : (struct spill){TRANSFER_SAVE, dwarf_numbers[name], false, -8};
    return out->sp_change != 0;
}

static void find_assignment(uint8_t to, uint8_t from, int64_t distance,
                            struct frame_instruction *out)
{
    out->distance = distance;
    out->copy = dwarf_numbers[to == RSP && from < RIP ? from : to];
    if (to == RSP && from == RSP)
        out->sp_change = distance;
    else if (to == RSP)
        out->stack = from == RBP  ? STACK_SP_FROM_FP
                     : from < RIP ? STACK_SP_FROM_COPY
                                  : STACK_SP_LOST;
    else if (from == RSP)
        out->stack = to == RBP ? STACK_FP_FROM_SP : STACK_SP_COPIED;
}

static void find_move(const struct encoding *e, struct frame_instruction *out)
{
    bool stores = e->opcode == 0x89;
    if (!e->in_memory)
        find_assignment(stores ? e->base : e->reg, stores ? e->reg : e->base, 0, out);
    else if (e->reg == RBP && e->base == RSP)
        out->fp = (struct transfer){stores ? TRANSFER_SAVE : TRANSFER_RESTORE, e->displacement};
    else if (e->base == RSP || e->base == RBP)
        out->spill = (struct spill){stores ? TRANSFER_SAVE : TRANSFER_RESTORE,
                                    dwarf_numbers[e->reg], e->base == RBP, e->displacement};
    else if (!stores && e->reg == RSP)
        out->stack = STACK_SP_LOST;
}

static void find_arithmetic(const struct encoding *e, struct frame_instruction *out)
{
    enum { ADD = 0, SUBTRACT = 5, COMPARE = 7 };
    bool by_constant = e->opcode == 0x81 || e->opcode == 0x83;
    uint8_t operation = by_constant ? e->reg & 7 : e->opcode >> 3;
    bool to_reg = !by_constant && e->opcode & 2;
    if (operation == COMPARE || (to_reg ? e->reg != RSP : e->in_memory || e->base != RSP))
        return;
    if (by_constant && (operation == ADD || operation == SUBTRACT))
        out->sp_change = operation == ADD ? e->immediate : -e->immediate;
    else
        out->stack = STACK_SP_LOST;
}

static void find_frame_effect(const struct encoding *e, struct frame_instruction *out)
{
    if (find_push_or_pop(e, out) || !(e->rex & REX_W))
        return;
    if (e->opcode == 0x89 || e->opcode == 0x8b)
        find_move(e, out);
    else if (e->opcode == 0x8d)
        find_assignment(e->reg, e->base, e->displacement, out);
    else if (e->opcode == 0x81 || e->opcode == 0x83 || (e->opcode < 0x40 && (e->opcode & 5) == 1))
        find_arithmetic(e, out);
}

bool instruction_decode(const uint8_t *code, size_t size, struct frame_instruction *instruction)
{
    struct cursor in = cursor_over(code, size < LONGEST_INSTRUCTION ? size : LONGEST_INSTRUCTION);
    struct encoding e = {0};
    if (!read_encoding(&in, &e))
        return false;
    *instruction = (struct frame_instruction){.size = in.offset};
    if (e.is_vector || e.map > MAP_0F)
        return true;
    find_flow(&e, instruction);
    if (e.map == MAP_PLAIN)
        find_frame_effect(&e, instruction);
    return true;
}

enum call_kind call_ending(const uint8_t code[LONGEST_CALL])
{
    const uint8_t *end = code + LONGEST_CALL;
    if (end[-5] == 0xe8 || (end[-6] == 0xff && end[-5] == 0x15))
        return CALL_BY_NAME;
    struct frame_instruction call;
    for (int size = 2; size < LONGEST_CALL; size++)
        if (end[-size] == 0xff && instruction_decode(end - size, size, &call) &&
            call.size == size && call.flow == FLOW_CALL)
            return CALL_BY_POINTER;
    return NOT_A_CALL;
}

bool may_follow_function(const uint8_t *code)
{
    uint8_t last = code[-1], before = code[-2];
    bool ends_padding = (uintptr_t)code % sizeof(uint64_t) == 0 && (last == 0x90 || last == 0);
    return ends_padding || last == 0xc3 || last == 0xcc || (code[-5] & 0xfe) == 0xe8 ||
           before == 0xeb || (before == 0x0f && last == 0x0b) ||
           (before == 0xff && last >> 3 == 0xe0 >> 3);
}

bool is_entry_mark(const uint8_t code[sizeof(uint32_t)])
{
    static const uint8_t endbr64[] = {0xf3, 0x0f, 0x1e, 0xfa};
    return memcmp(code, endbr64, sizeof endbr64) == 0;
}

// xor %rdi, %rdi; call _exit; hlt
bool is_fiber_exit(const uint8_t code[FIBER_EXIT_SIZE])
{
    static const uint8_t exit_0[] = {0x48, 0x31, 0xff, 0xe8};
    code += is_entry_mark(code) ? sizeof(uint32_t) : 0;
    return memcmp(code, exit_0, sizeof exit_0) == 0 &&
           code[sizeof exit_0 + sizeof(int32_t)] == 0xf4;
}

bool is_signal_return(const uint8_t code[SIGNAL_RETURN_SIZE])
{
    static const uint8_t rt_sigreturn[] = {0x48, 0xc7, 0xc0, 15, 0, 0, 0, 0x0f, 0x05};
    return memcmp(code, rt_sigreturn, sizeof rt_sigreturn) == 0;
}
#endif
