#include "libcommon/base/io/xz.h"

#include "libcommon/base/io/cleanup.h"
#include "libcommon/base/optional.h"

#if HAVE_LZMA
#include <lzma.h>
#endif

enum { MAX_BYTES = 256 << 20, STEP_BYTES = 1 << 20 };

GString *xz_unpack(const uint8_t *bytes, size_t size, struct error *err)
{
#if HAVE_LZMA
    g_autoptr(GString) plain = g_string_new(NULL);
    AUTO(lzma_end) lzma_stream stream = {.next_in = bytes, .avail_in = size};
    lzma_ret status = lzma_stream_decoder(&stream, MAX_BYTES, 0);
    while (status == LZMA_OK && stream.total_out <= MAX_BYTES) {
        g_string_set_size(plain, stream.total_out + STEP_BYTES);
        stream.next_out = (uint8_t *)plain->str + stream.total_out;
        stream.avail_out = STEP_BYTES;
        status = lzma_code(&stream, LZMA_FINISH);
    }
    if (status == LZMA_STREAM_END)
        return g_string_truncate(g_steal_pointer(&plain), stream.total_out);
    if (status == LZMA_OK)
        error_set(err, "the xz stream holds more than %d MB", MAX_BYTES >> 20);
    else
        error_set(err, "the xz stream is damaged");
#else
    (void)bytes, (void)size;
    error_set(err, "unpacking xz" NEEDS_LIBRARY("liblzma"));
#endif
    return NULL;
}
