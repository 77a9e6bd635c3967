#include "libcommon/analysis/viewer/packing.h"

#include "libcommon/base/cli/memory.h"

#include <zlib.h>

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

GBytes *pack_deflate(GBytes *bytes, enum pack_effort effort)
{
    size_t size;
    const void *plain = g_bytes_get_data(bytes, &size);
    uLongf packed_size = compressBound(size);
    void *packed = g_malloc(packed_size);
    if (compress2(packed, &packed_size, plain, size, effort) != Z_OK)
        memory_exhausted("zlib");
    return g_bytes_new_take(g_realloc(packed, packed_size), packed_size);
}
