// Shortens C++ names for a column.
#pragma once

#include <stddef.h>

// At most `width` characters, and unchanged if it fits. The return type goes first, then
// parameters, template arguments and outer scopes. Free with g_free.
char *name_fold(const char *name, size_t width);

// Folds each name to its width, so that those which differ still do. Free with g_strfreev.
char **names_fold_apart(const char *const *names, const size_t *widths, size_t count);

// Without return type, parameters, template arguments and compiler's suffixes, such as
// "std::vector::push_back". Free with g_free.
char *name_stem(const char *name);

// For a sentence: the stem without "std::", the P of PMPI or a module, and not too long.
// Code without a name becomes "module+0x1a2b".
char *name_brief(const char *name);
