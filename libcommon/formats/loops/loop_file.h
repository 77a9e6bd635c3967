// What the machine code of sampled loops does, and that code itself. HPCToolkit's formats have no
// place for either, so one such file lies beside each structure file, and one in the database. It
// is a header, the loops, the pieces, the weights, the code's bytes and the texts.
#pragma once

#include "libcommon/base/io/cleanup.h"
#include "libcommon/base/io/mapped_file.h"

#include <glib.h>
#include <stdio.h>

#define LOOP_FILE_MAGIC "hpclloop"
enum { LOOP_FILE_VERSION = 1, MAX_LOOP_FILE_BYTES = 1 << 30 };
enum { MAX_LOOP_BYTES = 1 << 18 }; // of code; a larger loop has no facts

// How far an access moves from one iteration to the next.
enum stride { STRIDE_NONE, STRIDE_UNIT, STRIDE_CONSTANT, STRIDE_RUN_TIME, STRIDE_INDIRECT };
enum { STRIDE_KINDS = STRIDE_INDIRECT + 1 };

enum loop_flag {
    LOOP_IS_FUNCTION = 1 << 0, // no loop, but the sampled blocks of a function outside its loops
    LOOP_IS_TOO_LARGE = 1 << 1,
    LOOP_HAS_INNER = 1 << 2,
    LOOP_HAS_STRIDES = 1 << 3, // they are known, and so are its spills
    LOOP_IS_BASELINE = 1 << 4, // its vectors are of the kind that every processor has
    // Swapping it with a loop around it would turn its jumps through memory into steps.
    LOOP_IS_MISNESTED = 1 << 5,
    LOOP_HAS_ROWS = 1 << 6, // the loop around it moves its stores, and does not read them next
    LOOP_REDUCES = 1 << 7,
    LOOP_RECURS = 1 << 8,    // in any other way, an iteration needs an earlier one's result
    LOOP_MAY_ALIAS = 1 << 9, // its code shows that the compiler could not tell its arrays apart
    LOOP_FLAGS_FORBID_VECTORS = 1 << 10,
    LOOP_IS_UNOPTIMISED = 1 << 11,
    LOOP_CHECKS_BOUNDS = 1 << 12,
    LOOP_IS_SANITIZED = 1 << 13,
    LOOP_IS_FORTRAN = 1 << 14,
    LOOP_LOADS_INTEGERS = 1 << 15, // without strides, the sign of an indirect access
    LOOP_READS_ARRAYS = 1 << 16,
    LOOP_USES_X87 = 1 << 17, // as for long double, which has no vectors
};

// Numbers of instructions in the loop itself, without its inner loops.
struct loop_facts {
    uint32_t flags;
    uint32_t instructions, branches, calls;
    uint32_t scalar, vector, vector_integer; // arithmetic; the first two are of floating point
    uint32_t vector_moves;                   // to and from memory other than the stack
    uint32_t vector_bits;                    // the widest; see SCALABLE_BITS
    uint32_t divisions, square_roots, gathers, spills;
    uint32_t strides[STRIDE_KINDS];
    uint32_t stride_bytes; // the longest constant one
    uint32_t swap_levels;  // of a misnested loop: how many levels out its partner is
};

// A text is an offset among the texts, and 0 is the empty one.
struct stored_loop {
    // The address in the structure's loop or function. Several cycles may share one.
    uint64_t elf_addr;
    uint32_t module; // beside a structure file its identity, and in a database its path
    uint32_t callee; // a function that it calls
    uint32_t first_piece, piece_count;
    uint32_t machine; // as in an ELF header
    uint32_t unused;
    struct loop_facts facts;
};

// Instructions of one line, of which only the last may be a call or have a stride.
struct code_piece {
    uint64_t elf_addr;
    uint32_t first_byte, size;
    uint32_t file, line; // only in a database
    uint32_t callee;
    uint32_t stride; // 0, or one more than an enum stride
};

// What all threads spent at one address. Only a database has these, ascending by the first three.
struct instruction_weight {
    uint32_t loop, metric;
    uint64_t elf_addr;
    uint64_t weight; // in proportion to the others of its metric
};

struct loop_file_header {
    char magic[8];
    uint32_t version, loop_count, piece_count, weight_count, byte_count, text_size;
};

// Every index and text in it is in range.
struct loop_file {
    const struct stored_loop *loops; // ascending by module, then by address
    const struct code_piece *pieces; // those of a loop ascend
    const struct instruction_weight *weights;
    const uint8_t *bytes;
    const char *texts;
    uint32_t loop_count, weight_count;
    struct mapped_file map;
};

// Empty if there is no such file.
struct loop_file *loop_file_open(const char *path, struct error *err);
// `bytes` must be aligned to 8, and outlive the result.
struct loop_file *loop_file_parse(const void *bytes, size_t size, struct error *err);
void loop_file_close(struct loop_file *file);
DEFINE_OWNER(loop_file, loop_file_close)

// Gathers the contents of a file. Its user adds the loops in their order.
struct loop_writer {
    GArray *loops, *pieces, *weights;
    GByteArray *bytes;
    GString *texts;
    GHashTable *text_offsets;
};

struct loop_writer *loop_writer_new(void);
void loop_writer_free(struct loop_writer *writer);
DEFINE_OWNER(loop_writer, loop_writer_free)

// NULL is the empty text.
uint32_t loop_writer_text(struct loop_writer *writer, const char *text);
// Each fills in where the parts lie. A piece belongs to the last loop.
void loop_writer_add_loop(struct loop_writer *writer, struct stored_loop loop);
void loop_writer_add_piece(struct loop_writer *writer, struct code_piece piece,
                           const uint8_t *bytes);
// Errors are left in the stream.
void loop_writer_write(const struct loop_writer *writer, FILE *stream);
