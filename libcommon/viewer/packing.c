#include "libcommon/viewer/packing.h"

#include <stdint.h>

#define ZLIB_CONST
#include <zlib.h>

enum { SIGNIFICANT_DIGITS = 12, ZLIB_MEMORY_LEVEL = 8 };

static int append(const char *text, size_t size, void *bytes)
{
    g_string_append_len(bytes, text, (gssize)size);
    return 0;
}

GBytes *pack_json(json_t *value)
{
    GString *text = g_string_new(NULL);
    json_dump_callback(value, append, text,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    json_decref(value);
    return g_string_free_to_bytes(text);
}

GBytes *pack_deflate(GBytes *bytes, enum pack_effort effort)
{
    z_stream stream = {.next_in = g_bytes_get_data(bytes, NULL),
                       .avail_in = g_bytes_get_size(bytes)};
    if (deflateInit2(&stream, effort == PACK_SMALL ? Z_DEFAULT_COMPRESSION : Z_BEST_SPEED,
                     Z_DEFLATED, MAX_WBITS, ZLIB_MEMORY_LEVEL,
                     effort == PACK_RUNS ? Z_RLE : Z_DEFAULT_STRATEGY) != Z_OK)
        g_error("out of memory");
    stream.avail_out = deflateBound(&stream, stream.avail_in);
    uint8_t *packed = stream.next_out = g_malloc(stream.avail_out);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return g_bytes_new_take(packed, stream.total_out);
}
