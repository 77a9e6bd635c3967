#include "hpcmerge/report/text/entries.h"

#include "libcommon/database/labels.h"
#include "libcommon/views/names.h"
#include "libcommon/views/quantity.h"

enum { NUMBERS_WIDTH = 20, MIN_NAME_WIDTH = 30, RIVAL_WIDTH = 30, MAX_PATH_LINES = 4 };
static const double MIN_PERCENT = 1, MIN_PATH_PERCENT = 10;

struct layout {
    const struct report *report;
    const struct screen *screen;
    const json_t *summary;
};

typedef void entry_fn(const struct layout *layout, struct table *table, const json_t *entry);

enum metric_unit unit_in(const json_t *object)
{
    const char *unit = text_in(object, "unit");
    return g_str_equal(unit, quantity_unit_name(UNIT_SECONDS)) ? UNIT_SECONDS
           : g_str_equal(unit, quantity_unit_name(UNIT_BYTES)) ? UNIT_BYTES
                                                               : UNIT_COUNT;
}

void print_section_title(const struct screen *screen, const char *title, const char *note)
{
    g_autofree char *lead = g_strconcat(title, note ? "  " : "", NULL);
    fputc('\n', screen->out);
    screen_paragraph(screen, BOLD, lead, FAINT, note ? note : "");
}

static void add_numbers(struct table *table, const json_t *entry)
{
    table_number(table, text_heat(number_in(entry, "percent")), "%5.1f%%",
                 number_in(entry, "percent"));
    table_number(table, PLAIN, "%8s",
                 quantity_brief(unit_in(entry), number_in(entry, "value")).text);
}

// Overloads and instances of a template keep enough to be told apart.
static char *short_name(const struct layout *layout, const char *name)
{
    if (layout->report->full_names)
        return g_strdup(name);
    g_autofree char *brief = name_brief(name);
    size_t i;
    const json_t *listed;
    json_array_foreach(json_object_get(layout->summary, "functions"), i, listed)
    {
        const char *other = text_in(listed, "name");
        g_autofree char *other_brief = name_brief(other);
        if (g_str_equal(brief, other_brief) && !g_str_equal(name, other)) {
            g_auto(GStrv) apart = names_fold_apart((const char *[]){name, other},
                                                   (size_t[]){RIVAL_WIDTH, RIVAL_WIDTH}, 2);
            return g_strdup(apart[0]);
        }
    }
    return g_steal_pointer(&brief);
}

// " -> MPI_Wait", with its share if that is not about all of the entry's. Free with g_free.
static char *callee_text(const json_t *entry)
{
    double percent = number_in(entry, "percent"), in_callee = number_in(entry, "callee_percent");
    if (in_callee <= percent / 4)
        return g_strdup("");
    if (in_callee >= 0.9 * percent)
        return g_strconcat(" -> ", text_in(entry, "callee"), NULL);
    return g_strdup_printf(" -> %s %.*f%%", text_in(entry, "callee"), in_callee < 10, in_callee);
}

// The entry's function, in the room that its own name and its callee leave.
static char *name_beside(const struct layout *layout, const json_t *entry, const char *callee)
{
    g_autofree char *name = short_name(layout, text_in(entry, "function"));
    long room = (long)layout->screen->width - NUMBERS_WIDTH -
                (long)(strlen(text_in(entry, "name")) + strlen(callee));
    return name_fold(name,
                     layout->report->full_names ? SIZE_MAX : (size_t)MAX(room, MIN_NAME_WIDTH));
}

// A line or a loop, with its text or else its function.
static void add_site(const struct layout *layout, struct table *table, const json_t *entry)
{
    g_autofree char *callee = callee_text(entry), *function = name_beside(layout, entry, callee);
    bool has_text = *text_in(entry, "text");
    bool is_function = g_str_equal(text_in(entry, "name"), text_in(entry, "function"));
    bool is_loop = g_str_equal(text_in(entry, "kind"), "loop");
    g_autofree char *site = g_strconcat(
        is_function ? function : text_in(entry, "name") + (is_loop ? strlen("loop at ") : 0),
        is_loop ? " in " : "", is_loop ? function : "", is_loop && has_text ? "" : callee, NULL);
    table_cell(table, LEFT, CYAN, site);

    table_end_row(table,
                  (struct table_tail){.note = has_text || is_function || is_loop ? NULL : function,
                                      .text = text_in(entry, "text")});
}

static void add_function(const struct layout *layout, struct table *table, const json_t *entry)
{
    g_autofree char *callee = callee_text(entry);
    g_autoptr(GString) note = g_string_new(NULL);
    if (*text_in(entry, "file")) {
        g_autofree char *file = g_path_get_basename(text_in(entry, "file"));
        g_string_printf(note, "%s:%.0f", file, number_in(entry, "line"));
    }
    if (strstr(text_in(entry, "name"), note->str)) // A lambda or a region is named by its place.
        g_string_truncate(note, 0);
    g_string_append(note, callee);
    const char *name = text_in(entry, "name");
    g_autofree char *label = *name == '<' ? short_name(layout, name) : NULL;
    table_end_row(table,
                  (struct table_tail){.name = label ? label : name, .note = g_strchug(note->str)});
}

static void add_variable(const struct layout *layout, struct table *table, const json_t *entry)
{
    const char *storage = text_in(entry, "storage");
    bool is_unknown = g_str_equal(storage, "unknown");
    g_autofree char *name = short_name(layout, text_in(entry, "name"));
    g_autofree char *variable =
        is_unknown ? g_strdup("stack, small blocks, other") : g_strjoin(" ", storage, name, NULL);
    table_cell(table, LEFT, CYAN, variable);
    g_autofree char *place = short_name(layout, text_in(entry, "access"));
    g_autofree char *access =
        number_in(entry, "main_thread_percent") >= 90
            ? g_strdup_printf("by thread %.0f at %s", number_in(entry, "main_thread"), place)
            : g_strdup_printf("by %.0f threads at %s", number_in(entry, "threads"), place);
    table_cell(table, LEFT, PLAIN, is_unknown ? "" : access);
    table_end_row(table, (struct table_tail){.text = text_in(entry, "text")});
}

static void print_list(const struct layout *layout, const char *key, const char *title,
                       const char *note, size_t most, entry_fn *add)
{
    const json_t *entries = json_object_get(layout->summary, key);
    double min_percent = report_limits(layout->report, MIN_PERCENT).min_percent;
    OWNED(table) table = table_new(layout->screen, layout->report->full_names);
    for (size_t i = 0; i < MIN(json_array_size(entries), most); i++) {
        const json_t *entry = json_array_get(entries, i);
        // In a flat profile even the costliest is small.
        bool is_too_small =
            number_in(entry, "percent") < min_percent &&
            (add != add_function || layout->report->min_percent >= 0 ||
             number_in(entry, "value") < number_in(json_array_get(entries, 0), "value") / 10);
        if (is_too_small)
            break;
        add_numbers(table, entry);
        add(layout, table, entry);
    }
    if (table_row_count(table)) {
        print_section_title(layout->screen, title, note);
        table_print(table);
    }
}

// The steps from `first` to before `end` on one line; the earlier ones give way if they do not fit.
static char *join_steps(const struct layout *layout, const json_t *path, size_t first, size_t end)
{
    size_t room = layout->report->full_names ? SIZE_MAX : layout->screen->width - NUMBERS_WIDTH;
    g_autofree char *callee = callee_text(json_array_get(path, end - 1));
    g_autofree char *start =
        first ? g_strdup("") : short_name(layout, text_in(json_array_get(path, 0), "name"));
    GString *text = g_string_new(callee);
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = end; i-- > MAX(first, 1);) {
        const char *whole = text_in(json_array_get(path, i), "name");
        if (!g_hash_table_add(named, (char *)whole)) // A recursion is named once.
            continue;
        bool is_loop = g_str_equal(text_in(json_array_get(path, i), "kind"), "loop");
        if (is_loop && i + 1 < end) // The list of loops has them.
            continue;
        g_autofree char *name = short_name(layout, whole), *step = g_strconcat(" > ", name, NULL);
        if (i + 1 < end && strlen(start) + strlen(" > ...") + strlen(step) + text->len > room) {
            g_string_prepend(text, " > ...");
            break;
        }
        g_string_prepend(text, step);
    }
    return g_strchug(g_string_free(g_string_prepend(text, start), false));
}

// Marks the steps at which the path loses most, which start a new line.
static bool *find_line_starts(const json_t *path)
{
    size_t count = json_array_size(path);
    bool *starts = g_new0(bool, count + 1);
    for (unsigned line = 1; line < MAX_PATH_LINES; line++) {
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
    return number_in(step, "percent") >= MIN_PATH_PERCENT;
}

static void print_hot_path(const struct layout *layout)
{
    json_auto_t *path = json_copy(json_object_get(layout->summary, "hot_path"));
    for (size_t last = json_array_size(path); last-- > 1 && !is_worth_ending_at(path, last);)
        json_array_remove(path, last);
    if (json_array_size(path) == 0)
        return;
    g_autofree bool *starts = find_line_starts(path);
    OWNED(table) table = table_new(layout->screen, true);
    for (size_t first = 0, end = 1; end <= json_array_size(path); end++) {
        if (!starts[end])
            continue;
        g_autofree char *steps = join_steps(layout, path, first, end);
        add_numbers(table, json_array_get(path, end - 1));
        table_end_row(table, (struct table_tail){.name = steps});
        first = end;
    }
    print_section_title(layout->screen, "Hot path", NULL);
    table_print(table);
}

static bool print_memory(const struct layout *layout, bool leads)
{
    const json_t *variables = json_object_get(layout->summary, "variables");
    print_list(layout, "variables", "Variables", text_in(json_array_get(variables, 0), "metric"),
               leads ? 8 : 3, add_variable);
    print_list(layout, "leaks", "Leaks", "bytes never freed, by allocation site", leads ? 6 : 3,
               add_site);
    if (leads)
        print_list(layout, "allocations", "Allocation sites", "bytes allocated", 6, add_site);
    return json_array_size(variables) + json_array_size(json_object_get(layout->summary, "leaks"));
}

void print_entries(const struct report *report, const struct screen *screen, const json_t *summary)
{
    const struct layout layout = {report, screen, summary};
    const char *metric = report->query->metrics[0]->name;
    bool is_by_site = g_str_equal(metric, "Bytes Allocated") || g_str_equal(metric, "Bytes Leaked");
    bool is_by_variable = g_str_has_suffix(metric, BY_VARIABLE_SUFFIX);
    bool has_memory = print_memory(&layout, report->query->metrics[0]->unit != UNIT_SECONDS);
    if (!is_by_variable)
        print_hot_path(&layout);
    if (is_by_site)
        return;
    print_list(&layout, "lines", "Lines", NULL, has_memory ? 3 : 5, add_site);
    print_list(&layout, "loops", "Loops", NULL, has_memory ? 2 : 3, add_site);
    print_list(&layout, "functions", "Functions",
               report->query->expand ? "own cost" : "own cost, with the libraries that they call",
               has_memory ? 3 : 5, add_function);
}
