#include "libcommon/binary/code/architecture.h"

#include "libcommon/primitives/hash.h"

#include <Zydis/Zydis.h>
#include <elf.h>
#include <stdatomic.h>
#include <string.h>

enum { RAX = 0, RBX = 3, RSP = 4, RBP = 5, RDI = 7, R12 = 12 };
enum { CALLEE_SAVED = 1 << RBX | 1 << RBP | 0xf << R12 };
enum { MOD_REGISTER = 3, RM_SIB = 4, RM_RELATIVE = 5 };
enum { MEMO_BITS = 15, MAX_HEAD = 5, SHORT_JUMP_REACH = 112 };

static ZydisDecoder full_decoder, quick_decoder;

__attribute__((constructor)) static void make_decoders(void)
{
    ZydisDecoderInit(&full_decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    quick_decoder = full_decoder;
    ZydisDecoderEnableMode(&quick_decoder, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
}

// New instructions keep to the VEX and EVEX schemes, which tell their length without their meaning.
// So decoding picks up again exactly after one that Zydis is too old to know.
static size_t unknown_length(const uint8_t *bytes, size_t size)
{
    uint8_t padded[ZYDIS_MAX_INSTRUCTION_LENGTH] = {0};
    memcpy(padded, bytes, size < sizeof padded ? size : sizeof padded);
    size_t length = padded[0] == 0x62 ? 5 : padded[0] == 0xc4 ? 4 : padded[0] == 0xc5 ? 3 : 0;
    if (length == 0)
        return 1;
    bool has_immediate = padded[0] != 0xc5 && (padded[1] & 7) == 3;
    unsigned mod = padded[length] >> 6, rm = padded[length] & 7;
    length++;
    if (mod != MOD_REGISTER && rm == RM_SIB)
        rm = padded[length++] & 7;
    length += mod == 1 ? 1 : mod == 2 || (mod == 0 && rm == RM_RELATIVE) ? 4 : 0;
    length += has_immediate;
    return length < size ? length : size;
}

static bool is_rip_relative(const ZydisDecodedInstruction *decoded)
{
    return decoded->raw.modrm.mod == 0 && decoded->raw.modrm.rm == RM_RELATIVE;
}

static void set_distance(struct instruction *out, int64_t distance, bool is_long)
{
    out->target = out->elf_addr + out->length + distance;
    if (is_long && out->flow != FLOW_CALL && out->role == ROLE_NONE && distance >= 0 &&
        distance < SHORT_JUMP_REACH)
        out->role = ROLE_LINKED_JUMP;
}

static void classify_transfer(const ZydisDecodedInstruction *decoded, struct instruction *out)
{
    bool is_call = decoded->mnemonic == ZYDIS_MNEMONIC_CALL;
    if (!decoded->raw.imm[0].is_relative) {
        out->flow = is_call ? FLOW_INDIRECT_CALL : FLOW_INDIRECT_JUMP;
        if (is_rip_relative(decoded))
            out->target = out->elf_addr + out->length + decoded->raw.disp.value;
        return;
    }
    out->flow = is_call                                   ? FLOW_CALL
                : decoded->mnemonic == ZYDIS_MNEMONIC_JMP ? FLOW_JUMP
                                                          : FLOW_BRANCH;
    if (decoded->mnemonic == ZYDIS_MNEMONIC_JNBE || decoded->mnemonic == ZYDIS_MNEMONIC_JBE)
        out->role = ROLE_RANGE_CHECK;
    set_distance(out, decoded->raw.imm[0].value.s, decoded->raw.imm[0].size == 32);
}

static void set_address(struct instruction *out, unsigned destination, uint64_t address)
{
    out->role = ROLE_ADDRESS;
    out->destination = destination;
    out->target = address;
}

// A small one is taken for a number.
static void set_value(struct instruction *out, unsigned destination, uint64_t value)
{
    if (value > UINT16_MAX)
        set_address(out, destination, value);
}

static unsigned register_in_opcode(const ZydisDecodedInstruction *decoded)
{
    return decoded->raw.rex.B << 3 | (decoded->opcode & 7);
}

static bool may_load_address(const ZydisDecodedInstruction *decoded)
{
    return decoded->mnemonic == ZYDIS_MNEMONIC_MOV && (decoded->opcode & 0xf8) == 0xb8;
}

static void classify(const ZydisDecodedInstruction *decoded, struct instruction *out)
{
    const ZydisDecodedInstructionRaw *raw = &decoded->raw;
    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_CALL:
    case ZYDIS_MNEMONIC_JMP:
        classify_transfer(decoded, out);
        break;
    case ZYDIS_MNEMONIC_RET:
        out->flow = FLOW_RETURN;
        break;
    case ZYDIS_MNEMONIC_INT3:
    case ZYDIS_MNEMONIC_NOP:
        out->role = ROLE_PADDING;
        break;
    case ZYDIS_MNEMONIC_UD1:
    case ZYDIS_MNEMONIC_UD2:
    case ZYDIS_MNEMONIC_HLT:
        out->flow = FLOW_TRAP;
        break;
    case ZYDIS_MNEMONIC_ENDBR64:
        out->role = ROLE_ENTRY_MARK;
        break;
    case ZYDIS_MNEMONIC_PUSH:
        out->role = ROLE_OPENS_FRAME;
        break;
    case ZYDIS_MNEMONIC_POP:
    case ZYDIS_MNEMONIC_LEAVE:
        out->role = ROLE_CLOSES_FRAME;
        break;
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_SUB:
        if (raw->imm[0].size && raw->modrm.mod == MOD_REGISTER && raw->modrm.rm == RSP &&
            raw->rex.W && !raw->rex.B) {
            bool grows = (decoded->mnemonic == ZYDIS_MNEMONIC_SUB) == (raw->imm[0].value.s > 0);
            out->role = grows ? ROLE_OPENS_FRAME : ROLE_CLOSES_FRAME;
        }
        break;
    case ZYDIS_MNEMONIC_LEA:
        if (is_rip_relative(decoded))
            set_address(out, raw->rex.R << 3 | raw->modrm.reg,
                        out->elf_addr + out->length + raw->disp.value);
        break;
    case ZYDIS_MNEMONIC_MOV:
        if (may_load_address(decoded))
            set_value(out, register_in_opcode(decoded), raw->imm[0].value.u);
        break;
    default:
        if (raw->imm[0].is_relative)
            classify_transfer(decoded, out);
    }
}

// The first bytes of most instructions decide all that matters of them, but for a constant at their
// end, and few such beginnings are common. Remembering them spares most calls to Zydis, without
// which hpcfnbounds takes twice as long on code that has no unwind tables (`make bench
// CASES=substitutes`). Any thread may overwrite an entry.
enum ending {
    ENDS_PLAINLY,
    ENDS_IN_SHORT_DISTANCE,
    ENDS_IN_DISTANCE,
    ENDS_IN_PLACE,
    ENDS_IN_VALUE
};

union memo {
    uint64_t word;
    struct {
        uint64_t head : 43; // the bytes, and how many they are
        uint64_t length : 5, flow : 4, role : 4, destination : 4, ending : 4;
    };
};

static _Atomic uint64_t memos[1 << MEMO_BITS];

static uint64_t head_of(const uint8_t *bytes, size_t count)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return (word & ((UINT64_C(1) << count * 8) - 1)) << 3 | count;
}

static _Atomic uint64_t *memo_for(uint64_t head)
{
    return &memos[hash_mix(0, head) >> (64 - MEMO_BITS)];
}

// 0 if there is none.
static inline uint64_t look_up(const uint8_t *bytes, size_t count)
{
    uint64_t head = head_of(bytes, count);
    union memo memo = {atomic_load_explicit(memo_for(head), memory_order_relaxed)};
    return memo.word & -(uint64_t)(memo.head == head);
}

static bool recall(const uint8_t *bytes, struct instruction *out)
{
    union memo memo = {0};
    // At most one fits. To try them all is faster than to guess wrongly which.
#pragma GCC unroll 5
    for (size_t count = 1; count <= MAX_HEAD; count++)
        memo.word |= look_up(bytes, count);
    if (!memo.word)
        return false;
    out->length = memo.length;
    out->flow = memo.flow;
    out->role = memo.role;
    if (memo.ending == ENDS_PLAINLY)
        return true;
    if (memo.ending == ENDS_IN_SHORT_DISTANCE) {
        set_distance(out, (int8_t)bytes[memo.length - 1], false);
        return true;
    }
    int32_t constant;
    memcpy(&constant, bytes + memo.length - sizeof constant, sizeof constant);
    if (memo.ending == ENDS_IN_DISTANCE) {
        set_distance(out, constant, true);
    } else if (memo.ending == ENDS_IN_PLACE) {
        out->destination = memo.destination;
        out->target = out->elf_addr + out->length + constant;
    } else {
        set_value(out, memo.destination, constant);
    }
    return true;
}

// False if the constant matters in a way that a memo cannot tell.
static bool note_ending(const ZydisDecodedInstruction *decoded, union memo *memo)
{
    const ZydisDecodedInstructionRaw *raw = &decoded->raw;
    if (raw->imm[0].is_relative) {
        memo->role = memo->role == ROLE_LINKED_JUMP ? ROLE_NONE : memo->role;
        memo->ending = raw->imm[0].size == 8 ? ENDS_IN_SHORT_DISTANCE : ENDS_IN_DISTANCE;
        return raw->imm[0].size != 16;
    }
    if (may_load_address(decoded)) {
        memo->role = ROLE_NONE;
        memo->destination = register_in_opcode(decoded);
        memo->ending = ENDS_IN_VALUE;
        return raw->imm[0].size == 32;
    }
    bool has_target = memo->role == ROLE_ADDRESS || memo->flow == FLOW_INDIRECT_CALL ||
                      memo->flow == FLOW_INDIRECT_JUMP;
    memo->ending = has_target && is_rip_relative(decoded) ? ENDS_IN_PLACE : ENDS_PLAINLY;
    return (!raw->imm[0].size || memo->role == ROLE_NONE ||
            decoded->mnemonic == ZYDIS_MNEMONIC_PUSH) &&
           decoded->encoding != ZYDIS_INSTRUCTION_ENCODING_3DNOW;
}

static void remember(const uint8_t *bytes, const ZydisDecodedInstruction *decoded,
                     const struct instruction *instruction)
{
    const ZydisDecodedInstructionRaw *raw = &decoded->raw;
    size_t count = decoded->length - (raw->disp.size + raw->imm[0].size + raw->imm[1].size) / 8;
    union memo memo = {.length = instruction->length,
                       .flow = instruction->flow,
                       .role = instruction->role,
                       .destination = instruction->destination};
    // Where the head takes in the constant as well, it is as good as none.
    if (!note_ending(decoded, &memo))
        count = decoded->length;
    if (count > MAX_HEAD || (count == decoded->length && memo.ending != ENDS_PLAINLY))
        return;
    memo.head = head_of(bytes, count);
    atomic_store_explicit(memo_for(memo.head), memo.word, memory_order_relaxed);
}

static void decode(const uint8_t *bytes, size_t size,
                   __attribute__((unused)) struct decoder_memory *memory, struct instruction *out)
{
    ZydisDecodedInstruction decoded;
    bool has_room = size >= ZYDIS_MAX_INSTRUCTION_LENGTH;
    if (has_room && recall(bytes, out))
        return;
    if (bytes[0] == 0 && (size == 1 || bytes[1] == 0)) {
        // Some linkers fill with zeros, of which there may be an odd number.
        out->length = size > 2 && bytes[2] == 0 && (out->elf_addr & 1) ? 3 : size > 1 ? 2 : 1;
        out->role = ROLE_PADDING;
    } else if (ZYAN_SUCCESS(
                   ZydisDecoderDecodeInstruction(&quick_decoder, NULL, bytes, size, &decoded))) {
        out->length = decoded.length;
        classify(&decoded, out);
        if (has_room)
            remember(bytes, &decoded, out);
    } else {
        out->length = unknown_length(bytes, size);
    }
}

static uint8_t register_number(ZydisRegister name)
{
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    bool is_general = ZydisRegisterGetClass(whole) == ZYDIS_REGCLASS_GPR64;
    return is_general ? ZydisRegisterGetId(whole) : NO_REGISTER;
}

// `operation` becomes a move from `source`.
static void describe_source(const ZydisDecodedOperand *source, uint64_t next,
                            struct operation *operation)
{
    operation->kind = OPERATION_SUM;
    if (source->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        operation->base = register_number(source->reg.value);
    } else if (source->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        operation->value = source->imm.value.u;
    } else if (source->type == ZYDIS_OPERAND_TYPE_MEMORY) {
        if (source->mem.type != ZYDIS_MEMOP_TYPE_AGEN)
            operation->kind = OPERATION_LOAD;
        operation->base = register_number(source->mem.base);
        operation->index = register_number(source->mem.index);
        operation->shift = source->mem.scale ? __builtin_ctz(source->mem.scale) : 0;
        operation->value =
            source->mem.disp.value + (source->mem.base == ZYDIS_REGISTER_RIP ? next : 0);
        operation->size = source->size / 8;
        operation->is_signed = operation->size == 4; // Even where a later instruction extends it.
    }
}

static struct operation describe(const uint8_t *bytes, const struct instruction *instruction)
{
    struct operation operation = {
        .destination = NO_REGISTER, .base = NO_REGISTER, .index = NO_REGISTER};
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    if (ZYAN_FAILED(
            ZydisDecoderDecodeFull(&full_decoder, bytes, instruction->length, &decoded, operands)))
        return operation;
    if (decoded.operand_count && operands[0].type == ZYDIS_OPERAND_TYPE_REGISTER &&
        (operands[0].actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
        operation.destination = register_number(operands[0].reg.value);
    uint64_t next = instruction->elf_addr + instruction->length;
    switch (decoded.mnemonic) {
    case ZYDIS_MNEMONIC_JMP:
        describe_source(&operands[0], next, &operation);
        break;
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_MOVSXD:
    case ZYDIS_MNEMONIC_CDQE:
    case ZYDIS_MNEMONIC_LEA:
        describe_source(&operands[1], next, &operation);
        break;
    case ZYDIS_MNEMONIC_ADD:
        if (operands[1].type != ZYDIS_OPERAND_TYPE_MEMORY) {
            describe_source(&operands[1], next, &operation);
            operation.index = operation.base;
            operation.base = operation.destination;
        }
        break;
    case ZYDIS_MNEMONIC_CMP:
        operation.kind = OPERATION_COMPARE;
        operation.value =
            operands[1].type == ZYDIS_OPERAND_TYPE_IMMEDIATE ? operands[1].imm.value.u : UINT64_MAX;
        break;
    default:
        break;
    }
    return operation;
}

const struct architecture architecture_x86_64 = {
    .decode = decode,
    .describe = describe,
    .first_argument = RDI,
    .callee_saved = CALLEE_SAVED,
    .meaningless_at_entry = CALLEE_SAVED | 1 << RAX,
    .stack_pointer = 7,
    .entry_cfa_offset = 8,
    .ifunc_relocation = R_X86_64_IRELATIVE,
    .relative_relocation = R_X86_64_RELATIVE,
};
