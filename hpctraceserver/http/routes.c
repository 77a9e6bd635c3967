#include "hpctraceserver/http/routes.h"

#include "libcommon/analysis/viewer/blamed.h"
#include "libcommon/analysis/viewer/packing.h"
#include "libcommon/analysis/viewer/plain_table.h"
#include "libcommon/analysis/viewer/row_id.h"
#include "libcommon/analysis/viewer/tile.h"

enum {
    MAX_MATCHES = 200,
    MAX_BARS = 256,
    MAX_FILES = 100000,
    MAX_FLAME_BOXES = 10000,
    FLAME_WIDTH = 2000, // pixels; a box narrower than one of them is left out
};

static bool is_outdated(const struct call *call)
{
    return served_is_outdated(engine_database(call->engine, call->database));
}

static GBytes *answer_run(const struct call *call, G_GNUC_UNUSED struct error *err)
{
    struct error no_metrics;
    OWNED(query)
    query = query_parse(call->model->db, &(struct query_text){.all_threads = true}, &no_metrics);
    json_t *run = run_model_describe(call->model, query ? query->metrics[0] : NULL);
    json_t *databases = json_array();
    for (size_t i = 0; i < engine_database_count(call->engine); i++) {
        g_autofree char *name = g_filename_display_name(engine_database(call->engine, i)->path);
        json_array_append_new(databases, json_string(name));
    }
    json_object_set_new(run, "databases", databases);
    json_object_set_new(run, "outdated", json_boolean(is_outdated(call)));
    return pack_json(run);
}

static struct query *choose_threads(const struct call *call, struct error *err)
{
    struct query_text text = {.ranks = request_text(call->request, "ranks"),
                              .threads = request_text(call->request, "threads"),
                              .all_threads = true};
    return query_parse(call->model->db, &text, err);
}

static GBytes *answer_check(const struct call *call, struct error *err)
{
    OWNED(query) query = choose_threads(call, err);
    return query ? pack_json(json_true()) : NULL;
}

static const struct db_file *find_file(const struct request *request, const struct run_model *model,
                                       struct error *err)
{
    const char *path = request_text(request, "file");
    const struct db_file *file = path ? run_model_find_file(model, path) : NULL;
    if (!file)
        error_set(err, "the database knows no such source file");
    return file;
}

static GBytes *answer_text(const struct call *call, struct error *err)
{
    const struct db_file *file = find_file(call->request, call->model, err);
    if (!file)
        return NULL;
    // The copy that lies there now may be of another version than the costs are.
    return pack_json(is_outdated(call) ? json_null() : run_model_text(call->model, file));
}

static bool read_tile(const struct call *call, struct tile *tile, struct error *err)
{
    const struct request *request = call->request;
    const struct timeline *timeline = call->model->timeline;
    long duration = (long)MIN(timeline->end - timeline->begin, LONG_MAX);
    long first = 0, count = UINT32_MAX, rows = 1000, width = 2000, from = 0, to = duration;
    if (duration == 0)
        return error_set(err, "the database has no traces");
    if (!request_number(request, "first", 0, UINT32_MAX, &first, err) ||
        !request_number(request, "count", 1, UINT32_MAX, &count, err) ||
        !request_number(request, "rows", 1, MAX_TILE_ROWS, &rows, err) ||
        !request_number(request, "width", 1, MAX_TILE_WIDTH, &width, err) ||
        !request_number(request, "from", 0, duration - 1, &from, err) ||
        !request_number(request, "to", from + 1, LONG_MAX, &to, err))
        return false;
    bool with_idle = request_says(request, "idle", "show") || request_text(request, "threads");
    *tile = (struct tile){.with_idle = with_idle,
                          .first = first,
                          .count = count,
                          .row_count = rows,
                          .width = width,
                          .begin = timeline->begin + from,
                          .end = timeline->begin + MIN(to, duration)};
    return true;
}

static GBytes *answer_tile(const struct call *call, struct error *err)
{
    struct tile tile = {0};
    OWNED(query) query = choose_threads(call, err);
    if (!query || !read_tile(call, &tile, err))
        return NULL;
    tile.selected = query->selected;
    tile_choose_lines(&tile, call->model);

    struct engine_view view = {.database = call->database,
                               .lines = tile.lines,
                               .row_count = tile.row_count,
                               .width = tile.width,
                               .begin = tile.begin,
                               .end = tile.end};
    g_autofree uint32_t *grid = engine_sample(call->engine, &view);
    return tile_encode(&tile, call->model, grid);
}

static GBytes *answer_blame(const struct call *call, struct error *err)
{
    struct tile area = {0};
    OWNED(query) query = choose_threads(call, err);
    return query && read_tile(call, &area, err)
               ? pack_json(blamed_describe(call->model, query->selected, area.begin, area.end))
               : NULL;
}

static json_t *answer_summary(G_GNUC_UNUSED const struct request *request,
                              struct analysis *analysis, struct error *err)
{
    return analysis_summary(analysis, err);
}

static bool list_children(struct listing *listing, const struct request *request, struct row *row,
                          struct error *err)
{
    long skip = 0;
    if (!request_number(request, "skip", 0, UINT32_MAX, &skip, err))
        return false;
    if (!request_text(request, "skip"))
        listing_add_with_siblings(listing, row);
    listing_add_children(listing, row, skip);
    return true;
}

static void list_wide(struct listing *listing, struct row *row)
{
    double percent = costs_percent(listing->analysis->costs, row->inclusive[0]);
    struct view_limits limits = {.min_percent = percent / FLAME_WIDTH};
    listing_add_costliest(listing, row, limits, MAX_FLAME_BOXES);
}

static void list_matches(struct listing *listing, const char *text)
{
    g_autoptr(GPtrArray) found = view_search(listing->view, text ? text : "", MAX_MATCHES);
    for (unsigned i = 0; i < found->len; i++)
        listing_add_found(listing, found->pdata[i]);
}

static bool list_identified(struct listing *listing, const char *id, struct error *err)
{
    struct row *row = row_id_find(listing->view, id ? id : "", err);
    if (!row)
        return false;
    listing_add_with_siblings(listing, row);
    listing_add_found(listing, row);
    return true;
}

static json_t *answer_rows(const struct request *request, struct analysis *analysis,
                           struct error *err)
{
    enum { CHILDREN, HOT, WIDE, SEARCH, ID };
    static const char *const openings[] = {"children", "hot", "wide", "search", "id"};
    size_t kind = VIEW_TOP_DOWN, opening = CHILDREN;
    if (!request_choice(request, "view", view_names, VIEW_KIND_COUNT, &kind, err) ||
        !request_choice(request, "open", openings, G_N_ELEMENTS(openings), &opening, err))
        return NULL;
    OWNED(listing) listing = listing_new(analysis, kind);
    struct row *row = request_row(request, listing->view, err);
    if (!row || (opening == CHILDREN && !list_children(listing, request, row, err)) ||
        (opening == ID && !list_identified(listing, request_text(request, "id"), err)))
        return NULL;
    if (opening == HOT)
        listing_add_hot_path(listing, row);
    if (opening == WIDE)
        list_wide(listing, row);
    if (opening == SEARCH)
        list_matches(listing, request_text(request, "text"));
    return listing_describe(listing);
}

static json_t *answer_spread(const struct request *request, struct analysis *analysis,
                             struct error *err)
{
    size_t kind = VIEW_TOP_DOWN;
    if (!request_choice(request, "view", view_names, VIEW_KIND_COUNT, &kind, err))
        return NULL;
    struct view *view = analysis_view(analysis, kind);
    const struct row *row = request_row(request, view, err);
    return row ? analysis_spread(view, row, MAX_BARS, err) : NULL;
}

static json_t *answer_files(const struct request *request, struct analysis *analysis,
                            struct error *err)
{
    return analysis_files(analysis, !request_hides_libraries(request), MAX_FILES, err);
}

static json_t *answer_lines(const struct request *request, struct analysis *analysis,
                            struct error *err)
{
    const struct db_file *file = find_file(request, analysis->model, err);
    return file ? analysis_lines(analysis, !request_hides_libraries(request), file, err) : NULL;
}

static json_t *answer_table(const struct request *request, struct analysis *analysis,
                            struct error *err)
{
    for (size_t i = 0; i < table_view_count; i++) {
        if (request_says(request, "view", table_views[i].name))
            return plain_table_describe(&table_views[i], analysis, request_text(request, "sort"),
                                        err);
    }
    error_set(err, "there is no such table");
    return NULL;
}

#define JSON "application/json"

static const struct route routes[] = {
    {"/api/run", JSON, .about_database = answer_run},
    {"/api/check", JSON, .about_database = answer_check},
    {"/api/text", JSON, .about_database = answer_text},
    {"/api/tile", "application/octet-stream", .about_database = answer_tile},
    {"/api/blame", JSON, .about_database = answer_blame},
    {"/api/summary", JSON, .about_profile = answer_summary},
    {"/api/rows", JSON, .about_profile = answer_rows},
    {"/api/spread", JSON, .about_profile = answer_spread},
    {"/api/files", JSON, .about_profile = answer_files},
    {"/api/lines", JSON, .about_profile = answer_lines},
    {"/api/table", JSON, .about_profile = answer_table},
};

const struct route *route_find(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
        if (g_str_equal(routes[i].path, path))
            return &routes[i];
    }
    return NULL;
}
