#include "hpcmerge/report/html/snapshot.h"

#include "hpcmerge/report/html/excerpt.h"
#include "hpcmerge/report/html/packed_timeline.h"
#include "libcommon/analysis/viewer/blamed.h"
#include "libcommon/analysis/viewer/packing.h"

enum {
    MAX_ANSWER_BYTES = 4 << 20, // packed; beyond these, half as much is tried
    MAX_TILE_BYTES = 2 << 20,
    ROWS = 4000,           // in each view of the first metric
    LATER_METRIC_PART = 4, // The others get a quarter of that.
    // Each metric takes a pass over the contexts and threads, so a large database gets fewer.
    MIN_METRICS = 6,
    MAX_METRICS_KEPT = 64,
    CONTEXTS_READ = 1 << 20,
    CONTEXTS_PER_THREAD = 16,
};

struct taking {
    const struct report *report;
    const struct run_model *model;
    json_t *leading;    // the first summary, and the tables that all metrics share
    struct leads leads; // of those
    bool has_idle_switch;
    GArray *parts;
};

static void part_clear(void *part)
{
    g_free(((struct snapshot_part *)part)->id);
    g_bytes_unref(((struct snapshot_part *)part)->bytes);
}

// These take `id`, and the reference to the contents.
static void add_part(const struct taking *taking, char *id, GBytes *bytes)
{
    g_array_append_vals(taking->parts, &(struct snapshot_part){id, bytes}, 1);
}

static void add_answer(const struct taking *taking, char *id, json_t *answer)
{
    g_autoptr(GBytes) text = pack_json(answer);
    add_part(taking, id, pack_deflate(text, PACK_SMALL));
}

static void add_tiles(const struct taking *taking, json_t *omissions)
{
    const struct query *query = taking->report->query;
    bool has_two = taking->has_idle_switch && taking->model->idle_count;
    size_t most_bytes = MAX_TILE_BYTES / (has_two ? 2 : 1);
    struct packed_timeline tile =
        packed_timeline_take(taking->model, query, query->keeps_idle, most_bytes);
    add_part(taking, g_strdup("tile"), tile.bytes);
    if (has_two)
        add_part(taking, g_strdup("tile-idle"),
                 packed_timeline_take(taking->model, query, true, most_bytes).bytes);
    json_array_append_new(omissions,
                          json_sprintf("The timeline holds %u of %u threads, at %u moments each.",
                                       tile.row_count, tile.thread_count, tile.width));
}

// The page must not pass a part of the run off as the whole.
static json_t *describe_selection(const struct query_text *text)
{
    g_autoptr(GString) options = g_string_new(NULL);
    const char *singles[][2] = {
        {"rank", text->ranks}, {"thread", text->threads}, {"time", text->time}};
    for (size_t i = 0; i < G_N_ELEMENTS(singles); i++) {
        if (singles[i][1])
            g_string_append_printf(options, "--%s %s ", singles[i][0], singles[i][1]);
    }
    for (const char *const *pattern = text->focus; pattern && *pattern; pattern++)
        g_string_append_printf(options, "--focus %s ", *pattern);
    for (const char *const *pattern = text->hide; pattern && *pattern; pattern++)
        g_string_append_printf(options, "--hide %s ", *pattern);
    if (text->all_threads)
        g_string_append(options, "--all-threads");
    return json_string(g_strchomp(options->str));
}

static const char *name_of(const json_t *metric)
{
    return json_string_value(json_object_get(metric, "name"));
}

// The leads stay. A time window is read anew for each metric, and only for those that are times.
static void drop_metrics(const struct taking *taking, json_t *metrics, json_t *omissions)
{
    const struct database *db = taking->model->db;
    bool is_windowed = taking->report->query->windowed;
    size_t size = db->context_count + (size_t)CONTEXTS_PER_THREAD * db->profile_count;
    size_t count = json_array_size(metrics),
           most = is_windowed ? 1 : CLAMP(CONTEXTS_READ / size, MIN_METRICS, MAX_METRICS_KEPT);
    for (size_t i = count; i-- > 1 && json_array_size(metrics) > most;) {
        const char *name = name_of(json_array_get(metrics, i));
        if (!json_object_get(taking->leads.metrics, name) ||
            (is_windowed && metric_named(db, name)->unit != UNIT_SECONDS))
            json_array_remove(metrics, i);
    }
    if (json_array_size(metrics) < count)
        json_array_append_new(omissions,
                              json_sprintf("%zu of the %zu metrics are here; --metric chooses the "
                                           "first.",
                                           json_array_size(metrics), count));
}

static json_t *describe_run(const struct taking *taking)
{
    const struct report *report = taking->report;
    const struct query *query = report->query;
    json_t *run = run_model_describe(taking->model, query->metrics[0]), *omissions = json_array();
    drop_metrics(taking, json_object_get(run, "metrics"), omissions);
    if (report->depth)
        json_array_append_new(omissions, json_sprintf("The views end at depth %u.", report->depth));
    if (report->min_percent > 0)
        json_array_append_new(omissions,
                              json_sprintf("Rows below %g%% are left out.", report->min_percent));
    if (query->windowed) {
        uint64_t begin = taking->model->timeline->begin;
        json_object_set_new(run, "window",
                            json_pack("[II]", (json_int_t)(query->from_ns - begin),
                                      (json_int_t)(query->to_ns - begin)));
    }
    json_object_set_new(run, "expanded", json_boolean(query->expand));
    json_object_set_new(run, "leftOutThreads", json_integer(query->idle_count));
    json_object_set_new(run, "blame", blamed_describe(taking->model, query->selected, 0, 0));
    json_object_set_new(run, "databases", json_array());
    json_object_set_new(run, "selection", describe_selection(report->query_text));
    json_object_set_new(run, "omissions", omissions);
    return run;
}

// A Profile. The view without libraries has fewer rows, and gets half the room.
static json_t *take_profile(const struct taking *taking, struct query_text text,
                            struct analysis *shown, struct excerpt excerpt, struct error *err)
{
    json_auto_t *summary = analysis_summary(shown, err);
    if (!summary)
        return NULL;
    AUTO(leads_clear) struct leads leads = leads_new();
    leads_add(&leads, taking->leading);
    leads_add(&leads, summary);
    excerpt.leads = &leads;
    text.expand = false;
    struct excerpt half = excerpt;
    half.rows /= 2;
    OWNED(analysis) hidden = analysis_new(taking->model, &text, HIDE_LIBRARIES, err);
    json_auto_t *without = hidden ? excerpt_take(&half, hidden, err) : NULL;
    json_auto_t *with = without ? excerpt_take(&excerpt, shown, err) : NULL;
    return with ? json_pack("{sOsosOsO}", "summary", summary, "tables",
                            excerpt_take_tables(shown, true), "withLibraries", with,
                            "withoutLibraries", without)
                : NULL;
}

// `text` names the metric. Where that leaves out no idle threads, they change only the tables.
static bool add_metric(const struct taking *taking, size_t number, struct query_text text,
                       struct analysis *analysis, struct excerpt excerpt, struct error *err)
{
    json_t *profile = take_profile(taking, text, analysis, excerpt, err);
    if (!profile)
        return false;
    add_answer(taking, g_strdup_printf("profile-%zu", number), profile);
    if (!taking->has_idle_switch)
        return true;
    text.all_threads = true;
    excerpt.rows /= 2;
    OWNED(analysis) all = analysis_new(taking->model, &text, SHOW_LIBRARIES, err);
    profile = !all ? NULL
              : analysis->query->idle_count
                  ? take_profile(taking, text, all, excerpt, err)
                  : json_pack("{so}", "tables", excerpt_take_tables(all, true));
    if (profile)
        add_answer(taking, g_strdup_printf("profile-%zu-idle", number), profile);
    return profile;
}

static void tell_shortfall(struct shortfall shortfall, json_t *omissions)
{
    if (shortfall.rows)
        json_array_append_new(
            omissions,
            json_string(
                "Large views hold only their costliest rows, and mark where others are missing."));
    if (shortfall.spreads)
        json_array_append_new(
            omissions, json_string("Only the costliest rows have their spread over the run."));
    if (shortfall.sources)
        json_array_append_new(omissions, json_string("Some source files did not fit."));
}

static bool add_answers(const struct taking *taking, struct analysis *first, const json_t *start,
                        uint32_t rows, struct error *err)
{
    const struct report *report = taking->report;
    json_auto_t *index = json_deep_copy(start), *texts = json_object();
    json_t *run = json_object_get(index, "run");
    const json_t *metrics = json_object_get(run, "metrics");
    struct shortfall shortfall = {0};
    struct excerpt excerpt = {{report->depth, MAX(report->min_percent, 0)},
                              rows,
                              .texts = texts,
                              .shortfall = &shortfall};
    if (!add_metric(taking, 0, *report->query_text, first, excerpt, err))
        return false;
    excerpt.rows /= LATER_METRIC_PART;
    for (size_t i = 1; i < json_array_size(metrics); i++) {
        struct query_text text = *report->query_text;
        text.metrics = (const char *[]){name_of(json_array_get(metrics, i)), NULL};
        OWNED(analysis) analysis = analysis_new(taking->model, &text, SHOW_LIBRARIES, err);
        if (!analysis || !add_metric(taking, i, text, analysis, excerpt, err))
            return false;
    }
    tell_shortfall(shortfall, json_object_get(run, "omissions"));
    add_answer(taking, g_strdup("texts"), json_incref(texts));
    add_answer(taking, g_strdup("snapshot"), json_incref(index));
    return true;
}

static size_t size_from(const GArray *parts, unsigned first)
{
    size_t size = 0;
    for (unsigned i = first; i < parts->len; i++)
        size += g_bytes_get_size(g_array_index(parts, struct snapshot_part, i).bytes);
    return size;
}

static bool add_parts(const struct taking *taking, struct error *err)
{
    OWNED(analysis)
    first = analysis_new(taking->model, taking->report->query_text, SHOW_LIBRARIES, err);
    json_auto_t *summary = first ? analysis_summary(first, err) : NULL;
    if (!summary)
        return false;
    json_t *tables = excerpt_take_tables(first, false);
    json_array_append(taking->leading, summary);
    json_array_append(taking->leading, tables);
    leads_add(&taking->leads, taking->leading);
    const struct db_metric *blame = metric_with_role(taking->model->db, METRIC_WAITING_CAUSED);
    if (blame)
        json_object_set(taking->leads.metrics, blame->name, json_true());

    json_t *run = describe_run(taking);
    json_auto_t *index = json_pack("{soso}", "run", run, "tables", tables);
    if (json_integer_value(json_object_get(run, "duration")))
        add_tiles(taking, json_object_get(run, "omissions"));
    for (uint32_t rows = ROWS, tile_count = taking->parts->len;; rows /= 2) {
        if (!add_answers(taking, first, index, rows, err))
            return false;
        if (rows == 0 || size_from(taking->parts, tile_count) <= MAX_ANSWER_BYTES)
            return true;
        g_array_set_size(taking->parts, tile_count);
    }
}

GArray *snapshot_take(const struct report *report, struct error *err)
{
    OWNED(timeline) timeline = timeline_new(report->db);
    OWNED(run_model) model = run_model_new(report->db, timeline);
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(struct snapshot_part));
    g_array_set_clear_func(parts, part_clear);
    AUTO(leads_clear) struct leads leads = leads_new();
    json_auto_t *leading = json_array();
    bool has_idle = model->idle_count || report->query->idle_count;
    struct taking taking = {report, model, leading, leads, has_idle && !report->query->keeps_idle,
                            parts};
    return add_parts(&taking, err) ? g_steal_pointer(&parts) : NULL;
}
