#include "libcommon/analysis/viewer/analysis.h"

#include "libcommon/analysis/findings/summary.h"
#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/spread.h"

const char *const view_names[VIEW_KIND_COUNT] = {
    [VIEW_TOP_DOWN] = "top-down",   [VIEW_CALLS] = "calls", [VIEW_BOTTOM_UP] = "bottom-up",
    [VIEW_FUNCTIONS] = "functions", [VIEW_FILES] = "files", [VIEW_MODULES] = "modules",
    [VIEW_LOOPS] = "loops",
};

struct analysis *analysis_new(const struct run_model *model, const struct query_text *text,
                              enum library_frames libraries, struct error *err)
{
    OWNED(analysis) analysis = g_new0(struct analysis, 1);
    analysis->model = model;
    analysis->query = query_parse(model->db, text, err);
    if (!analysis->query)
        return NULL;
    analysis->costs = costs_compute(analysis->query, libraries, err);
    return analysis->costs ? g_steal_pointer(&analysis) : NULL;
}

void analysis_free(struct analysis *analysis)
{
    if (!analysis)
        return;
    for (size_t i = 0; i < VIEW_KIND_COUNT; i++)
        view_free(analysis->views[i]);
    json_decref(analysis->summary);
    source_view_free(analysis->source);
    source_view_free(analysis->expanded_source);
    disassembly_free(analysis->disassembly);
    loop_costs_free(analysis->loops);
    costs_free(analysis->costs);
    query_free(analysis->query);
    g_free(analysis);
}

struct view *analysis_view(struct analysis *analysis, enum view_kind kind)
{
    if (!analysis->views[kind])
        analysis->views[kind] = view_new(analysis->costs, kind);
    return analysis->views[kind];
}

const struct loop_costs *analysis_loops(struct analysis *analysis)
{
    if (!analysis->loops)
        analysis->loops = loop_costs_compute(analysis->costs);
    return analysis->loops;
}

const struct source_view *analysis_source(struct analysis *analysis, bool is_expanded,
                                          struct error *err)
{
    is_expanded |= analysis->query->expand;
    struct source_view **view = is_expanded ? &analysis->expanded_source : &analysis->source;
    if (!*view) {
        OWNED(costs)
        costs = costs_compute(analysis->query, is_expanded ? SHOW_LIBRARIES : HIDE_LIBRARIES, err);
        *view = costs ? source_view_compute(costs) : NULL;
    }
    return *view;
}

json_t *analysis_answer(const struct analysis *analysis, const char *key, json_t *value)
{
    const struct cost_column *column = &analysis->costs->columns[0];
    json_t *answer = json_object();
    json_object_set_new(answer, "metric", run_model_describe_metric(column->metric));
    json_object_set_new(answer, "total", json_real(column->total));
    json_object_set_new(answer, key, value);
    return answer;
}

// The page shortens the names in the summary's lists as it does those of rows.
static json_t *add_stems(json_t *summary)
{
    const char *key;
    json_t *list;
    json_object_foreach(summary, key, list)
    {
        for (size_t i = 0; i < json_array_size(list); i++) {
            json_t *entry = json_array_get(list, i);
            const char *name = json_string_value(json_object_get(entry, "function"));
            g_autofree char *stem = name ? name_stem(name) : NULL;
            if (stem && *stem && !g_str_equal(stem, name))
                json_object_set_new(entry, "stem", json_string(stem));
        }
    }
    return summary;
}

json_t *analysis_summary(struct analysis *analysis, struct error *err)
{
    if (!analysis->summary)
        analysis->summary = add_stems(summary_compute(analysis->query, err));
    return json_incref(analysis->summary);
}

static json_t *bar_label(const struct costs *costs, uint32_t first, uint32_t last)
{
    g_autofree char *from = spread_peer_name(costs, first);
    g_autofree char *to = spread_peer_name(costs, last);
    return first == last ? json_string(from) : json_sprintf("%s to %s", from, to);
}

json_t *analysis_spread(const struct view *view, const struct row *row, uint32_t most_bars,
                        struct error *err)
{
    const struct costs *costs = view_costs(view);
    struct spread_peers peers = spread_peers(costs);
    struct spread spread;
    g_autofree double *by_peer = g_new0(double, peers.count);
    if (!spread_of_row(view, row, &spread, err) || !spread_by_peer(view, row, by_peer, err))
        return NULL;

    json_t *labels = json_array(), *lows = json_array(), *highs = json_array();
    for (uint64_t bar = 0, bars = MIN(peers.count, most_bars); bar < bars; bar++) {
        uint32_t first = bar * peers.count / bars, end = (bar + 1) * peers.count / bars;
        double low = by_peer[first], high = low;
        for (uint32_t peer = first + 1; peer < end; peer++) {
            low = MIN(low, by_peer[peer]);
            high = MAX(high, by_peer[peer]);
        }
        json_array_append_new(labels, bar_label(costs, first, end - 1));
        json_array_append_new(lows, json_real(low));
        json_array_append_new(highs, json_real(high));
    }
    json_t *answer =
        json_pack("{sssIsfsfsfsososo}", "peers", peers.are_ranks ? "ranks" : "threads", "count",
                  (json_int_t)peers.count, "min", spread.min, "mean", spread.mean, "max",
                  spread.max, "labels", labels, "lows", lows, "highs", highs);
    return answer ? answer : json_null(); // A sum overflowed.
}

json_t *analysis_files(struct analysis *analysis, bool is_expanded, uint32_t most,
                       struct error *err)
{
    const struct source_view *source = analysis_source(analysis, is_expanded, err);
    if (!source)
        return NULL;
    json_t *files = json_array();
    for (uint32_t i = 0; i < MIN(source->file_count, most); i++) {
        const struct file_cost *cost = &source->files[i];
        json_array_append_new(files, json_pack("{sssfsb}", "path", cost->file->path, "exclusive",
                                               cost->exclusive, "copied", !!cost->file->copy));
    }
    return analysis_answer(analysis, "files", files);
}

static const struct file_cost *find_file(const struct source_view *source,
                                         const struct db_file *file)
{
    for (uint32_t i = 0; source && i < source->file_count; i++) {
        if (source->files[i].file == file)
            return &source->files[i];
    }
    return NULL;
}

// What was inlined from other files stands at the line before it, or else at its loop's.
static json_t *describe_instructions(struct analysis *analysis, const struct db_file *file)
{
    enum { MAX_INSTRUCTIONS = 5000 };
    if (!analysis->disassembly)
        analysis->disassembly = disassembly_compute(analysis_loops(analysis), HOT_LOOP_PERCENT);
    const struct disassembly *code = analysis->disassembly;
    json_t *list = json_array();
    for (guint i = 0; i < code->loops->len; i++) {
        const struct listed_loop *loop = &g_array_index(code->loops, struct listed_loop, i);
        struct db_context context = costs_context(analysis->costs, loop->profile.context);
        uint32_t line = context.file == file ? context.line : 0;
        for (guint k = loop->first; k < loop->end && json_array_size(list) < MAX_INSTRUCTIONS;
             k++) {
            const struct listed_instruction *at =
                &g_array_index(code->instructions, struct listed_instruction, k);
            line = at->file == file ? at->line : context.file == file ? line : 0;
            if (line)
                json_array_append_new(list, json_pack("[Ioos?s?]", (json_int_t)line,
                                                      json_form_number(at->cost),
                                                      json_sprintf("%jx", (uintmax_t)at->elf_addr),
                                                      at->text, at->stride));
        }
    }
    return list;
}

json_t *analysis_lines(struct analysis *analysis, bool is_expanded, const struct db_file *file,
                       struct error *err)
{
    const struct source_view *source = analysis_source(analysis, is_expanded, err);
    if (source && !find_file(source, file))
        source = analysis_source(analysis, true, err);
    if (!source)
        return NULL;
    const struct file_cost *cost = find_file(source, file);
    json_t *lines = json_array();
    for (uint32_t n = 0; cost && n < cost->line_count; n++) {
        const struct line_cost *line = &cost->lines[n];
        json_array_append_new(
            lines, json_pack("[Iff]", (json_int_t)line->line, line->inclusive, line->exclusive));
    }
    json_t *answer = analysis_answer(analysis, "lines", lines);
    json_object_set_new(answer, "instructions", describe_instructions(analysis, file));
    return answer;
}
