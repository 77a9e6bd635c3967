#include "libcommon/binary/code/effect.h"

#include <Zydis/Zydis.h>
#include <glib.h>
#include <stdatomic.h>
#include <string.h>

enum { RSP = 4, RBP = 5, XMM_BITS = 128 };
static const uint64_t CALLER_SAVED = UINT64_C(0xffffffff00000fc7);

// What a mnemonic says. Zydis has categories, but they go by the extension and not by the work.
enum trait {
    TRAIT_ARITHMETIC = 3, // an enum arithmetic
    TRAIT_KNOWN = 1 << 2,
    TRAIT_DIVIDES = 1 << 3,
    TRAIT_ROOT = 1 << 4,
    TRAIT_ACCUMULATES = 1 << 5, // through any source
    TRAIT_ADDS_TO_FIRST = 1 << 6,
    TRAIT_ADDS_TO_SECOND = 1 << 7,
    TRAIT_ADDS_TO_THIRD = 1 << 8,
    TRAIT_MOVES = 1 << 9,
    TRAIT_MERGES = 1 << 10, // it keeps the upper elements of a register, which scalar code ignores
    TRAIT_CLEARS = 1 << 11, // given one register twice
};

#define STARTS(name, ...) starts_with_any(name, (const char *const[]){__VA_ARGS__, NULL})
static bool starts_with_any(const char *name, const char *const *prefixes)
{
    while (*prefixes && !g_str_has_prefix(name, *prefixes))
        prefixes++;
    return *prefixes;
}

static unsigned float_traits(const char *name, bool is_packed)
{
    unsigned traits = is_packed ? ARITHMETIC_VECTOR : ARITHMETIC_SCALAR;
    if (STARTS(name, "fmadd", "fmsub", "fnmadd", "fnmsub"))
        return traits | (strstr(name, "231")   ? TRAIT_ADDS_TO_FIRST
                         : strstr(name, "132") ? TRAIT_ADDS_TO_SECOND
                                               : TRAIT_ADDS_TO_THIRD);
    if (STARTS(name, "add", "min", "max"))
        return traits | TRAIT_ACCUMULATES;
    if (STARTS(name, "sub"))
        return traits | TRAIT_ADDS_TO_FIRST;
    if (STARTS(name, "div"))
        return traits | TRAIT_DIVIDES;
    if (STARTS(name, "sqrt"))
        return traits | TRAIT_ROOT | TRAIT_MERGES;
    if (STARTS(name, "rcp", "rsqrt", "round", "rndscale"))
        return traits | TRAIT_MERGES;
    // Scalar code negates and selects with packed logic, so that is not counted.
    return STARTS(name, "mul", "cmp", "comi", "ucomi", "hadd", "hsub", "dp", "scalef") ? traits : 0;
}

static unsigned traits_by_name(const char *name)
{
    name += *name == 'v';
    const char *type = name + MAX(strlen(name), 2) - 2;
    if (STARTS(name, "mov", "broadcast", "pbroadcast"))
        return TRAIT_MOVES | (STARTS(name, "movsd", "movss") ? TRAIT_MERGES : 0);
    if (STARTS(name, "cvtsi", "cvtusi", "cvtss2sd", "cvtsd2ss"))
        return TRAIT_MERGES;
    if (STARTS(name, "xor", "pxor"))
        return TRAIT_CLEARS;
    if (strchr("ps", type[0]) && strchr("sdh", type[1]) && *name != 'p')
        return float_traits(name, type[0] == 'p');
    if (STARTS(name, "padd", "psub", "pmul", "pmadd", "pmin", "pmax", "pavg", "psad", "pabs",
               "pcmp", "psll", "psrl", "psra", "prol", "pror", "pdp", "popcnt", "pclmul", "aes"))
        return ARITHMETIC_VECTOR_INTEGER;
    if (STARTS(name, "fadd", "fsub", "fmul", "fdiv", "fsqrt"))
        return ARITHMETIC_SCALAR | (name[1] == 'd' ? TRAIT_DIVIDES : 0) |
               (name[2] == 'q' ? TRAIT_ROOT : 0);
    return STARTS(name, "div", "idiv") ? TRAIT_DIVIDES : 0;
}

static unsigned traits_of(ZydisMnemonic mnemonic)
{
    static _Atomic uint16_t known[ZYDIS_MNEMONIC_MAX_VALUE + 1];
    unsigned traits = atomic_load_explicit(&known[mnemonic], memory_order_relaxed);
    if (!traits) {
        traits = traits_by_name(ZydisMnemonicGetString(mnemonic)) | TRAIT_KNOWN;
        atomic_store_explicit(&known[mnemonic], traits, memory_order_relaxed);
    }
    return traits;
}

static uint8_t operand_of(ZydisRegister name)
{
    if (name >= ZYDIS_REGISTER_XMM0 && name <= ZYDIS_REGISTER_ZMM31)
        return FIRST_VECTOR + (name - ZYDIS_REGISTER_XMM0) % (REGISTER_COUNT - FIRST_VECTOR);
    if (name >= ZYDIS_REGISTER_AX && name <= ZYDIS_REGISTER_R15)
        return (name - ZYDIS_REGISTER_AX) % 16;
    if (name >= ZYDIS_REGISTER_AL && name <= ZYDIS_REGISTER_R15B)
        return name - (name >= ZYDIS_REGISTER_AH ? ZYDIS_REGISTER_AH : ZYDIS_REGISTER_AL);
    return NO_REGISTER;
}

static void take_memory(const ZydisDecodedOperand *operand, uint64_t next, struct effect *effect)
{
    effect->memory = (struct memory_operand){
        .displacement = (int64_t)((uint64_t)operand->mem.disp.value +
                                  (operand->mem.base == ZYDIS_REGISTER_RIP ? next : 0)),
        .base = operand_of(operand->mem.base),
        .index = operand_of(operand->mem.index),
        .scale = operand->mem.scale,
        .size = MIN(operand->size / 8, UINT8_MAX),
        .is_read = operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ,
        .is_written = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE};
    effect->gathers = operand->mem.type == ZYDIS_MEMOP_TYPE_VSIB;
}

// Returns the width of the widest vector register.
static unsigned take_operands(const ZydisDecodedInstruction *decoded,
                              const ZydisDecodedOperand *operands, uint64_t next,
                              struct effect *effect)
{
    unsigned widest = 0;
    for (const ZydisDecodedOperand *at = operands; at < operands + decoded->operand_count; at++) {
        uint8_t operand = NO_REGISTER;
        if (at->type == ZYDIS_OPERAND_TYPE_REGISTER) {
            operand = operand_of(at->reg.value);
            if (operand_is_vector(operand))
                widest = MAX(widest, (unsigned)XMM_BITS
                                         << (at->reg.value - ZYDIS_REGISTER_XMM0) / FIRST_VECTOR);
        } else if (at->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
            operand = OPERAND_CONSTANT;
            effect->constant = at->imm.value.s;
        } else if (at->visibility != ZYDIS_OPERAND_VISIBILITY_HIDDEN) {
            operand = OPERAND_MEMORY;
            take_memory(at, next, effect);
        }
        if (operand == NO_REGISTER)
            continue;
        if ((at->actions & ZYDIS_OPERAND_ACTION_MASK_READ) && effect->source_count < MAX_SOURCES)
            effect->sources[effect->source_count++] = operand;
        if (!(at->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) || operand == RSP)
            continue;
        if (effect->destination == NO_REGISTER)
            effect->destination = operand;
        else if (operand < REGISTER_COUNT)
            effect->clobbers |= UINT64_C(1) << operand;
    }
    return widest;
}

static enum rule with_constant(struct effect *effect, enum rule rule, int64_t constant)
{
    effect->constant = constant;
    effect->sources[1] = OPERAND_CONSTANT;
    effect->source_count = 2;
    return rule;
}

static enum rule rule_of(const ZydisDecodedInstruction *decoded, struct effect *effect)
{
    bool has_constant = effect->source_count == 2 && effect->sources[1] == OPERAND_CONSTANT;
    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_CDQE:
        return RULE_SUM;
    case ZYDIS_MNEMONIC_OR: // Clang adds in this way to what it knows to be a multiple.
        return has_constant ? RULE_SUM : RULE_FUNCTION;
    case ZYDIS_MNEMONIC_SUB:
        return RULE_DIFFERENCE;
    case ZYDIS_MNEMONIC_INC:
        return with_constant(effect, RULE_SUM, 1);
    case ZYDIS_MNEMONIC_DEC:
        return with_constant(effect, RULE_SUM, -1);
    case ZYDIS_MNEMONIC_IMUL:
        return RULE_PRODUCT;
    case ZYDIS_MNEMONIC_SHL:
        return has_constant ? with_constant(effect, RULE_PRODUCT,
                                            (int64_t)(UINT64_C(1) << (effect->constant & 63)))
                            : RULE_FUNCTION;
    case ZYDIS_MNEMONIC_NEG:
    case ZYDIS_MNEMONIC_NOT:
        return RULE_NEGATION;
    case ZYDIS_MNEMONIC_CMP:
        return RULE_COMPARISON;
    case ZYDIS_MNEMONIC_LEA:
        return RULE_ADDRESS;
    case ZYDIS_MNEMONIC_POP:
        return RULE_UNKNOWN;
    default:
        return decoded->cpu_flags && decoded->cpu_flags->tested ? RULE_UNKNOWN : RULE_FUNCTION;
    }
}

static void apply_traits(unsigned traits, unsigned widest, struct effect *effect)
{
    effect->arithmetic = traits & TRAIT_ARITHMETIC;
    effect->divides = traits & TRAIT_DIVIDES;
    effect->takes_root = traits & TRAIT_ROOT;
    bool is_whole = effect_accesses_memory(effect) && effect->memory.size * 8 >= XMM_BITS;
    if (effect->arithmetic >= ARITHMETIC_VECTOR || ((traits & TRAIT_MOVES) && is_whole))
        effect->vector_bits = widest;
    if (effect->arithmetic >= ARITHMETIC_VECTOR && !widest)
        effect->arithmetic = ARITHMETIC_NONE;
    if ((traits & TRAIT_MERGES) && effect->source_count > 1 &&
        effect->sources[1] != OPERAND_CONSTANT) {
        effect->sources[0] = effect->sources[1];
        effect->source_count = 1;
    }
    if ((traits & TRAIT_CLEARS) && effect->source_count == 2 &&
        effect->sources[0] == effect->sources[1])
        effect->source_count = 0;
    if (((traits & TRAIT_MOVES) && effect->source_count == 1) ||
        ((traits & TRAIT_CLEARS) && effect->source_count == 0))
        effect->rule = RULE_SUM;
    effect->accumulators =
        traits & (TRAIT_ACCUMULATES | TRAIT_MOVES) ? UINT8_MAX : traits / TRAIT_ADDS_TO_FIRST & 7;
}

static bool decode(const uint8_t *bytes, const struct instruction *instruction,
                   ZydisDecodedInstruction *decoded, ZydisDecodedOperand *operands)
{
    ZydisDecoder decoder;
    ZydisDecoderContext context;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, &context, bytes,
                                                      instruction->length, decoded)) &&
           ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&decoder, &context, decoded, operands,
                                                   decoded->operand_count));
}

static void explain(const uint8_t *bytes, const struct instruction *instruction,
                    struct effect *effect)
{
    *effect = effect_none();
    if (instruction->flow == FLOW_CALL || instruction->flow == FLOW_INDIRECT_CALL)
        effect->clobbers = CALLER_SAVED;
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    if (instruction->flow != FLOW_NEXT || instruction->role == ROLE_PADDING ||
        !decode(bytes, instruction, &decoded, operands) ||
        decoded.meta.category == ZYDIS_CATEGORY_PREFETCH)
        return;
    unsigned widest =
        take_operands(&decoded, operands, instruction->elf_addr + decoded.length, effect);
    effect->rule = rule_of(&decoded, effect);
    effect->is_baseline = decoded.encoding == ZYDIS_INSTRUCTION_ENCODING_LEGACY;
    apply_traits(traits_of(decoded.mnemonic), widest, effect);
}

static void format(const uint8_t *bytes, const struct instruction *instruction, char *text,
                   size_t size)
{
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    ZydisFormatterSetProperty(&formatter, ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYAN_FALSE);
    static const ZydisFormatterProperty paddings[] = {ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
                                                      ZYDIS_FORMATTER_PROP_DISP_PADDING,
                                                      ZYDIS_FORMATTER_PROP_IMM_PADDING};
    for (size_t i = 0; i < G_N_ELEMENTS(paddings); i++)
        ZydisFormatterSetProperty(&formatter, paddings[i], ZYDIS_PADDING_DISABLED);
    if (!decode(bytes, instruction, &decoded, operands) ||
        ZYAN_FAILED(ZydisFormatterFormatInstruction(&formatter, &decoded, operands,
                                                    decoded.operand_count_visible, text, size,
                                                    instruction->elf_addr, NULL)))
        g_strlcpy(text, "(unknown)", size);
}

const struct semantics semantics_x86_64 = {
    .architecture = &architecture_x86_64,
    .explain = explain,
    .format = format,
    .knows_addresses = true,
    .stack_pointer = RSP,
    .frame_pointer = RBP,
};
