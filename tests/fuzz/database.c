// The database reader, and the views of what it accepts. An input is the files of a database, with
// a separator after each. Its checksum picks one query and one view, so that many inputs are tried.
#include "hpcmerge/report/formats.h"
#include "hpcmerge/report/html/snapshot.h"
#include "hpcmerge/report/views.h"
#include "libcommon/analysis/compare/compare.h"
#include "libcommon/formats/database/layout.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>
#include <unistd.h>
#include <zlib.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);

static const char separator[] = "<next file>";
static const char *const names[] = {DB_META_FILE, DB_PROFILE_FILE, DB_CCT_FILE, DB_TRACE_FILE,
                                    DB_RUN_FILE,  DB_KEYED_FILE,   DB_LOOP_FILE};

// Changes one file and keeps its size, so that the small ones get as many changes as the large.
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    uint8_t *start = bytes, *end = memmem(bytes, size, separator, strlen(separator));
    for (size_t file = seed % (G_N_ELEMENTS(names) + 1); end && file > 0; file--) {
        start = end + strlen(separator);
        end = memmem(start, bytes + size - start, separator, strlen(separator));
    }
    if (!end || end == start)
        return LLVMFuzzerMutate(bytes, size, capacity);
    LLVMFuzzerMutate(start, end - start, end - start);
    return size;
}

static void unpack(const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const uint8_t *end = memmem(bytes, size, separator, strlen(separator));
        unlink(names[i]);
        if (!end)
            continue;
        if (end > bytes)
            fuzz_file(names[i], bytes, end - bytes);
        size -= end + strlen(separator) - bytes;
        bytes = end + strlen(separator);
    }
}

// Takes one of so many choices from a number.
static size_t choose(uint32_t *choices, size_t count)
{
    size_t choice = *choices % count;
    *choices /= count;
    return choice;
}

// The page's own files are not installed here, so its data is made without them.
static void write_exports(const struct report *report, FILE *out)
{
    struct error err;
    for (size_t i = 0; i < format_count; i++) {
        if (!formats[i].has_views && (formats[i].compares || !report->costs->comparison))
            formats[i].write(report, out, &err);
    }
    // A page repeats its work for each metric, of which a time window leaves few.
    bool is_quick = report->db->metric_count <= 8 || report->query->windowed;
    GArray *parts = is_quick && !report->costs->comparison ? snapshot_take(report, &err) : NULL;
    if (parts)
        g_array_unref(parts);
}

static void write_view(struct report report, FILE *out)
{
    struct error err;
    if (report.costs->comparison && report.view.layout == LAYOUT_NONE)
        return;
    do {
        for (size_t i = 0; i < format_count; i++) {
            if (formats[i].has_views)
                formats[i].write(&report, out, &err);
        }
    } while (++report.grouping < MAX_GROUPINGS && report.view.groupings[report.grouping]);
}

// A run is of the same build as itself, so compare_runs never takes this way.
static void match_with_itself(const struct costs *costs)
{
    const struct costs *runs[] = {costs, costs};
    AUTO(match_clear) struct match match = {0};
    AUTO(shared_tree_clear) struct shared_tree tree = {0};
    match_functions(&match, runs);
    shared_tree_build(&tree, &match, runs, NEW_LOOPS);
}

static void report_on(const struct database *db, const struct query_text *text, uint32_t choices,
                      FILE *out)
{
    struct error err;
    OWNED(query) query = query_parse(db, text, &err);
    if (!query)
        return;
    bool compares = choose(&choices, 4) == 0;
    OWNED(costs)
    costs = compares
                ? compare_runs(query, query, COMPARE_WEAK_SCALING, SHOW_ONLY_WAITS, OWN_LOOPS, &err)
                : costs_compute(query, SHOW_LIBRARIES, &err);
    if (!costs)
        return;
    size_t view = choose(&choices, views_count() + 1);
    struct report report = {
        db, text, query, costs, .view = views_at(view % views_count()), .min_percent = -1};
    if (view == views_count())
        write_exports(&report, out);
    else
        write_view(report, out);
    if (view == 0 && !compares)
        match_with_itself(costs);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static FILE *out;
    static const char *const none[] = {NULL}, *const focus[] = {"e", NULL},
                             *const hide[] = {"^ma", NULL};
    if (!out)
        out = fopen("/dev/null", "w");
    unpack(bytes, size);
    struct error err;
    OWNED(database) db = database_open(".", &err);
    if (!db) {
        database_close(database_open_traces(".", &err));
        return 0;
    }
    uint32_t choices = crc32_z(0, bytes, size);
    const char *metrics[] = {
        db->metric_count ? db->metrics[choose(&choices, db->metric_count)].name : NULL, NULL};
    struct query_text queries[] = {
        {.focus = none, .hide = none},
        {.metrics = metrics, .focus = none, .hide = none},
        {.time = db->trace_count ? ":" : NULL, .focus = focus, .hide = hide}};
    const struct query_text *text = &queries[choose(&choices, G_N_ELEMENTS(queries))];
    report_on(db, text, choices, out);
    return 0;
}
