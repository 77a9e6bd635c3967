// A failure on its way to `main`. Library code fills one in and returns false or NULL.
// Every setter returns false, so that `return error_set(...)` fails a function in one line.
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

struct error {
    char text[2048];
};

PRINTF_LIKE(2) bool error_set(struct error *err, const char *format, ...);
// The text, a colon, and what errno says.
PRINTF_LIKE(2) bool error_from_errno(struct error *err, const char *format, ...);
// Puts the text and a colon before the cause that is already there.
PRINTF_LIKE(2) bool error_add_context(struct error *err, const char *format, ...);
