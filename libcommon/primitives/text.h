// Strings without stdio. They are built in a fixed buffer, and what does not fit is left off.
// Signal-safe.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct text {
    char *bytes; // always ends in NUL
    size_t size, length;
    bool overflowed;
};

struct text text_over(char *buffer, size_t size);

#define TEXT_ADD(text, ...) text_add_all(text, (const char *const[]){__VA_ARGS__, NULL})
void text_add_all(struct text *text, const char *const *strings);
// With zeros in front up to `width` digits.
void text_add_number(struct text *text, uint64_t number, unsigned base, unsigned width);
// As one word for a shell.
void text_add_quoted(struct text *text, const char *word);

// Reads lower-case digits, and skips the character after them.
uint64_t text_read_number(const char **text, unsigned base);

// What follows the last slash.
const char *base_name(const char *path);
