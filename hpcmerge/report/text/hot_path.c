#include "hpcmerge/report/text/hot_path.h"

static const double MIN_PERCENT = 10;

// The steps from `first` to before `end` on one line; the earlier ones give way if they do not fit.
static char *join_steps(const struct layout *layout, const json_t *path, size_t first, size_t end)
{
    size_t room = layout->report->full_names ? SIZE_MAX : layout->screen->width - NUMBERS_WIDTH;
    g_autofree char *callee = entry_callee_text(json_array_get(path, end - 1));
    g_autofree char *start =
        first ? g_strdup("") : entry_short_name(layout, text_in(json_array_get(path, 0), "name"));
    GString *text = g_string_new(callee);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = end; i-- > MAX(first, 1);) {
        const char *whole = text_in(json_array_get(path, i), "name");
        if (!g_hash_table_add(named, (char *)whole)) // A recursion is named once.
            continue;
        g_autofree char *name = entry_short_name(layout, whole),
                        *step = g_strconcat(" > ", name, NULL);
        if (i + 1 < end && strlen(start) + strlen(" > ...") + strlen(step) + text->len > room) {
            g_string_prepend(text, " > ...");
            break;
        }
        g_string_prepend(text, step);
    }
    return g_strchug(g_string_free(g_string_prepend(text, start), false));
}

// Marks the steps at which the path loses most, which start a new line.
static bool *find_line_starts(const json_t *path, size_t rows)
{
    size_t count = json_array_size(path);
    bool *starts = g_new0(bool, count + 1);
    for (size_t line = 1; line < rows; line++) {
        size_t best = 0;
        double largest = number_in(json_array_get(path, 0), "percent") / 20;
        for (size_t i = 1; i < count; i++) {
            double loss = number_in(json_array_get(path, i - 1), "percent") -
                          number_in(json_array_get(path, i), "percent");
            if (!starts[i] && loss > largest) {
                largest = loss;
                best = i;
            }
        }
        starts[best] = true;
    }
    starts[count] = true;
    return starts;
}

// A path that fades round by round of a recursion says nothing after the first.
static bool is_worth_ending_at(const json_t *path, size_t last)
{
    const json_t *step = json_array_get(path, last);
    for (size_t i = 0; i < last && !*text_in(step, "callee"); i++) {
        if (g_str_equal(text_in(json_array_get(path, i), "name"), text_in(step, "name")))
            return false;
    }
    return number_in(step, "percent") >= MIN_PERCENT;
}

static bool is_address(const json_t *step)
{
    return strstr(text_in(step, "name"), "+0x");
}

// Loops have a list of their own, and a name says more than an address.
static bool is_telling(const json_t *step, bool is_last, bool precedes_a_name)
{
    if (g_str_equal(text_in(step, "kind"), "loop"))
        return is_last && !is_address(step);
    return !is_address(step) || !precedes_a_name;
}

static json_t *telling_steps(const json_t *summary)
{
    json_t *path = json_copy(json_object_get(summary, "hot_path"));
    for (size_t last = json_array_size(path); last-- > 1 && !is_worth_ending_at(path, last);)
        json_array_remove(path, last);
    bool precedes_a_name = false;
    for (size_t count = json_array_size(path), i = count; i-- > 1;) {
        const json_t *step = json_array_get(path, i);
        if (is_telling(step, i + 1 == count, precedes_a_name))
            precedes_a_name |= !is_address(step);
        else
            json_array_remove(path, i);
    }
    return path;
}

void hot_path_add(const struct layout *layout, struct table *table, size_t rows)
{
    json_auto_t *path = telling_steps(layout->summary);
    g_autofree bool *starts = find_line_starts(path, rows);
    for (size_t first = 0, end = 1; end <= json_array_size(path); end++) {
        if (!starts[end])
            continue;
        g_autofree char *steps = join_steps(layout, path, first, end);
        entry_add_numbers(table, json_array_get(path, end - 1));
        if (!layout->screen->has_edge) // A cell is never cut.
            table_cell(table, LEFT, PLAIN, steps);
        table_end_row(table, (struct table_tail){.text = layout->screen->has_edge ? steps : NULL});
        first = end;
    }
}
