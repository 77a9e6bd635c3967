#include "libcommon/analysis/compare/line_match.h"

#include "libcommon/analysis/compare/compare.h"
#include "libcommon/formats/database/source_text.h"

struct file_match {
    const struct db_file *file; // of the later run, or NULL
    bool is_aligned;
    GArray *lines; // the new number of each line from 1 on; NULL unless the two texts differ
};

struct line_match {
    const struct match *functions;
    const struct database *db, *base;
    struct file_match files[]; // by the base's
};

static const struct db_function *later_function(const struct line_match *match,
                                                const struct db_function *function)
{
    uint32_t number = match->functions->numbers[COLUMN_BASE][function->index];
    return number == NO_MATCH
               ? function
               : &g_array_index(match->functions->functions, struct db_function, number);
}

// By path, else by the functions that they hold, else by name.
struct line_match *line_match_new(const struct match *functions, const struct database *db,
                                  const struct database *base)
{
    struct line_match *match = g_malloc0(sizeof *match + base->file_count * sizeof *match->files);
    *match = (struct line_match){functions, db, base};
    g_autoptr(GHashTable) later = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < db->file_count; i++) {
        const struct db_file *file = &db->files[i];
        g_hash_table_insert(later, (char *)file->name, (void *)file);
        g_hash_table_insert(later, (char *)file->path, (void *)file);
    }
    for (uint32_t i = 0; i < base->file_count; i++)
        match->files[i].file = g_hash_table_lookup(later, base->files[i].path);
    for (uint32_t i = 0; i < base->function_count; i++) {
        const struct db_file *file = base->functions[i]->file,
                             *moved = later_function(match, base->functions[i])->file;
        if (file && moved && !match->files[file->index].file)
            match->files[file->index].file = g_hash_table_lookup(later, moved->path);
    }
    for (uint32_t i = 0; i < base->file_count; i++) {
        if (!match->files[i].file)
            match->files[i].file = g_hash_table_lookup(later, base->files[i].name);
    }
    return match;
}

void line_match_free(struct line_match *match)
{
    for (uint32_t i = 0; match && i < match->base->file_count; i++)
        g_clear_pointer(&match->files[i].lines, g_array_unref);
    g_free(match);
}

// The number of each line by its text, or 0 if several lines have it. Strips the lines.
static GHashTable *number_lines(struct source_text *text)
{
    GHashTable *numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < text->line_count; i++) {
        char *line = g_strstrip(text->lines[i]);
        g_hash_table_insert(numbers, line,
                            GUINT_TO_POINTER(g_hash_table_contains(numbers, line) ? 0 : i + 1));
    }
    return numbers;
}

static bool reads_the_same(const struct source_text *old, uint32_t old_line,
                           const struct source_text *new, uint32_t new_line)
{
    return g_strcmp0(source_text_line(old, old_line), source_text_line(new, new_line)) == 0;
}

// A line that each text has once is the same line. Any other moves with the line before it, or with
// the one after it if only that finds its text. NULL if no line has moved.
static GArray *align(struct source_text *old, struct source_text *new)
{
    g_autoptr(GHashTable) in_old = number_lines(old), in_new = number_lines(new);
    g_autoptr(GArray) lines = g_array_new(false, true, sizeof(uint32_t));
    uint32_t *moved = (uint32_t *)g_array_set_size(lines, old->line_count + 1)->data;
    bool has_moved = false;
    for (uint32_t line = 1; line <= old->line_count; line++) {
        const char *text = source_text_line(old, line);
        void *twin = g_hash_table_lookup(in_old, text) ? g_hash_table_lookup(in_new, text) : NULL;
        moved[line] = twin ? GPOINTER_TO_UINT(twin) : moved[line - 1] + 1;
        has_moved |= moved[line] != line;
    }
    for (uint32_t line = old->line_count - 1; line >= 1; line--) {
        if (!reads_the_same(old, line, new, moved[line]) &&
            reads_the_same(old, line, new, moved[line + 1] - 1))
            moved[line] = moved[line + 1] - 1;
    }
    return has_moved ? g_steal_pointer(&lines) : NULL;
}

struct db_context line_match_move(struct line_match *match, struct db_context context)
{
    struct file_match *file = context.file ? &match->files[context.file->index] : NULL;
    if (!file || !file->file || !context.line)
        return context;
    if (!file->is_aligned) {
        OWNED(source_text) old = source_text_load(match->base, context.file);
        OWNED(source_text) new = source_text_load(match->db, file->file);
        file->lines = old && new ? align(old, new) : NULL;
        file->is_aligned = true;
    }
    // Where the texts tell nothing, a line keeps its distance from the start of its function.
    const struct db_function *before = context.function, *after = later_function(match, before);
    if (file->lines && context.line < file->lines->len)
        context.line = g_array_index(file->lines, uint32_t, context.line);
    else if (context.file == before->file && file->file == after->file && before->line &&
             after->line && context.line >= before->line && g_str_equal(before->name, after->name))
        context.line += after->line - before->line;
    context.file = file->file;
    return context;
}
