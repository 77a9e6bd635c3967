#include "libcommon/analysis/viewer/packing.h"

#include <libdeflate.h>

enum { SIGNIFICANT_DIGITS = 12 };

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

struct libdeflate_compressor *pack_compressor_new(enum pack_effort effort)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(effort);
    if (!compressor)
        g_error("out of memory");
    return compressor;
}

GBytes *pack_deflate(GBytes *bytes, enum pack_effort effort)
{
    struct libdeflate_compressor *compressor = pack_compressor_new(effort);
    size_t size;
    const void *plain = g_bytes_get_data(bytes, &size);
    size_t room = libdeflate_zlib_compress_bound(compressor, size);
    void *packed = g_malloc(room);
    size = libdeflate_zlib_compress(compressor, plain, size, packed, room);
    libdeflate_free_compressor(compressor);
    return g_bytes_new_take(g_realloc(packed, size), size);
}
