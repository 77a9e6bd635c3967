#include "hpcmerge/report/text/lists.h"

#include "hpcmerge/report/text/hot_path.h"
#include "libcommon/formats/database/labels.h"

enum { OWN_LISTS = 6, MAX_PATH_ROWS = 4, TALL_SCREEN = 36 };
static const double MIN_PERCENT = 1;

struct list {
    const char *key, *title, *note;
    entry_fn *add; // NULL for the hot path
    size_t length; // at first, the least
    size_t most;
};

void print_section_gap(const struct screen *screen)
{
    if (screen->height >= TALL_SCREEN)
        fputc('\n', screen->out);
}

// Returns their number, which is at most OWN_LISTS and one for each section.
static size_t choose_lists(const struct layout *layout, struct list *lists)
{
    const struct query *query = layout->report->query;
    const struct db_metric *metric = query->metrics[0];
    const json_t *variable = json_array_get(json_object_get(layout->summary, "variables"), 0);
    size_t count = 0;
    lists[count++] = (struct list){"variables", "Variables", text_in(variable, "metric"),
                                   entry_add_variable, .length = 3};
    size_t i;
    const json_t *section;
    json_array_foreach(json_object_get(layout->summary, "sections"), i, section)
    {
        if (!*text_in(section, "text"))
            lists[count++] = (struct list){text_in(section, "member"), text_in(section, "title"),
                                           text_in(section, "note"), entry_add_site, .length = 3};
    }
    if (query->metrics[0]->unit != UNIT_SECONDS)
        lists[count++] = (struct list){"allocations", "Allocation sites", "bytes allocated",
                                       entry_add_site, .length = 3};
    if (!metric->by_variable)
        lists[count++] = (struct list){"hot_path", "Hot path", "", .length = 2};
    if (metric->role == METRIC_ALLOCATED || metric->role == METRIC_LEAKED)
        return count;
    lists[count++] = (struct list){"lines", "Lines", "", entry_add_site, .length = 2};
    lists[count++] = (struct list){"loops", "Loops", "", entry_add_site, .length = 1};
    lists[count++] =
        (struct list){"functions", "Functions",
                      query->expand ? "own cost" : "own cost, with the libraries that they call",
                      entry_add_function, .length = 2};
    return count;
}

// Those above the threshold. In a flat profile even the costliest function is below it.
static size_t count_entries(const struct layout *layout, const struct list *list)
{
    const json_t *entries = json_object_get(layout->summary, list->key);
    double least = report_limits(layout->report, MIN_PERCENT).min_percent;
    if (list->add == entry_add_function && layout->report->min_percent < 0)
        least = MIN(least, number_in(json_array_get(entries, 0), "percent") / 10);
    size_t count = 0;
    while (count < json_array_size(entries) &&
           number_in(json_array_get(entries, count), "percent") >= least)
        count++;
    return count;
}

static struct table *tabulate(const struct layout *layout, const struct list *list, size_t length)
{
    struct table *table = table_new(layout->screen, layout->report->full_names);
    if (!list->add)
        hot_path_add(layout, table, length);
    for (size_t i = 0; list->add && i < length; i++) {
        const json_t *entry = json_array_get(json_object_get(layout->summary, list->key), i);
        entry_add_numbers(table, entry);
        list->add(layout, table, entry);
    }
    return table;
}

// The rows that are left over go to each list in turn.
static void share_rows(const struct layout *layout, struct list *lists, size_t count, size_t rows)
{
    size_t taken = 0, gap = layout->screen->height >= TALL_SCREEN;
    for (struct list *list = lists; list < lists + count; list++) {
        OWNED(table) path = list->add ? NULL : tabulate(layout, list, MAX_PATH_ROWS);
        list->most = path ? table_row_count(path) : count_entries(layout, list);
        list->length = MIN(list->length, list->most);
        taken += list->length ? (taken ? gap : 0) + 1 + list->length : 0;
    }
    // Findings can take the room even of those first entries. The last lists give way.
    struct list *first = lists;
    while (first < lists + count - 1 && !first->length)
        first++;
    for (struct list *list = lists + count - 1; list > first && taken > rows; list--) {
        size_t kept = list->length > taken - rows ? list->length - (taken - rows) : 0;
        taken -= list->length - kept + (list->length && !kept ? 1 + gap : 0);
        list->length = list->most = kept;
    }
    for (size_t before = 0; before < taken;) {
        before = taken;
        for (struct list *list = lists; list < lists + count && taken < rows; list++) {
            taken += list->length < list->most;
            list->length += list->length < list->most;
        }
    }
}

void print_lists(const struct layout *layout, size_t rows)
{
    size_t sections = json_array_size(json_object_get(layout->summary, "sections"));
    g_autofree struct list *lists = g_new(struct list, OWN_LISTS + sections);
    size_t count = choose_lists(layout, lists), printed = 0;
    share_rows(layout, lists, count, rows);
    for (const struct list *list = lists; list < lists + count; list++) {
        if (list->length == 0)
            continue;
        if (printed++)
            print_section_gap(layout->screen);
        g_autofree char *lead = g_strconcat(list->title, *list->note ? "  " : "", NULL);
        screen_paragraph(layout->screen, BOLD, lead, FAINT, list->note);
        OWNED(table) table = tabulate(layout, list, list->length);
        table_print(table);
    }
}
