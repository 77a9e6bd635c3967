// The database reader, and every view of what it accepts. An input is the files of a database, with
// a separator after each.
#include "hpcmerge/report/formats.h"
#include "hpcmerge/report/html/snapshot.h"
#include "hpcmerge/report/views.h"
#include "libcommon/analysis/compare/compare.h"
#include "libcommon/formats/database/keyed_values.h"
#include "libcommon/formats/database/layout.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>
#include <unistd.h>

static void unpack(const uint8_t *bytes, size_t size)
{
    static const char separator[] = "<next file>";
    static const char *const names[] = {DB_META_FILE, DB_PROFILE_FILE, DB_CCT_FILE, DB_TRACE_FILE,
                                        DB_RUN_FILE,  DB_KEYED_FILE,   DB_LOOP_FILE};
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

// The page's own files are not installed here, so its data is made without them.
static void write_exports(const struct report *report, FILE *out)
{
    struct error err;
    for (size_t i = 0; i < format_count; i++) {
        if (!formats[i].has_views && (formats[i].compares || !report->costs->comparison))
            formats[i].write(report, out, &err);
    }
    AUTO(snapshot_clear) struct snapshot snapshot = {0};
    if (!report->costs->comparison)
        snapshot_take(&snapshot, report, &err);
}

static void write_views(struct report report, FILE *out)
{
    struct error err;
    if (!report.costs)
        return;
    write_exports(&report, out);
    for (size_t view = 0; view < views_count(); view++) {
        report.view = views_at(view);
        if (report.costs->comparison && report.view.layout == LAYOUT_NONE)
            continue;
        for (size_t i = 0; i < format_count; i++) {
            if (formats[i].has_views)
                formats[i].write(&report, out, &err);
        }
    }
}

static void report_on(const struct database *db, const struct query_text *text, FILE *out)
{
    struct error err;
    OWNED(query) query = query_parse(db, text, &err);
    if (!query)
        return;
    OWNED(costs) costs = costs_compute(query, SHOW_LIBRARIES, &err);
    OWNED(costs)
    comparison = compare_runs(query, query, COMPARE_WEAK_SCALING, SHOW_ONLY_WAITS, OWN_LOOPS, &err);
    struct report report = {db, text, query, costs, .view = views_at(0), .min_percent = -1};
    write_views(report, out);
    report.costs = comparison;
    write_views(report, out);
    if (!costs)
        return;
    // A run is of the same build as itself, so compare_runs never takes this way.
    const struct costs *runs[] = {costs, costs};
    AUTO(match_clear) struct match match = {0};
    AUTO(shared_tree_clear) struct shared_tree tree = {0};
    match_functions(&match, runs);
    shared_tree_build(&tree, &match, runs, NEW_LOOPS);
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
    keyed_values_close(db ? keyed_values_open(db, &err) : NULL);
    if (db && size % 2)
        report_on(db, &(struct query_text){.focus = none, .hide = none}, out);
    else if (db)
        report_on(db,
                  &(struct query_text){
                      .time = db->trace_count ? ":" : NULL, .focus = focus, .hide = hide},
                  out);
    return 0;
}
