#include "hpcmerge/report/text/table.h"

#include "hpcmerge/report/common/printable.h"
#include "libcommon/analysis/views/names.h"

#include <stdint.h>
#include <string.h>

enum { GAP = 2, MAX_COLUMNS = 64, MIN_NAME_WIDTH = 32, MIN_TEXT_WIDTH = 12, PIPE_TEXT_WIDTH = 60 };

struct cell {
    const char *text;
    uint32_t width; // with the pieces that follow it
    uint8_t alignment, style;
    bool is_piece;
};

struct table_row {
    unsigned cell_end;
    struct table_tail tail;
};

struct table {
    const struct screen *screen;
    bool full_names;
    GArray *cells, *rows;
    GStringChunk *strings;
    GString *scratch;
    size_t widths[MAX_COLUMNS];
    size_t note_width; // of the notes that stand between the cells and a text
    unsigned next_column, last_whole_cell;
};

struct table *table_new(const struct screen *screen, bool full_names)
{
    struct table *table = g_new0(struct table, 1);
    table->screen = screen;
    table->full_names = full_names;
    table->cells = g_array_new(false, false, sizeof(struct cell));
    table->rows = g_array_new(false, false, sizeof(struct table_row));
    table->strings = g_string_chunk_new(1 << 16);
    table->scratch = g_string_new(NULL);
    return table;
}

void table_free(struct table *table)
{
    if (!table)
        return;
    g_array_unref(table->cells);
    g_array_unref(table->rows);
    g_string_chunk_free(table->strings);
    g_string_free(table->scratch, true);
    g_free(table);
}

static const char *keep(struct table *table, const char *text)
{
    if (!text || !*text)
        return "";
    printable_append(g_string_truncate(table->scratch, 0), text);
    return g_string_chunk_insert(table->strings, table->scratch->str);
}

static void add_cell(struct table *table, struct cell cell)
{
    if (!cell.is_piece) {
        g_assert(table->next_column < MAX_COLUMNS);
        table->last_whole_cell = table->cells->len;
        table->next_column++;
    }
    g_array_append_val(table->cells, cell);
    struct cell *whole = &g_array_index(table->cells, struct cell, table->last_whole_cell);
    whole->width += screen_width_of(cell.text);
    size_t *width = &table->widths[table->next_column - 1];
    *width = MAX(*width, whole->width);
}

void table_cell(struct table *table, enum alignment alignment, enum style style, const char *text)
{
    add_cell(table,
             (struct cell){.text = keep(table, text), .alignment = alignment, .style = style});
}

void table_number(struct table *table, enum style style, const char *format, ...)
{
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    table_cell(table, RIGHT, style, text);
}

void table_piece(struct table *table, enum style style, const char *text)
{
    add_cell(table, (struct cell){.text = keep(table, text), .style = style, .is_piece = true});
}

void table_end_row(struct table *table, struct table_tail tail)
{
    tail.name = keep(table, tail.name);
    tail.note = keep(table, tail.note);
    tail.text = keep(table, tail.text);
    g_array_append_val(table->rows, ((struct table_row){table->cells->len, tail}));
    table->next_column = 0;
}

unsigned table_row_count(const struct table *table)
{
    return table->rows->len;
}

static bool has_aligned_text(const struct table_tail *tail)
{
    return *tail->text && !*tail->name;
}

static size_t padded_note_width(const struct table *table, const struct table_tail *tail)
{
    return MAX(screen_width_of(tail->note), has_aligned_text(tail) ? table->note_width : 0);
}

static size_t room_for_tail(const struct table *table, const struct table_tail *tail)
{
    size_t note_width = padded_note_width(table, tail);
    size_t used = tail->indent + (note_width ? note_width + GAP : 0);
    for (unsigned i = 0; i < MAX_COLUMNS; i++)
        used += table->widths[i] ? table->widths[i] + GAP : 0;
    return table->screen->width - MIN(table->screen->width, used + GAP);
}

static size_t room_for_name(const struct table *table, const struct table_tail *tail)
{
    size_t room = MAX(room_for_tail(table, tail), MIN_NAME_WIDTH);
    if (table->screen->has_edge || strlen(tail->name) <= room)
        return room;
    g_autofree char *stem = name_stem(tail->name);
    return MAX(room, MIN(strlen(stem), table->screen->width));
}

static char **fold_names(const struct table *table)
{
    g_autofree const char **names = g_new(const char *, table->rows->len);
    g_autofree size_t *widths = g_new(size_t, table->rows->len);
    for (unsigned i = 0; i < table->rows->len; i++) {
        const struct table_tail *tail = &g_array_index(table->rows, struct table_row, i).tail;
        names[i] = tail->name;
        widths[i] = table->full_names ? SIZE_MAX : room_for_name(table, tail);
    }
    return names_fold_apart(names, widths, table->rows->len);
}

static void pad(GString *line, size_t count)
{
    size_t start = line->len;
    memset(g_string_set_size(line, start + count)->str + start, ' ', count);
}

static void append_cells(const struct table *table, unsigned first, unsigned end, GString *line)
{
    size_t owed = GAP;
    for (unsigned i = first, column = 0; i < end; i++) {
        const struct cell *cell = &g_array_index(table->cells, struct cell, i);
        if (!cell->is_piece) {
            size_t width = table->widths[column++], spare = width - cell->width;
            pad(line, owed + (cell->alignment == RIGHT ? spare : 0));
            owed = (width ? GAP : 0) + (cell->alignment == LEFT ? spare : 0);
        }
        screen_append(table->screen, line, cell->style, cell->text);
    }
    pad(line, owed);
}

static void append_text(const struct table *table, const char *text, size_t room, GString *line)
{
    if (screen_width_of(text) <= room) {
        screen_append(table->screen, line, PLAIN, text);
    } else if (room >= MIN_TEXT_WIDTH) {
        g_autofree char *start =
            g_utf8_substring(text, 0, MIN((long)room - 3, g_utf8_strlen(text, -1)));
        g_string_append_printf(line, "%s...", start);
    }
}

static void append_tail(const struct table *table, const struct table_tail *tail, const char *name,
                        GString *line)
{
    pad(line, tail->indent);
    screen_append(table->screen, line, tail->style, name);
    pad(line, *name ? GAP : 0);
    if (!*name && *tail->note && table->screen->has_edge && room_for_tail(table, tail) == 0) {
        if (!tail->keeps_note)
            return;
        g_string_truncate(line, strlen(g_strchomp(line->str)));
        pad(g_string_append_c(line, '\n'), 2 * GAP);
    }
    screen_append(table->screen, line, FAINT, tail->note);
    size_t note_width = padded_note_width(table, tail);
    pad(line, note_width ? note_width + GAP - screen_width_of(tail->note) : 0);
    if (*tail->text) {
        size_t room = room_for_tail(table, tail), used = *name ? screen_width_of(name) + GAP : 0;
        room = MAX(room - MIN(room, used), table->screen->has_edge ? 0 : PIPE_TEXT_WIDTH);
        append_text(table, tail->text, table->full_names ? SIZE_MAX : room, line);
    }
}

// A shallow tree has room for wider steps.
static void widen_indents(struct table *table)
{
    struct table_row *rows = (struct table_row *)table->rows->data;
    unsigned deepest = 0;
    for (unsigned i = 0; i < table->rows->len; i++)
        deepest = MAX(deepest, rows[i].tail.indent);
    for (unsigned i = 0; deepest <= table->screen->width / 10 && i < table->rows->len; i++)
        rows[i].tail.indent *= 2;
}

// A note that leaves no room for its own text takes none from the others.
static void align_texts(struct table *table)
{
    for (unsigned i = 0; i < table->rows->len; i++) {
        const struct table_tail *tail = &g_array_index(table->rows, struct table_row, i).tail;
        if (has_aligned_text(tail) &&
            (!table->screen->has_edge || room_for_tail(table, tail) >= MIN_TEXT_WIDTH))
            table->note_width = padded_note_width(table, tail);
    }
}

void table_print(struct table *table)
{
    widen_indents(table);
    align_texts(table);
    g_auto(GStrv) names = fold_names(table);
    GString *line = table->scratch;
    for (unsigned i = 0, first_cell = 0; i < table->rows->len; i++) {
        const struct table_row *row = &g_array_index(table->rows, struct table_row, i);
        append_cells(table, first_cell, row->cell_end, g_string_truncate(line, 0));
        append_tail(table, &row->tail, names[i], line);
        fputs(g_strchomp(line->str), table->screen->out);
        fputc('\n', table->screen->out);
        first_cell = row->cell_end;
    }
}
