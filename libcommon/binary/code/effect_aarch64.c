// Arithmetic and the flow of values through floating-point registers, for NEON and SVE.
#include "libcommon/binary/code/effect.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

enum { WORD = 4, SP = 31, FRAME_POINTER = 29, NEON_BITS = 128 };
static const uint64_t CALLER_SAVED = UINT64_C(0xffff00ff00000000);

// The register fields that are read, and what else there is to know.
enum {
    READS_N = 1 << 0,
    READS_M = 1 << 1,
    READS_A = 1 << 2,
    SUMS = 1 << 3, // a reduction can pass through its last source, or through either of two
    DIVIDES = 1 << 4,
    ROOT = 1 << 5,
    GATHERS = 1 << 6,
    LOADS = 1 << 7,
    STORES = 1 << 8,
    WRITES = 1 << 9, // a floating-point register, in the low five bits
    NEON = 1 << 10,  // bit 30 gives its width
    WHOLE = 1 << 11, // of 128 bits
    SVE = 1 << 12,
    UNARY = WRITES | READS_N,
    BINARY = UNARY | READS_M,
};

// The first row that fits counts.
static const struct pattern {
    uint32_t mask, value;
    uint16_t traits;
    uint8_t arithmetic;
} patterns[] = {
    {0xff20fc00, 0x1e201800, BINARY | DIVIDES, ARITHMETIC_SCALAR},        // fdiv
    {0xff207c00, 0x1e200800, BINARY, ARITHMETIC_SCALAR},                  // fmul, fnmul
    {0xff200c00, 0x1e200800, BINARY | SUMS, ARITHMETIC_SCALAR},           // fadd, fsub, fmax, fmin
    {0xff000000, 0x1f000000, BINARY | READS_A | SUMS, ARITHMETIC_SCALAR}, // fmadd and its kin
    {0xff3ffc00, 0x1e21c000, UNARY | ROOT, ARITHMETIC_SCALAR},            // fsqrt
    {0xff3ffc00, 0x1e204000, UNARY | SUMS, ARITHMETIC_NONE},              // fmov
    {0xff207c00, 0x1e204000, UNARY, ARITHMETIC_NONE},                     // fabs, fneg, fcvt
    {0xff20fc00, 0x1e202000, 0, ARITHMETIC_SCALAR},                       // fcmp
    {0xff200c00, 0x1e200c00, BINARY, ARITHMETIC_NONE},                    // fcsel
    {0x7f3efc00, 0x1e220000, WRITES, ARITHMETIC_NONE},                    // scvtf, ucvtf
    {0x7fe0f800, 0x1ac00800, DIVIDES, ARITHMETIC_NONE},                   // udiv, sdiv
    {0xbfa0fc00, 0x2e20fc00, NEON | DIVIDES, ARITHMETIC_VECTOR},          // fdiv
    {0xbfbffc00, 0x2ea1f800, NEON | ROOT, ARITHMETIC_VECTOR},             // fsqrt
    {0x9f20c400, 0x0e20c400, NEON, ARITHMETIC_VECTOR},                    // three floating operands
    {0x9f803400, 0x0f801000, NEON, ARITHMETIC_VECTOR},          // fmla, fmls, fmul by element
    {0x9f20c400, 0x2e00c400, NEON, ARITHMETIC_VECTOR},          // fcmla, fcadd
    {0xbfe0fc00, 0x0ea01c00, UNARY | SUMS, ARITHMETIC_NONE},    // mov
    {0x9f20fc00, 0x0e201c00, BINARY, ARITHMETIC_NONE},          // logic
    {0x9f200400, 0x0e200400, NEON, ARITHMETIC_VECTOR_INTEGER},  // three integer operands
    {0x9f200c00, 0x0e200000, NEON, ARITHMETIC_VECTOR_INTEGER},  // widening ones
    {0x9ff80400, 0x0f000400, WRITES, ARITHMETIC_NONE},          // movi
    {0x9f800400, 0x0f000400, NEON, ARITHMETIC_VECTOR_INTEGER},  // shifts
    {0xff3ee000, 0x650c8000, SVE | DIVIDES, ARITHMETIC_VECTOR}, // fdiv, fdivr
    {0xff3fe000, 0x650da000, SVE | ROOT, ARITHMETIC_VECTOR},    // fsqrt
    {0xfe000000, 0x64000000, SVE, ARITHMETIC_VECTOR},
    {0xff200000, 0x04000000, SVE, ARITHMETIC_VECTOR_INTEGER}, // predicated
    {0xff20e000, 0x04200000, SVE, ARITHMETIC_VECTOR_INTEGER}, // add, sub
    {0xfe000000, 0x44000000, SVE, ARITHMETIC_VECTOR_INTEGER}, // multiply-add
    {0xff38c000, 0x2520c000, SVE, ARITHMETIC_VECTOR_INTEGER}, // with a constant
    {0xfe000000, 0xa4000000, SVE | LOADS, ARITHMETIC_NONE},
    {0xbe008000, 0x84000000, SVE | LOADS | GATHERS, ARITHMETIC_NONE},
    {0xfe000000, 0xc4000000, SVE | LOADS | GATHERS, ARITHMETIC_NONE},
    {0xfe000000, 0xe4000000, SVE | STORES, ARITHMETIC_NONE},
    {0xbf400000, 0x0c400000, NEON | LOADS, ARITHMETIC_NONE}, // ld1 to ld4
    {0xbf400000, 0x0c000000, NEON | STORES, ARITHMETIC_NONE},
    {0xfec00000, 0x3cc00000, WHOLE | LOADS | WRITES, ARITHMETIC_NONE}, // ldr q
    {0xfec00000, 0x3c800000, WHOLE | STORES, ARITHMETIC_NONE},
    {0xfe400000, 0xac400000, WHOLE | LOADS | WRITES, ARITHMETIC_NONE}, // ldp q
    {0xfe400000, 0xac000000, WHOLE | STORES, ARITHMETIC_NONE},
    {0x2e400000, 0x2c400000, LOADS | WRITES, ARITHMETIC_NONE}, // ldr and ldp of scalars
    {0x2e400000, 0x2c000000, STORES, ARITHMETIC_NONE},
    {0x0e400000, 0x08400000, LOADS, ARITHMETIC_NONE}, // of general registers
    {0x3e800000, 0x38800000, LOADS, ARITHMETIC_NONE}, // with a sign
    {0, 0, 0, ARITHMETIC_NONE},
};

static const struct pattern *pattern_of(const uint8_t *bytes, const struct instruction *instruction,
                                        uint32_t *word)
{
    *word = 0;
    memcpy(word, bytes, MIN(instruction->length, WORD));
    const struct pattern *row = patterns;
    while ((*word & row->mask) != row->value)
        row++;
    return row;
}

static uint8_t register_at(uint32_t word, unsigned low)
{
    return FIRST_VECTOR + (word >> low & 31);
}

static void explain(const uint8_t *bytes, const struct instruction *instruction,
                    struct effect *effect)
{
    uint32_t word;
    const struct pattern *row = pattern_of(bytes, instruction, &word);
    unsigned traits = row->traits;
    *effect = effect_none();
    effect->arithmetic = row->arithmetic;
    effect->divides = traits & DIVIDES;
    effect->takes_root = traits & ROOT;
    effect->gathers = traits & GATHERS;
    effect->is_baseline = !(traits & SVE);
    effect->vector_bits = traits & SVE     ? SCALABLE_BITS
                          : traits & WHOLE ? NEON_BITS
                          : traits & NEON  ? NEON_BITS / 2 << (word >> 30 & 1)
                                           : 0;
    effect->memory.is_read = traits & LOADS;
    effect->memory.is_written = traits & STORES;
    if (traits & WRITES)
        effect->destination = register_at(word, 0);
    if ((traits & WRITES) && (traits & LOADS) && !(word >> 28 & 1))
        effect->clobbers = UINT64_C(1) << register_at(word, 10); // The second of a pair.
    if (instruction->flow == FLOW_CALL || instruction->flow == FLOW_INDIRECT_CALL)
        effect->clobbers = CALLER_SAVED;
    if (traits & STORES) {
        effect->destination = OPERAND_MEMORY;
        effect->sources[effect->source_count++] = register_at(word, 0);
    }
    static const uint8_t fields[] = {5, 16, 10};
    for (unsigned i = 0; i < G_N_ELEMENTS(fields); i++)
        if (traits & READS_N << i)
            effect->sources[effect->source_count++] = register_at(word, fields[i]);
    effect->accumulators = !(traits & SUMS) ? 0 : traits & READS_A ? 4 : 3;
}

static void format(const uint8_t *bytes, const struct instruction *instruction, char *text,
                   size_t size)
{
    static const char *const flows[FLOW_TRAP + 1] = {
        [FLOW_CALL] = "call", [FLOW_INDIRECT_CALL] = "call", [FLOW_BRANCH] = "branch",
        [FLOW_JUMP] = "jump", [FLOW_INDIRECT_JUMP] = "jump", [FLOW_RETURN] = "return"};
    uint32_t word;
    const struct pattern *row = pattern_of(bytes, instruction, &word);
    unsigned traits = row->traits;
    const char *work = traits & DIVIDES   ? "division"
                       : traits & ROOT    ? "square root"
                       : traits & GATHERS ? "gather"
                       : traits & LOADS   ? "load"
                       : traits & STORES  ? "store"
                       : row->arithmetic  ? "arithmetic"
                                          : flows[instruction->flow];
    const char *unit = traits & SVE ? "SVE " : traits & (NEON | WHOLE) ? "NEON " : "";
    snprintf(text, size, ".inst 0x%08x%s%s%s", word, work ? "  // " : "", unit, work ?: "");
}

const struct semantics semantics_aarch64 = {
    .architecture = &architecture_aarch64,
    .explain = explain,
    .format = format,
    .stack_pointer = SP,
    .frame_pointer = FRAME_POINTER,
};
