// Messages between ranks. All ranks run the same program, so records travel as they lie in memory.
#pragma once

#include "libcommon/primitives/cursor.h"

#include <glib.h>

static inline void parcel_put(GString *parcel, const void *bytes, size_t size)
{
    g_string_append_len(parcel, bytes, (gssize)size);
}

static inline void parcel_put_count(GString *parcel, uint64_t count)
{
    parcel_put(parcel, &count, sizeof count);
}

// Read it with cursor_string.
static inline void parcel_put_string(GString *parcel, const char *text)
{
    parcel_put(parcel, text, strlen(text) + 1);
}

static inline struct cursor parcel_open(GBytes *parcel)
{
    return cursor_over(g_bytes_get_data(parcel, NULL), g_bytes_get_size(parcel));
}

static inline void parcel_take(struct cursor *parcel, void *bytes, size_t size)
{
    const uint8_t *held = cursor_take(parcel, size);
    g_assert(!parcel->overrun);
    if (size)
        memcpy(bytes, held, size);
}
