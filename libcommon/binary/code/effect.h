// What an instruction computes, as far as it takes to say why a loop is slow.
#pragma once

#include "libcommon/binary/code/architecture.h"

#include <elf.h>

enum arithmetic {
    ARITHMETIC_NONE, // which takes in that of general registers
    ARITHMETIC_SCALAR,
    ARITHMETIC_VECTOR,
    ARITHMETIC_VECTOR_INTEGER,
};

// How the destination follows from the sources.
enum rule {
    RULE_FUNCTION, // in some way, but from them alone
    RULE_UNKNOWN,  // from something else too, such as the flags
    RULE_SUM,
    RULE_DIFFERENCE,
    RULE_PRODUCT,
    RULE_NEGATION,
    RULE_COMPARISON, // which has no destination
    RULE_ADDRESS,    // of the memory operand, which is not accessed
};

// An operand is a general register by its number, a vector register, or one of the last two.
enum { FIRST_VECTOR = 32, REGISTER_COUNT = 64, OPERAND_MEMORY, OPERAND_CONSTANT };
enum { MAX_SOURCES = 4 };
enum { SCALABLE_BITS = UINT16_MAX }; // as wide as the processor makes it, as in SVE

struct memory_operand {
    int64_t displacement;
    uint8_t base, index, scale; // either register may be NO_REGISTER
    uint8_t size;
    bool is_read, is_written;
};

struct effect {
    struct memory_operand memory;
    int64_t constant;
    uint64_t clobbers;    // a bit for each other register that it writes
    uint16_t vector_bits; // of vector arithmetic, or of a vector load or store; else 0
    uint8_t arithmetic, rule;
    uint8_t destination; // or NO_REGISTER
    uint8_t sources[MAX_SOURCES], source_count;
    uint8_t accumulators; // a bit for each source that a reduction can pass through
    bool divides, takes_root, gathers;
    bool is_baseline; // in an encoding that every processor of the architecture has
};

struct semantics {
    const struct architecture *architecture;
    void (*explain)(const uint8_t *bytes, const struct instruction *instruction,
                    struct effect *effect);
    // Writes the instruction in assembly language, or what can be said of it.
    void (*format)(const uint8_t *bytes, const struct instruction *instruction, char *text,
                   size_t size);
    bool knows_addresses; // without this, effects say nothing of general registers
    uint8_t stack_pointer, frame_pointer;
};

extern const struct semantics semantics_x86_64, semantics_aarch64;

static inline const struct semantics *semantics_of(uint16_t elf_machine)
{
    return elf_machine == EM_AARCH64 ? &semantics_aarch64 : &semantics_x86_64;
}

static inline struct effect effect_none(void)
{
    return (struct effect){.memory = {.base = NO_REGISTER, .index = NO_REGISTER},
                           .destination = NO_REGISTER};
}

static inline bool effect_accesses_memory(const struct effect *effect)
{
    return effect->memory.is_read || effect->memory.is_written;
}

static inline bool operand_is_vector(uint8_t operand)
{
    return operand >= FIRST_VECTOR && operand < REGISTER_COUNT;
}
