// The rules of -R FROM=TO, which say where files have moved.
#pragma once

#include "libcommon/messages/error.h"

#include <glib.h>

// `rules` is an array of strings that frees them with g_free. In `text`, "\=" and "\\" stand for
// '=' and a backslash.
bool replacement_add(GPtrArray *rules, const char *text, struct error *err);

// `path` with the longest FROM that is a whole number of its folders replaced, or NULL if there is
// no such FROM. A FROM of "." stands for any relative path that exists below its TO.
// Free with g_free.
char *replacement_apply(const GPtrArray *rules, const char *path);
