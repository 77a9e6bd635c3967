#include "hpcmerge/report/html/excerpt.h"

#include "libcommon/analysis/viewer/listing.h"
#include "libcommon/analysis/viewer/plain_table.h"
#include "libcommon/analysis/views/spread.h"

enum {
    BARS = 64,
    // For each row that a view may have:
    BARS_PER_ROW = 2,
    VALUES_READ_PER_ROW = 2000,
    SOURCE_LINES_PER_ROW = 16,
};

struct shortfall {
    bool rows, spreads;
};

struct sources {
    json_t *costs; // by path
    size_t lines_left;
    uint32_t whole_count; // of the files that have their text too
};

// The rows are in the order of their weight.
static bool add_spreads(const struct excerpt *excerpt, const struct listing *listing, json_t *rows,
                        struct shortfall *shortfall, struct error *err)
{
    const struct costs *costs = listing->analysis->costs;
    uint32_t peers = spread_peers(costs).count;
    uint64_t reading_left = (uint64_t)excerpt->rows * VALUES_READ_PER_ROW;
    uint32_t spreads_left = excerpt->rows * BARS_PER_ROW / CLAMP(peers, 1, BARS);
    for (unsigned i = 0; peers > 1 && i < listing->rows->len; i++) {
        const struct row *row = listing->rows->pdata[i];
        uint64_t reading = (uint64_t)row->member_count * costs->db->profile_count;
        if (spreads_left == 0 || reading > reading_left) {
            shortfall->spreads = true;
            continue;
        }
        spreads_left--;
        reading_left -= reading;
        json_t *spread = analysis_spread(listing->view, row, BARS, err);
        if (!spread)
            return false;
        json_object_set_new(json_array_get(rows, i), "spread", spread);
    }
    return true;
}

static json_t *take_views(const struct excerpt *excerpt, struct analysis *analysis,
                          struct shortfall *shortfall, struct error *err)
{
    json_auto_t *views = json_object();
    for (size_t kind = 0; kind < VIEW_KIND_COUNT; kind++) {
        OWNED(listing) listing = listing_new(analysis, kind);
        listing->with_contexts = true;
        struct row *root = view_root(listing->view);
        shortfall->rows |= !listing_add_costliest(listing, root, excerpt->limits, excerpt->rows);
        json_t *described = listing_describe(listing);
        json_object_set_new(views, view_names[kind], described);
        if (!add_spreads(excerpt, listing, json_object_get(described, "rows"), shortfall, err))
            return NULL;
        g_clear_pointer(&analysis->views[kind], view_free); // Its rows may fill much memory.
    }
    return json_incref(views);
}

// Adds the costs by line, and the text, of each file that fits and is not there yet.
static bool take_sources(const struct excerpt *excerpt, struct analysis *analysis, bool is_expanded,
                         struct sources *sources, struct error *err)
{
    const struct source_view *source = analysis_source(analysis, is_expanded, err);
    for (uint32_t i = 0; source && i < source->file_count; i++) {
        const struct file_cost *cost = &source->files[i];
        if (json_object_get(sources->costs, cost->file->path) || i >= excerpt->rows ||
            cost->line_count > sources->lines_left)
            continue;
        json_t *lines = analysis_lines(analysis, false, cost->file, err);
        if (!lines)
            return false;
        sources->lines_left -= cost->line_count;
        json_object_set_new(sources->costs, cost->file->path, lines);
        json_auto_t *text = json_object_get(excerpt->texts, cost->file->path)
                                ? NULL
                                : run_model_text(analysis->model, cost->file);
        if (json_array_size(text) > sources->lines_left)
            continue;
        sources->lines_left -= json_array_size(text);
        sources->whole_count++;
        if (text)
            json_object_set(excerpt->texts, cost->file->path, text);
    }
    return source;
}

static json_t *take_tables(const struct analysis *analysis, struct error *err)
{
    json_auto_t *tables = json_object();
    for (const struct table_view *view = table_views; view < table_views + table_view_count;
         view++) {
        if (!view->has_data || !view->has_data(analysis->query->db))
            continue;
        json_t *table = plain_table_describe(view, analysis, err);
        if (!table)
            return NULL;
        json_object_set_new(tables, view->name, table);
    }
    return json_incref(tables);
}

json_t *excerpt_take(const struct excerpt *excerpt, struct analysis *analysis, struct error *err)
{
    struct shortfall shortfall = {0};
    json_auto_t *summary = analysis_summary(analysis, err);
    json_auto_t *views = summary ? take_views(excerpt, analysis, &shortfall, err) : NULL;
    json_auto_t *tables = views ? take_tables(analysis, err) : NULL;
    json_auto_t *lines = json_object();
    struct sources sources = {lines, .lines_left = (size_t)excerpt->rows * SOURCE_LINES_PER_ROW};
    // The user's own files come first; rows of the tables also lead to those of libraries.
    if (!tables || !take_sources(excerpt, analysis, false, &sources, err) ||
        !take_sources(excerpt, analysis, true, &sources, err))
        return NULL;
    uint32_t file_count = analysis->expanded_source->file_count;

    const char *metric = analysis->query->metrics[0]->name;
    if (shortfall.rows)
        json_array_append_new(excerpt->omissions,
                              json_sprintf("%s: a view holds up to %u of its costliest rows, and "
                                           "marks where others are missing.",
                                           metric, excerpt->rows));
    if (shortfall.spreads)
        json_array_append_new(
            excerpt->omissions,
            json_sprintf("%s: only some rows have their spread over the run.", metric));
    if (sources.whole_count < file_count)
        json_array_append_new(excerpt->omissions,
                              json_sprintf("%s: %u of %u source files did not fit.", metric,
                                           file_count - sources.whole_count, file_count));
    return json_pack("{sOsOsOsosO}", "summary", summary, "tables", tables, "views", views, "files",
                     analysis_files(analysis, false, excerpt->rows, err), "lines", lines);
}
