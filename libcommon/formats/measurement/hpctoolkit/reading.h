// What the parts of the reader of HPCToolkit's measurements share. Their files are big-endian.
#pragma once

#include "libcommon/base/containers/key_table.h"
#include "libcommon/formats/measurement/hpctoolkit/hpctoolkit.h"
#include "libcommon/primitives/cursor.h"

// A stored value counts `factor` times towards a metric of the measurement.
struct contribution {
    uint32_t metric;
    double factor;
};

struct stored_metric_use {
    bool is_real; // or else a whole number
    uint32_t count;
    struct contribution *contributions;
};

struct hpctoolkit_file {
    struct measurement measurement; // first, so that each is the other's address
    struct measured_profile profile;
    GStringChunk *strings;
    GString *damage;
    struct key_table node_ids; // numbers the ids in the order of the file
    uint32_t *node_of_id;      // by that number
    struct stored_metric_use *uses;
    uint32_t use_count;
    const char *trace_path;
    uint32_t trace_record_size, trace_disorder;
};

// A length and that many bytes; "" on an overrun.
const char *hpctoolkit_take_string(struct hpctoolkit_file *file, struct cursor *in);
PRINTF_LIKE(2) void hpctoolkit_note_damage(struct hpctoolkit_file *file, const char *format, ...);

// The index of the node with a stored id, or NO_KEY.
static inline uint32_t hpctoolkit_node(const struct hpctoolkit_file *file, uint32_t id)
{
    uint32_t number = key_table_find(&file->node_ids, (struct key){.value = id});
    return number == NO_KEY ? NO_KEY : file->node_of_id[number];
}

// Each reads one section, as far as it can.
void hpctoolkit_read_modules(struct hpctoolkit_file *file, struct cursor *in, GHashTable *by_id);
void hpctoolkit_read_tree(struct hpctoolkit_file *file, struct cursor *in, GHashTable *modules);
void hpctoolkit_read_metrics(struct hpctoolkit_file *file, struct cursor *in);
void hpctoolkit_read_values(struct hpctoolkit_file *file, struct cursor *in);

// Looks for the trace beside the profile, and notes its length.
void hpctoolkit_find_trace(struct hpctoolkit_file *file);
