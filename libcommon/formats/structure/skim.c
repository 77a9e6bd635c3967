#include "libcommon/formats/structure/skim.h"

#include "libcommon/binary/address_search.h"

#include <stdbool.h>

enum { MAX_DEPTH = 256 }; // of elements in a function; one with more stays whole

// The first `tag` from `from` on, or NULL. It is sought by its P, since '<' is common.
static const char *find_tag(const char *from, const char *end, const char *tag)
{
    size_t before = strcspn(tag, "P"), length = strlen(tag);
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

// A tag, with the blanks after it.
struct tag {
    const char *start, *end;
};

struct skimmer {
    const uint64_t *elf_addrs;
    size_t count;
    uint64_t clear_start, clear_end; // none of them lies between these, as was last found
    GString *kept;
    struct tag open[MAX_DEPTH];
    unsigned depth, kept_depth; // how many elements are open, and how many of those are in `kept`
};

static bool holds_wanted(struct skimmer *skimmer, uint64_t start, uint64_t end)
{
    if (start < skimmer->clear_start || start > skimmer->clear_end) {
        size_t next = start ? ADDRESS_RANK(skimmer->elf_addrs, skimmer->count, start - 1) : 0;
        skimmer->clear_start = next ? skimmer->elf_addrs[next - 1] + 1 : 0;
        skimmer->clear_end = next < skimmer->count ? skimmer->elf_addrs[next] : UINT64_MAX;
    }
    return end > skimmer->clear_end;
}

// The next tag's '<' stops every scan. Ranges are "[0x10-0x18)"; a name can hold brackets too.
static bool is_wanted(struct skimmer *skimmer, struct tag tag)
{
    for (const char *at = tag.start; (at = memchr(at, '[', tag.end - at));) {
        at++;
        uint64_t start = take_address(&at);
        if (*at != '-')
            continue;
        at++;
        if (holds_wanted(skimmer, start, take_address(&at)))
            return true;
    }
    return false;
}

static void keep(struct skimmer *skimmer, struct tag tag)
{
    g_string_append_len(skimmer->kept, tag.start, tag.end - tag.start);
}

static bool closes_itself(struct tag tag)
{
    while (g_ascii_isspace(tag.end[-1]))
        tag.end--;
    return tag.end - tag.start > 2 && tag.end[-1] == '>' && tag.end[-2] == '/';
}

// An opening tag is held back until something in its element is wanted. False if it is not sure.
static bool skim_tag(struct skimmer *skimmer, struct tag tag)
{
    if (tag.start[1] == '/') {
        if (skimmer->kept_depth == skimmer->depth--) {
            keep(skimmer, tag);
            skimmer->kept_depth--;
        }
        return skimmer->depth > 0;
    }
    // A comment may hold any tag.
    if (!g_ascii_isupper(tag.start[1]) || (tag.start[1] == 'P' && skimmer->depth) ||
        skimmer->depth == MAX_DEPTH)
        return false;
    skimmer->open[skimmer->depth++] = tag;
    if (tag.start[1] != 'A' && is_wanted(skimmer, tag))
        while (skimmer->kept_depth < skimmer->depth)
            keep(skimmer, skimmer->open[skimmer->kept_depth++]);
    skimmer->depth -= closes_itself(tag);
    skimmer->kept_depth = MIN(skimmer->kept_depth, skimmer->depth);
    return skimmer->depth > 0;
}

// Returns the end of the function that opens at `start`, or NULL if that must stay as it is.
static const char *skim_function(struct skimmer *skimmer, const char *start, const char *end)
{
    static const char closing[] = "</P>";
    skimmer->depth = skimmer->kept_depth = 0;
    for (struct tag tag = {start, NULL};; tag.start = tag.end) {
        if (skimmer->depth == 1 && (size_t)(end - tag.start) >= strlen(closing) &&
            memcmp(tag.start, closing, strlen(closing)) == 0) {
            tag.end = tag.start + strlen(closing);
            skim_tag(skimmer, tag);
            return tag.end;
        }
        // The function's closing tag must follow, so that no scan can reach the end of the text.
        tag.end = memchr(tag.start + 1, '<', end - tag.start - 1);
        if (!tag.end || (size_t)(end - tag.end) < strlen(closing) || !skim_tag(skimmer, tag))
            return NULL;
    }
}

GString *structure_skim(const char *text, size_t size, const uint64_t *elf_addrs, size_t count)
{
    struct skimmer skimmer = {elf_addrs, count, .clear_start = 1, .kept = g_string_new(NULL)};
    const char *end = text + size, *copied = text;
    for (const char *start = find_tag(text, end, "<P"); start;) {
        keep(&skimmer, (struct tag){copied, start});
        size_t length = skimmer.kept->len;
        copied = skim_function(&skimmer, start, end);
        if (!copied) {
            g_string_truncate(skimmer.kept, length);
            copied = start;
        }
        start = find_tag(MAX(copied, start + 1), end, "<P");
    }
    return g_string_append_len(skimmer.kept, copied, end - copied);
}
