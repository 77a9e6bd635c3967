// Reads bytes that we did not write. The first overrun sticks and keeps its offset, and every read
// after it gives 0, so a parser checks `overrun` once per record.
// Signal-safe.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "plain reads are little-endian");

struct cursor {
    const uint8_t *bytes;
    size_t size, offset;
    bool overrun;
};

static inline struct cursor cursor_over(const void *bytes, size_t size)
{
    return (struct cursor){.bytes = bytes, .size = size};
}

static inline size_t cursor_left(const struct cursor *in)
{
    return in->overrun ? 0 : in->size - in->offset;
}

static inline void cursor_seek(struct cursor *in, uint64_t offset)
{
    in->overrun |= offset > in->size;
    if (!in->overrun)
        in->offset = offset;
}

// The next `count` bytes, or NULL from the first overrun on.
static inline const uint8_t *cursor_take(struct cursor *in, uint64_t count)
{
    in->overrun |= count > in->size - in->offset;
    if (in->overrun)
        return NULL;
    in->offset += count;
    return in->bytes + in->offset - count;
}

// The next `count` records of `size` bytes. A product that overflows is an overrun.
static inline const uint8_t *cursor_take_array(struct cursor *in, uint64_t count, uint64_t size)
{
    uint64_t bytes;
    in->overrun |= __builtin_mul_overflow(count, size, &bytes);
    return cursor_take(in, bytes);
}

// A cursor of its own over the next `count` bytes; already overrun if they are not there.
static inline struct cursor cursor_split(struct cursor *in, uint64_t count)
{
    const uint8_t *bytes = cursor_take(in, count);
    return in->overrun ? (struct cursor){.overrun = true} : cursor_over(bytes, count);
}

#define CURSOR_READER(name, type)                                                                  \
    static inline type cursor_##name(struct cursor *in)                                            \
    {                                                                                              \
        type value = 0;                                                                            \
        const uint8_t *bytes = cursor_take(in, sizeof value);                                      \
        if (bytes)                                                                                 \
            memcpy(&value, bytes, sizeof value);                                                   \
        return value;                                                                              \
    }
CURSOR_READER(u8, uint8_t)
CURSOR_READER(u16, uint16_t)
CURSOR_READER(u32, uint32_t)
CURSOR_READER(u64, uint64_t)
CURSOR_READER(f64, double)
#undef CURSOR_READER

static inline uint16_t cursor_be16(struct cursor *in)
{
    return __builtin_bswap16(cursor_u16(in));
}

static inline uint32_t cursor_be32(struct cursor *in)
{
    return __builtin_bswap32(cursor_u32(in));
}

static inline uint64_t cursor_be64(struct cursor *in)
{
    return __builtin_bswap64(cursor_u64(in));
}

static inline uint64_t cursor_leb128(struct cursor *in, bool is_signed)
{
    uint64_t value = 0;
    unsigned shift = 0;
    uint8_t byte;
    do {
        byte = cursor_u8(in);
        if (shift < 64) {
            value |= (uint64_t)(byte & 0x7f) << shift;
            shift += 7;
        }
    } while (byte & 0x80);
    return is_signed && shift < 64 && (byte & 0x40) ? value | ~UINT64_C(0) << shift : value;
}

static inline uint64_t cursor_uleb(struct cursor *in)
{
    return cursor_leb128(in, false);
}

static inline int64_t cursor_sleb(struct cursor *in)
{
    return (int64_t)cursor_leb128(in, true);
}

// The next NUL-terminated string, or "" on an overrun.
static inline const char *cursor_string(struct cursor *in)
{
    size_t left = cursor_left(in);
    size_t length = left ? strnlen((const char *)in->bytes + in->offset, left) : 0;
    const uint8_t *bytes = cursor_take(in, length + 1);
    return bytes ? (const char *)bytes : "";
}
