// The records of an .eh_frame or .debug_frame section, and the index in .eh_frame_hdr.
// The bytes may be a file's or a loaded module's, and may be damaged: nothing outside them is read.
// Addresses come out in the same terms as `section.address` went in.
// Signal-safe.
#pragma once

#include "libcommon/primitives/cursor.h"

struct eh_section {
    const uint8_t *bytes;
    size_t size;
    uint64_t address;    // of bytes[0]
    bool is_debug_frame; // whose addresses are always ELF addresses
};

// A frame description entry, joined with its common entry. It points into the section.
struct fde {
    uint64_t start, end; // the code that it covers
    uint64_t lsda;       // the table of its landing pads, or 0
    bool is_signal_frame;
    uint8_t pointer_encoding;
    uint64_t code_factor, return_column;
    int64_t data_factor;
    struct cursor common_program, program;
};

// Reads the first entry at or after `*offset`, which starts at 0, and moves past it. Entries that
// are empty or make no sense are skipped. False at the end of the section.
bool eh_frame_next(const struct eh_section *frames, size_t *offset, struct fde *fde);

// Reads a DW_EH_PE value from `in`, whose first byte has `address`. An encoding that needs more
// than that to resolve is an overrun.
uint64_t eh_read_pointer(struct cursor *in, uint64_t address, uint8_t encoding);

struct eh_index {
    uint64_t address;        // of .eh_frame_hdr
    uint64_t frames_address; // of .eh_frame
    const uint8_t *table;    // NULL where the linker made none
    size_t count;
};

bool eh_index_parse(const struct eh_section *header, struct eh_index *index);

// The entry that covers `address`: by the index's table, or without one by reading every entry.
bool eh_frame_find(const struct eh_section *frames, const struct eh_index *index, uint64_t address,
                   struct fde *fde);
