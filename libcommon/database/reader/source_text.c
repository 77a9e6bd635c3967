#include "libcommon/database/source_text.h"

#include "libcommon/io/mapped_file.h"

#include <glib.h>
#include <stdlib.h>

// With every link resolved, or NULL if that leads out of the database.
static char *resolve_inside(const struct database *db, const char *relative)
{
    g_autofree char *folder = realpath(db->path, NULL);
    if (!folder)
        return NULL;
    g_autofree char *prefix = g_strconcat(folder, "/", NULL);
    g_autofree char *path = g_strconcat(prefix, relative, NULL);
    g_autofree char *resolved = realpath(path, NULL);
    return resolved && g_str_has_prefix(resolved, prefix) ? g_steal_pointer(&resolved) : NULL;
}

static void split_lines(struct source_text *text, const char *next, const char *end)
{
    GPtrArray *lines = g_ptr_array_new();
    if (end - next >= 3 && memcmp(next, "\xef\xbb\xbf", 3) == 0) // a byte order mark
        next += 3;
    while (next < end) {
        const char *newline = memchr(next, '\n', end - next);
        size_t length = (newline ? newline : end) - next;
        g_ptr_array_add(lines,
                        g_utf8_make_valid(next, length - (length && next[length - 1] == '\r')));
        next = newline ? newline + 1 : end;
    }
    text->line_count = lines->len;
    g_ptr_array_add(lines, NULL);
    text->lines = (char **)g_ptr_array_free(lines, false);
}

struct source_text *source_text_load(const struct database *db, const struct db_file *file)
{
    g_autofree char *path = file && file->copy ? resolve_inside(db, file->copy) : NULL;
    AUTO(mapped_file_close) struct mapped_file map = {0};
    struct error unused;
    if (!path || !mapped_file_open(&map, path, &unused) || map.size == 0 ||
        map.size > MAX_SOURCE_BYTES)
        return NULL;
    struct source_text *text = g_new0(struct source_text, 1);
    split_lines(text, (const char *)map.bytes, (const char *)map.bytes + map.size);
    return text;
}

void source_text_free(struct source_text *text)
{
    if (text)
        g_strfreev(text->lines);
    g_free(text);
}

const char *source_text_line(const struct source_text *text, uint32_t line)
{
    return text && line >= 1 && line <= text->line_count ? text->lines[line - 1] : NULL;
}
