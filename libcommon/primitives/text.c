// Signal-safe.
#include "libcommon/primitives/text.h"

#include <string.h>

#include "libcommon/primitives/signal_safe.h"

struct text text_over(char *buffer, size_t size)
{
    buffer[0] = '\0';
    return (struct text){.bytes = buffer, .size = size};
}

static void add_byte(struct text *text, char byte)
{
    if (text->length + 1 == text->size) {
        text->overflowed = true;
        return;
    }
    text->bytes[text->length++] = byte;
    text->bytes[text->length] = '\0';
}

void text_add_all(struct text *text, const char *const *strings)
{
    for (; *strings; strings++)
        for (const char *c = *strings; *c; c++)
            add_byte(text, *c);
}

void text_add_number(struct text *text, uint64_t number, unsigned base, unsigned width)
{
    if (number >= base || width > 1)
        text_add_number(text, number / base, base, width ? width - 1 : 0);
    add_byte(text, "0123456789abcdef"[number % base]);
}

void text_add_quoted(struct text *text, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=.,/:@%";
    if (*word && !word[strspn(word, plain)]) {
        TEXT_ADD(text, word);
        return;
    }
    add_byte(text, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            TEXT_ADD(text, "'\\'");
        add_byte(text, *word);
    }
    add_byte(text, '\'');
}

uint64_t text_read_number(const char **text, unsigned base)
{
    uint64_t value = 0;
    for (char c; (c = **text);) {
        ++*text;
        if (c >= '0' && c <= '9')
            value = value * base + (c - '0');
        else if (c >= 'a' && c <= 'f')
            value = value * base + (c - 'a' + 10);
        else
            break;
    }
    return value;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
