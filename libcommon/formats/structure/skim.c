#include "libcommon/formats/structure/skim.h"

#include "libcommon/binary/address_search.h"

#include <stdbool.h>

// The first `tag` from `from` on, or NULL. It is sought by its P or !, since '<' is common.
static const char *find_tag(const char *from, const char *end, const char *tag)
{
    size_t before = strcspn(tag, "P!"), length = strlen(tag);
    while ((size_t)(end - from) >= length) {
        const char *letter = memchr(from + before, tag[before], end - from - length + 1);
        if (!letter || memcmp(letter - before, tag, length) == 0)
            return letter ? letter - before : NULL;
        from = letter - before + 1;
    }
    return NULL;
}

// strtoull would take most of the time.
static uint64_t take_address(const char **text)
{
    const char *at = *text + (memcmp(*text, "0x", 2) == 0 ? 2 : 0);
    uint64_t address = 0;
    for (; g_ascii_isxdigit(*at); at++)
        address = address << 4 | ((*at & 0xf) + (*at >> 6) * 9);
    *text = at;
    return address;
}

// `end` is at the function's closing tag, which stops every scan. Ranges are "[0x10-0x18)"; a name
// can hold brackets too.
static bool may_hold(const char *at, const char *end, const uint64_t *elf_addrs, size_t count)
{
    uint64_t low = UINT64_MAX, high = 0;
    while ((at = memchr(at, '[', end - at))) {
        at++;
        uint64_t first = take_address(&at);
        if (*at != '-')
            continue;
        at++;
        uint64_t limit = take_address(&at);
        low = MIN(low, first);
        high = MAX(high, limit);
    }
    const uint64_t *last = ADDRESS_FLOOR(elf_addrs, count, high);
    return high == 0 || (last && *last >= low);
}

GString *structure_skim(const char *text, size_t size, const uint64_t *elf_addrs, size_t count)
{
    GString *kept = g_string_new(NULL);
    const char *end = text + size, *copied = text;
    for (const char *start = find_tag(text, end, "<P"), *next; start; start = next) {
        next = find_tag(start + 1, end, "<P");
        const char *close = find_tag(start, next ?: end, "</P>");
        bool is_whole = close && !find_tag(start, close, "<!"); // A comment may hold either tag.
        if (is_whole && !may_hold(start, close, elf_addrs, count)) {
            g_string_append_len(kept, copied, start - copied);
            copied = close + strlen("</P>");
        }
    }
    return g_string_append_len(kept, copied, end - copied);
}
