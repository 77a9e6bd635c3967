// Shortens C++ names for a column.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// At most `width` characters, and unchanged if it fits. The return type goes first, then
// parameters, template arguments and outer scopes. A path loses only folders. Free with g_free.
char *name_fold(const char *name, size_t width);

// Folds each name to its width, so that those which differ still do. Free with g_strfreev.
char **names_fold_apart(const char *const *names, const size_t *widths, size_t count);

// Without return type, parameters, template arguments and compiler's suffixes, such as
// "std::vector::push_back". Free with g_free.
char *name_stem(const char *name);

// The stem without "std::", a module or a library's version. Free with g_free.
char *name_plain(const char *name);
// For a sentence: the same, and not too long.
char *name_brief(const char *name);

// Whether `name` starts with any of the NULL-terminated `prefixes`.
bool name_has_any_prefix(const char *name, const char *const *prefixes);
