#include "hpcmerge/report/html/snapshot.h"

#include "hpcmerge/report/html/excerpt.h"
#include "libcommon/analysis/viewer/blamed.h"
#include "libcommon/analysis/viewer/packing.h"
#include "libcommon/analysis/viewer/tile.h"

enum {
    MAX_ANSWER_BYTES = 4 << 20, // packed; beyond these, half as much is tried
    MAX_TILE_BYTES = 2 << 20,
    TILE_CELLS = 1 << 20,
    TILE_ROWS = 512,
    METRICS = 6,
    ROWS = 6000,          // in each view of the first metric
    LATER_METRIC_PART = 4 // The others get a quarter of that.
};

static GBytes *pack_tile(struct tile *tile, const struct run_model *model)
{
    g_autofree uint32_t *grid = g_new(uint32_t, (size_t)tile->row_count * tile->width);
    for (size_t row = 0; row < tile->row_count; row++)
        timeline_sample(model->timeline->lines[tile->lines[row]].trace, tile->begin, tile->end,
                        tile->width, grid + row * tile->width);
    g_autoptr(GBytes) bytes = tile_encode(tile, model, grid);
    return pack_deflate(bytes, PACK_FAST);
}

static GBytes *take_tile(const struct run_model *model, const struct report *report,
                         json_t *omissions)
{
    struct tile tile = {.selected = report->query->selected,
                        .with_idle = report->query->keeps_idle,
                        .count = UINT32_MAX,
                        .row_count = TILE_ROWS,
                        .begin = model->timeline->begin,
                        .end = model->timeline->end};
    tile_choose_lines(&tile, model);
    tile.width = MIN(MAX_TILE_WIDTH, TILE_CELLS / MAX(tile.row_count, 1));
    GBytes *packed = pack_tile(&tile, model);
    while (g_bytes_get_size(packed) > MAX_TILE_BYTES && tile.width > 1) {
        g_bytes_unref(packed);
        tile.width /= 2;
        tile.row_count = (tile.row_count + 1) / 2;
        tile_choose_lines(&tile, model);
        packed = pack_tile(&tile, model);
    }
    json_array_append_new(omissions,
                          json_sprintf("The timeline holds %u of %u threads, at %u moments each.",
                                       tile.row_count, tile.count + tile.idle_count, tile.width));
    return packed;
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

static json_t *describe_run(const struct run_model *model, const struct report *report)
{
    json_t *run = run_model_describe(model, report->query->metrics[0]), *omissions = json_array();
    json_t *metrics = json_object_get(run, "metrics");
    size_t count = json_array_size(metrics), kept = report->query->windowed ? 1 : METRICS;
    while (json_array_size(metrics) > kept)
        json_array_remove(metrics, kept);
    if (count > kept && !report->query->windowed)
        json_array_append_new(omissions,
                              json_sprintf("%zu of the %zu metrics are here; --metric chooses the "
                                           "first.",
                                           kept, count));
    if (report->depth)
        json_array_append_new(omissions, json_sprintf("The views end at depth %u.", report->depth));
    if (report->min_percent > 0)
        json_array_append_new(omissions,
                              json_sprintf("Rows below %g%% are left out.", report->min_percent));
    json_object_set_new(run, "leftOutThreads", json_integer(report->query->idle_count));
    json_object_set_new(run, "blame", blamed_describe(model, report->query->selected, 0, 0));
    json_object_set_new(run, "databases", json_array());
    json_object_set_new(run, "selection", describe_selection(report->query_text));
    json_object_set_new(run, "omissions", omissions);
    return run;
}

static GBytes *pack_answers(const struct run_model *model, const struct report *report,
                            const json_t *run, uint32_t rows, struct error *err)
{
    json_auto_t *answers = json_pack("{sos{}s[]}", "run", json_deep_copy(run), "texts", "profiles");
    const json_t *metrics = json_object_get(run, "metrics");
    for (size_t i = 0; i < json_array_size(metrics); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(metrics, i), "name"));
        struct query_text text = *report->query_text;
        const char *chosen[] = {name, NULL};
        text.metrics = i > 0 ? chosen : text.metrics;
        OWNED(analysis) analysis = analysis_new(model, &text, SHOW_LIBRARIES, err);
        struct excerpt excerpt = {
            .limits = {report->depth, MAX(report->min_percent, 0)},
            .rows = i > 0 ? rows / LATER_METRIC_PART : rows,
            .texts = json_object_get(answers, "texts"),
            .omissions = json_object_get(json_object_get(answers, "run"), "omissions")};
        json_t *profile = analysis ? excerpt_take(&excerpt, analysis, err) : NULL;
        if (!profile)
            return NULL;
        json_array_append_new(json_object_get(answers, "profiles"), profile);
    }
    g_autoptr(GBytes) text = pack_json(json_incref(answers));
    return pack_deflate(text, PACK_SMALL);
}

bool snapshot_take(struct snapshot *snapshot, const struct report *report, struct error *err)
{
    OWNED(timeline) timeline = timeline_new(report->db);
    OWNED(run_model) model = run_model_new(report->db, timeline);
    json_auto_t *run = describe_run(model, report);
    if (json_integer_value(json_object_get(run, "duration")))
        snapshot->tile = take_tile(model, report, json_object_get(run, "omissions"));
    for (uint32_t rows = ROWS;; rows /= 2) {
        snapshot->answers = pack_answers(model, report, run, rows, err);
        if (!snapshot->answers || rows == 0 ||
            g_bytes_get_size(snapshot->answers) <= MAX_ANSWER_BYTES)
            return snapshot->answers;
        g_bytes_unref(snapshot->answers);
    }
}

void snapshot_clear(struct snapshot *snapshot)
{
    g_clear_pointer(&snapshot->answers, g_bytes_unref);
    g_clear_pointer(&snapshot->tile, g_bytes_unref);
}
