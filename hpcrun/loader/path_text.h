// Puts paths together without stdio.
// Signal-safe.
#pragma once

#include "libcommon/primitives/text.h"

#include <limits.h>

// Joins the strings into `path`. False if they are too long.
#define PATH_JOIN(path, ...) path_join(path, (const char *const[]){__VA_ARGS__, NULL})
static inline bool path_join(char path[PATH_MAX], const char *const *parts)
{
    struct text text = text_over(path, PATH_MAX);
    text_add_all(&text, parts);
    return !text.overflowed;
}
