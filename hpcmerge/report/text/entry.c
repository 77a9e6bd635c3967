#include "hpcmerge/report/text/entry.h"

#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/quantity.h"

enum {
    MIN_NAME_WIDTH = 16,
    USUAL_NAME_WIDTH = 32,
    PIPE_NAME_WIDTH = 80,
    RIVAL_WIDTH = 30,
    HINT_WIDTH = 12
};

enum metric_unit unit_in(const json_t *object)
{
    const char *unit = text_in(object, "unit");
    return g_str_equal(unit, quantity_unit_name(UNIT_SECONDS)) ? UNIT_SECONDS
           : g_str_equal(unit, quantity_unit_name(UNIT_BYTES)) ? UNIT_BYTES
                                                               : UNIT_COUNT;
}

static size_t entry_room(const struct layout *layout)
{
    bool is_bounded = layout->screen->has_edge && !layout->report->full_names;
    return is_bounded ? layout->screen->width - NUMBERS_WIDTH : SIZE_MAX;
}

void entry_add_numbers(struct table *table, const json_t *entry)
{
    table_number(table, text_heat(number_in(entry, "percent")), "%5.1f%%",
                 number_in(entry, "percent"));
    table_number(table, PLAIN, "%8s",
                 quantity_brief(unit_in(entry), number_in(entry, "value")).text);
}

static char *brief_name(const struct layout *layout, const char *name)
{
    if (layout->screen->has_edge)
        return name_brief(name);
    g_autofree char *plain = name_plain(name);
    return name_fold(plain, PIPE_NAME_WIDTH);
}

char *entry_short_name(const struct layout *layout, const char *name)
{
    if (layout->report->full_names)
        return g_strdup(name);
    g_autofree char *brief = brief_name(layout, name);
    const json_t *functions = json_object_get(layout->summary, "functions");
    const char *rivals[SUMMARY_LIST_LENGTH + 1];
    size_t widths[SUMMARY_LIST_LENGTH + 1], count = 0;
    size_t width = MAX(strlen(brief) + HINT_WIDTH, RIVAL_WIDTH);
    if (layout->screen->has_edge) // A second fold, to fit the row, would lose the hint.
        width = MIN(width, MAX(layout->screen->width / 3, RIVAL_WIDTH));
    bool has_rival = false;
    for (size_t i = 0; i <= json_array_size(functions); i++) { // The name itself comes last.
        const json_t *listed = json_array_get(functions, i);
        const char *other = listed ? text_in(listed, "name") : name;
        g_autofree char *other_brief = brief_name(layout, other);
        if (g_str_equal(brief, other_brief)) {
            has_rival |= !g_str_equal(name, other);
            rivals[count] = other;
            widths[count++] = width;
        }
    }
    g_auto(GStrv) apart = has_rival ? names_fold_apart(rivals, widths, count) : NULL;
    return apart ? g_strdup(apart[count - 1]) : g_steal_pointer(&brief);
}

char *entry_callee_text(const json_t *entry)
{
    double percent = number_in(entry, "percent"), in_callee = number_in(entry, "callee_percent");
    if (in_callee <= percent / 4)
        return g_strdup("");
    const char *native = text_in(entry, "native_callee");
    GString *text = g_string_new(NULL);
    g_string_printf(text, " -> %s", text_in(entry, "callee"));
    if (in_callee < 0.9 * percent)
        g_string_append_printf(text, " %.*f%%", in_callee < 10, in_callee);
    if (*native)
        g_string_append_printf(text, " -> %s", native);
    return g_string_free(text, false);
}

// Appends `part` only if the whole then fits.
static void append_if_room(GString *text, const char *part, size_t room)
{
    if (screen_width_of(text->str) + screen_width_of(part) <= room)
        g_string_append(text, part);
}

// " in solve", in the room that is left; or "".
static char *owner_text(const char *function, size_t room, size_t used)
{
    used += strlen(" in ");
    if (used + MIN(strlen(function), MIN_NAME_WIDTH) > room)
        return g_strdup("");
    g_autofree char *folded = name_fold(function, room - used);
    return g_strconcat(" in ", folded, NULL);
}

void entry_add_site(const struct layout *layout, struct table *table, const json_t *entry)
{
    const char *name = text_in(entry, "name"), *text = text_in(entry, "text");
    bool is_function = g_str_equal(name, text_in(entry, "function"));
    bool is_loop = g_str_equal(text_in(entry, "kind"), "loop");
    g_autofree char *function = entry_short_name(layout, text_in(entry, "function"));
    bool waits = json_is_true(json_object_get(entry, "callee_waits"));
    g_autofree char *callee = is_loop && *text && !waits ? g_strdup("") : entry_callee_text(entry);
    bool is_address = is_loop && !*text_in(entry, "file");
    name += is_loop ? strlen("loop at ") : 0;
    g_autofree char *place =
        is_function || is_address ? entry_short_name(layout, name) : g_strdup(name);

    size_t room = entry_room(layout);
    g_autofree char *folded = name_fold(place, room);
    g_autoptr(GString) site = g_string_new(folded);
    g_autofree char *owner =
        is_loop ? owner_text(function, room, site->len + (waits ? strlen(callee) : 0))
                : g_strdup("");
    g_string_append(site, owner);
    append_if_room(site, callee, room);
    table_cell(table, LEFT, CYAN, site->str);
    if (*text_in(entry, "detail"))
        table_cell(table, LEFT, PLAIN, text_in(entry, "detail"));
    table_end_row(table,
                  (struct table_tail){.note = text_in(entry, "code"),
                                      .text = *text || is_function || is_loop ? text : function});
}

void entry_add_function(const struct layout *layout, struct table *table, const json_t *entry)
{
    const char *name = text_in(entry, "name");
    g_autofree char *brief = entry_short_name(layout, name), *callee = entry_callee_text(entry);
    size_t room = entry_room(layout) - MIN(strlen(brief), USUAL_NAME_WIDTH) - strlen("  ");
    g_autoptr(GString) note = g_string_new(NULL);
    append_if_room(note, callee, room);
    if (*text_in(entry, "file")) {
        g_autofree char *file = g_path_get_basename(text_in(entry, "file"));
        g_autofree char *place = g_strdup_printf("%s:%.0f", file, number_in(entry, "line"));
        // A lambda or a region is named by its place.
        if (!strstr(name, place) && strlen(place) + note->len <= room)
            g_string_prepend(note, place);
    }
    table_end_row(table, (struct table_tail){.name = brief, .note = g_strchug(note->str)});
}

void entry_add_variable(const struct layout *layout, struct table *table, const json_t *entry)
{
    const char *storage = text_in(entry, "storage");
    bool is_unknown = g_str_equal(storage, "unknown");
    g_autofree char *name = entry_short_name(layout, text_in(entry, "name"));
    g_autofree char *variable =
        is_unknown ? g_strdup("stack, small blocks, other") : g_strjoin(" ", storage, name, NULL);
    table_cell(table, LEFT, CYAN, variable);
    g_autofree char *place = entry_short_name(layout, text_in(entry, "access"));
    g_autofree char *access =
        number_in(entry, "main_thread_percent") >= 90
            ? g_strdup_printf("by thread %.0f at %s", number_in(entry, "main_thread"), place)
            : g_strdup_printf("by %.0f threads at %s", number_in(entry, "threads"), place);
    table_cell(table, LEFT, PLAIN, is_unknown ? "" : access);
    table_end_row(table, (struct table_tail){.text = text_in(entry, "text")});
}
