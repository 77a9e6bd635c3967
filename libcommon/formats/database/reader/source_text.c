#include "libcommon/formats/database/source_text.h"

#include "libcommon/base/io/mapped_file.h"
#include "libcommon/primitives/cursor.h"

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

// The copy's bytes after any byte order mark; none if it cannot be read.
static struct cursor open_copy(const struct database *db, const struct db_file *file,
                               struct mapped_file *map)
{
    g_autofree char *path = file && file->copy ? resolve_inside(db, file->copy) : NULL;
    struct error unused;
    if (!path || !mapped_file_open(map, path, &unused) || map->size > MAX_SOURCE_BYTES)
        return (struct cursor){0};
    struct cursor in = cursor_over(map->bytes, map->size);
    if (map->size >= 3 && memcmp(map->bytes, "\xef\xbb\xbf", 3) == 0)
        cursor_seek(&in, 3);
    return in;
}

// As for GCC and Clang, a line ends with LF, CR LF or CR.
static struct cursor next_line(struct cursor *in)
{
    const uint8_t *start = in->bytes + in->offset;
    size_t length = 0, left = cursor_left(in);
    while (length < left && start[length] != '\n' && start[length] != '\r')
        length++;
    struct cursor line = cursor_split(in, length);
    bool is_pair = left - length >= 2 && start[length] == '\r' && start[length + 1] == '\n';
    cursor_take(in, (length < left) + is_pair);
    return line;
}

static struct cursor after_lines(struct cursor in, uint32_t count)
{
    for (; count && cursor_left(&in); count--)
        next_line(&in);
    return in;
}

static char *line_to_text(struct cursor line)
{
    return g_utf8_make_valid((const char *)line.bytes, line.size);
}

static struct source_text *take_lines(struct cursor in, uint32_t skipped, uint32_t most)
{
    GPtrArray *lines = g_ptr_array_new();
    for (in = after_lines(in, skipped); cursor_left(&in) && lines->len < most;)
        g_ptr_array_add(lines, line_to_text(next_line(&in)));
    struct source_text *text = g_new(struct source_text, 1);
    *text = (struct source_text){.line_count = lines->len, .skipped = skipped};
    g_ptr_array_add(lines, NULL);
    text->lines = (char **)g_ptr_array_free(lines, false);
    return text;
}

struct source_text *source_text_load(const struct database *db, const struct db_file *file)
{
    AUTO(mapped_file_close) struct mapped_file map = {0};
    struct cursor in = open_copy(db, file, &map);
    struct cursor rest = after_lines(in, MAX_SOURCE_LINES);
    return cursor_left(&in) && !cursor_left(&rest) ? take_lines(in, 0, MAX_SOURCE_LINES) : NULL;
}

struct source_text *source_text_load_part(const struct database *db, const struct db_file *file,
                                          uint32_t last, uint32_t most)
{
    AUTO(mapped_file_close) struct mapped_file map = {0};
    most = MIN(most, last);
    return last <= MAX_SOURCE_LINES ? take_lines(open_copy(db, file, &map), last - most, most)
                                    : NULL;
}

void source_text_free(struct source_text *text)
{
    if (text)
        g_strfreev(text->lines);
    g_free(text);
}

const char *source_text_line(const struct source_text *text, uint32_t line)
{
    return text && line > text->skipped && line - text->skipped <= text->line_count
               ? text->lines[line - 1 - text->skipped]
               : NULL;
}
