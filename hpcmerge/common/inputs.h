// The measurement files to merge, and each rank's share of them.
#pragma once

#include "libcommon/base/io/cleanup.h"
#include "libcommon/base/io/permissions.h"
#include "libcommon/messages/error.h"

#include <glib.h>
#include <stdint.h>

struct input_file {
    const char *path; // absolute
    uint32_t folder;  // its index in `folders`
    uint64_t size;    // with its trace
};

// In the same order however the operands were ordered or spelled.
struct inputs {
    GPtrArray *operands, *folders; // absolute; on rank 0 only
    uint32_t *folder_of_operand;   // likewise
    GArray *files;                 // of struct input_file: all on rank 0, elsewhere its share
    uint32_t first_file;           // the number of files[0] among all ranks' files
    uint32_t share;                // how many files, from the first, this rank reads
    int64_t last_change_ns;        // of any file; on rank 0 only
    struct audience audience;      // of all files; on rank 0 only
    GStringChunk *strings;
};

// For rank 0. Takes a file once however often it is named, and fails if there is none.
struct inputs *inputs_list(const GPtrArray *operands, struct error *err);
void inputs_free(struct inputs *inputs);
DEFINE_OWNER(inputs, inputs_free)

// Collective: gives each rank about as many bytes. On the other ranks, `*inputs` starts as NULL.
void inputs_share_out(struct inputs **inputs);

static inline const struct input_file *inputs_file(const struct inputs *inputs, uint32_t index)
{
    return &g_array_index(inputs->files, struct input_file, index);
}
