#include "hpcmerge/report/html/excerpt.h"

#include "libcommon/analysis/viewer/listing.h"
#include "libcommon/analysis/viewer/plain_table.h"
#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/analysis/views/spread.h"

enum {
    BARS = 64,
    // For each row that a view may have:
    BARS_PER_ROW = 2,
    VALUES_READ_PER_ROW = 2000,
    SOURCE_LINES_PER_ROW = 16,
};

// The rows are in the order of their weight.
static bool add_spreads(const struct excerpt *excerpt, const struct listing *listing, json_t *rows,
                        struct error *err)
{
    const struct costs *costs = listing->analysis->costs;
    uint32_t peers = spread_peers(costs).count;
    uint64_t reading_left = (uint64_t)excerpt->rows * VALUES_READ_PER_ROW;
    uint32_t spreads_left = excerpt->rows * BARS_PER_ROW / CLAMP(peers, 1, BARS);
    for (unsigned i = 0; peers > 1 && i < listing->rows->len; i++) {
        const struct row *row = listing->rows->pdata[i];
        uint64_t reading = (uint64_t)row->member_count * costs->db->profile_count;
        if (spreads_left == 0 || reading > reading_left) {
            excerpt->shortfall->spreads = true;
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

static void add_contexts(const struct excerpt *excerpt, struct listing *listing)
{
    const char *key;
    const json_t *context;
    json_object_foreach(excerpt->leads->contexts, key, context)
        listing_add_found(listing, view_locate(listing->view, json_integer_value(context)));
}

// In the view of loops, their loops.
static void add_functions(const struct excerpt *excerpt, struct listing *listing)
{
    struct row *root = view_root(listing->view);
    for (uint32_t i = 0; i < root->child_count && json_array_size(listing->found) < excerpt->rows;
         i++) {
        const struct db_function *function = root->children[i].function;
        if (function && json_object_get(excerpt->leads->functions, function->name))
            listing_add_found(listing, &root->children[i]);
    }
}

static void add_rows(const struct excerpt *excerpt, struct listing *listing)
{
    struct view_limits limits = excerpt->limits;
    if (listing_add_costliest(listing, view_root(listing->view), limits, excerpt->rows))
        return;
    excerpt->shortfall->rows = true;
    if (limits.depth || limits.min_percent > 0)
        return;
    (view_is_tree(listing->view) ? add_contexts : add_functions)(excerpt, listing);
    json_array_clear(listing->found);
}

static json_t *take_views(const struct excerpt *excerpt, struct analysis *analysis,
                          struct error *err)
{
    json_auto_t *views = json_object();
    for (size_t kind = 0; kind < VIEW_KIND_COUNT; kind++) {
        OWNED(listing) listing = listing_new(analysis, kind);
        listing->with_contexts = true;
        add_rows(excerpt, listing);
        json_t *described = listing_describe(listing);
        json_object_set_new(views, view_names[kind], described);
        if (!add_spreads(excerpt, listing, json_object_get(described, "rows"), err))
            return NULL;
        g_clear_pointer(&analysis->views[kind], view_free); // Its rows may fill much memory.
    }
    return json_incref(views);
}

// False if it does not fit.
static bool take_text(const struct excerpt *excerpt, const struct run_model *model,
                      const struct db_file *file, size_t *lines_left)
{
    if (json_object_get(excerpt->texts, file->path))
        return true;
    json_auto_t *text = run_model_text(model, file);
    if (json_array_size(text) > *lines_left)
        return false;
    *lines_left -= json_array_size(text);
    json_object_set(excerpt->texts, file->path, text);
    return true;
}

// The costs by line of each file, or null where they do not fit. The leads take their room first.
static json_t *take_sources(const struct excerpt *excerpt, struct analysis *analysis,
                            bool is_expanded, struct error *err)
{
    const struct source_view *source = analysis_source(analysis, is_expanded, err);
    json_auto_t *by_path = source ? json_object() : NULL;
    size_t lines_left = (size_t)excerpt->rows * SOURCE_LINES_PER_ROW, text_left = lines_left;
    for (int wants_leads = true; source && wants_leads >= false; wants_leads--) {
        for (uint32_t i = 0; i < source->file_count; i++) {
            const struct file_cost *cost = &source->files[i];
            if (!!json_object_get(excerpt->leads->files, cost->file->path) != wants_leads)
                continue;
            bool fits = (wants_leads || i < excerpt->rows) && cost->line_count <= lines_left;
            json_t *lines =
                fits ? analysis_lines(analysis, is_expanded, cost->file, err) : json_null();
            if (!lines)
                return NULL;
            json_object_set_new(by_path, cost->file->path, lines);
            lines_left -= fits ? cost->line_count : 0;
            excerpt->shortfall->sources |=
                !fits || !take_text(excerpt, analysis->model, cost->file, &text_left);
        }
    }
    return json_incref(by_path);
}

json_t *excerpt_take(const struct excerpt *excerpt, struct analysis *analysis, struct error *err)
{
    bool is_expanded = !analysis->costs->origins;
    json_auto_t *views = take_views(excerpt, analysis, err);
    json_auto_t *lines = views ? take_sources(excerpt, analysis, is_expanded, err) : NULL;
    return lines ? json_pack("{sOsosO}", "views", views, "files",
                             analysis_files(analysis, is_expanded, excerpt->rows, err), "lines",
                             lines)
                 : NULL;
}

json_t *excerpt_take_tables(const struct analysis *analysis, bool by_metric)
{
    json_t *tables = json_object();
    for (const struct table_view *view = table_views; view < table_views + table_view_count;
         view++) {
        struct error err;
        if (view->ignores_metric != by_metric && view->has_data &&
            view->has_data(analysis->query->db))
            json_object_set_new(tables, view->name,
                                plain_table_describe(view, analysis, NULL, &err)
                                    ?: json_form_text(err.text));
    }
    return tables;
}
