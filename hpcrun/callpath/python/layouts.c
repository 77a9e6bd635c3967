// The offsets are those of each version's headers, for 64-bit Linux.
// Signal-safe.
#include "hpcrun/callpath/python/layouts.h"

#include <string.h>

#include "libcommon/primitives/signal_safe.h"

enum { FIRST_PUBLISHING = 13, RELEASE_CANDIDATE = 0xc, WORD = 8 };

// From 3.13 on, a row says which word of the runtime's _Py_DebugOffsets holds each offset.
// clang-format off
static const struct python_layout layouts[NEWEST_PYTHON + 1] = {
    // The interpreters, the threads, a frame, a code object, any object.
    [9]  = {32, 0,  8, 352,    8, 16, 24, 176,   24, 32, 104,  0,  0,   104, 112, 120, 40, 176,  0,   .type =  8},
    [10] = {32, 0,  8, 352,    8, 16, 24, 176,   24, 32,  96,  0,  0,   104, 112, 120, 40, 176,  0,   .type =  8},
    [11] = {40, 0, 16, 360,    8, 16, 56, 152,   48, 32,  56, 69,  0,   112, 128, 136, 72, 184,  0,   .type =  8,
            .c_frame_top = 8, .c_frame_caller = 16},
    [12] = {40, 0, 72, 384,    8, 16, 56, 136,    8,  0,  56, 70,  0,   112, 128, 136, 68, 192,  0,   .type =  8,
            .c_frame_top = 0, .c_frame_caller = 8},
    [13] = { 5, 8,  9,  14,   21, 22, 23,  24,   29, 30,  31, 33,  0,    35,  37,  38, 39,  43,  0,   .type = 45},
    [14] = { 5, 8,  9,  15,   24, 25, 26,  27,   32, 33,  34, 36, 38,    40,  42,  43, 44,  48, 49,   .type = 51},
    [15] = { 5, 8,  9,  15,   24, 25, 26,  30,   40, 41,  42, 44, 46,    48,  50,  51, 52,  56, 57,   .type = 59},
};
// clang-format on

struct published {
    char cookie[WORD];
    uint64_t version, is_free_threaded;
};

// What has held in every version shows whether the words are the ones that the row means.
static bool read_published(const uint64_t *words, struct python_layout *layout)
{
#define READ_OFFSET(name) layout->name = layout->name ? words[layout->name] : 0;
    PUBLISHED_OFFSETS(READ_OFFSET)
    return layout->code == 0 && layout->caller == WORD && layout->next_thread == WORD &&
           layout->interpreter == 2 * WORD && layout->line_table == layout->name + WORD &&
           layout->type <= 3 * WORD;
}

static void derive_the_rest(struct python_layout *layout, bool is_free_threaded)
{
    bool has_wide_strings = layout->version < 12;
    layout->serial = layout->version >= 12 ? layout->first_line + 24 : 0;
    layout->size = layout->type + WORD;
    layout->contents = layout->size + 16;
    layout->ascii_text = layout->size + (has_wide_strings ? 32 : 24);
    layout->other_text = layout->size + (has_wide_strings ? 56 : 40);
    layout->kind_bit = is_free_threaded && layout->version >= 14 ? 8 : 2;
    layout->gil_holder = is_free_threaded ? 16 : 8;
    layout->gil_locked = layout->gil_holder + 8;
    layout->gil_condition = layout->gil_holder + 24;
    layout->gil_switch_condition = layout->gil_holder + 112;
}

bool python_layout_find(uint64_t version, const void *runtime, const void *code_type,
                        struct python_layout *layout)
{
    unsigned minor = version >> 16 & 0xff, level = version >> 4 & 0xf;
    if (version >> 24 != 3 || minor < OLDEST_PYTHON || minor > NEWEST_PYTHON ||
        level < RELEASE_CANDIDATE || !runtime || !code_type)
        return false;
    *layout = layouts[minor];
    layout->version = minor;
    const struct published *published = minor >= FIRST_PUBLISHING ? runtime : NULL;
    if (published && (memcmp(published->cookie, "xdebugpy", WORD) != 0 ||
                      published->version != version || !read_published(runtime, layout)))
        return false;
    derive_the_rest(layout, published && published->is_free_threaded);
    return ((const uint64_t *)code_type)[layout->contents / WORD] == layout->bytecode;
}
