// Messages between ranks. All ranks run the same program, so records travel as they lie in memory.
#pragma once

#include "libcommon/primitives/cursor.h"

#include <glib.h>

static inline void pack_bytes(GString *message, const void *bytes, size_t size)
{
    g_string_append_len(message, bytes, (gssize)size);
}

static inline void pack_count(GString *message, uint64_t count)
{
    pack_bytes(message, &count, sizeof count);
}

// Read it with cursor_string.
static inline void pack_string(GString *message, const char *text)
{
    pack_bytes(message, text, strlen(text) + 1);
}

static inline struct cursor unpack_start(GBytes *message)
{
    return cursor_over(g_bytes_get_data(message, NULL), g_bytes_get_size(message));
}

static inline void unpack_bytes(struct cursor *message, void *bytes, size_t size)
{
    const uint8_t *held = cursor_take(message, size);
    g_assert(!message->overrun);
    if (size)
        memcpy(bytes, held, size);
}
