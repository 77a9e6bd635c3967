// The tags and big-endian integers of the hpcserver protocol, on streams.
#pragma once

#include <glib.h>
#include <stdint.h>
#include <stdio.h>

#define WIRE_TAG(a, b, c, d) ((a) << 24 | (b) << 16 | (c) << 8 | (d))
enum wire_tag {
    TAG_OPEN = WIRE_TAG('O', 'P', 'E', 'N'),
    TAG_NODB = WIRE_TAG('N', 'O', 'D', 'B'),
    TAG_DBOK = WIRE_TAG('D', 'B', 'O', 'K'),
    TAG_EXML = WIRE_TAG('E', 'X', 'M', 'L'),
    TAG_INFO = WIRE_TAG('I', 'N', 'F', 'O'),
    TAG_DATA = WIRE_TAG('D', 'A', 'T', 'A'),
    TAG_HERE = WIRE_TAG('H', 'E', 'R', 'E'),
    TAG_FLTR = WIRE_TAG('F', 'L', 'T', 'R'),
    TAG_DONE = WIRE_TAG('D', 'O', 'N', 'E'),
};

// The low `size` bytes of `value`.
static inline void wire_put(FILE *out, uint64_t value, size_t size)
{
    uint64_t bytes = GUINT64_TO_BE(value << (64 - 8 * size));
    fwrite(&bytes, size, 1, out);
}

static inline void wire_put_experiment(FILE *out, GBytes *experiment)
{
    size_t size;
    const void *bytes = g_bytes_get_data(experiment, &size);
    wire_put(out, TAG_EXML, 4);
    wire_put(out, size, 4);
    fwrite(bytes, 1, size, out);
}
