#include "libcommon/analysis/viewer/run_model.h"

#include "libcommon/analysis/tables/table_views.h"
#include "libcommon/analysis/views/activity.h"
#include "libcommon/analysis/views/extent.h"
#include "libcommon/analysis/views/idle_threads.h"
#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/analysis/views/resident.h"
#include "libcommon/analysis/views/threads.h"
#include "libcommon/base/containers/weight_order.h"
#include "libcommon/formats/database/source_text.h"

enum { MAX_NAME_WIDTH = 1000, MAX_PROGRAM_WIDTH = 12, MAX_MEMORY_CURVES = 16 };

// A caller such as main gets its colour after the functions that hold this share of its cost.
static const double CALLER_WEIGHT = 0.02;

static bool is_in_library(const struct run_model *model, uint32_t frame)
{
    const struct db_context *context = &model->db->contexts[frame];
    return context_is_frame(context) && model->origins[context->function->index] != ORIGIN_USER;
}

bool run_model_is_inside_library(const struct run_model *model, uint32_t frame)
{
    const struct db_context *contexts = model->db->contexts;
    uint32_t caller = contexts[contexts[frame].parent].frame;
    return model->activities[caller] == ACTIVITY_MPI ||
           (is_in_library(model, frame) && is_in_library(model, caller));
}

// How much of the pictures each function fills. Free with g_free.
static double *weigh_functions(const struct run_model *model, const struct cost_column *column)
{
    const struct database *db = model->db;
    double *weights = g_new0(double, db->function_count);
    g_autofree uint32_t *shown = g_new0(uint32_t, db->context_count);
    for (uint32_t c = 1; column && c < db->context_count; c++) {
        const struct db_context *context = &db->contexts[c];
        bool is_shown = context->frame == c && !run_model_is_inside_library(model, c);
        shown[c] = is_shown ? context->function->index : shown[context->parent];
        if (model->activities[c] == ACTIVITY_NONE)
            continue;
        weights[shown[c]] += column->own[c];
        if (context_is_frame(context))
            weights[context->function->index] += CALLER_WEIGHT * column->inclusive[c];
    }
    return weights;
}

// The most visible function of each kind of waiting takes the colour of that kind, so that the two
// agree wherever they are shown together. The places are those of share/viewer/core/colors.js.
static void rank_waits(struct run_model *model, const uint32_t *order)
{
    static const uint8_t kinds[] = {ACTIVITY_MPI,        ACTIVITY_OMP_BARRIER, ACTIVITY_OMP_IDLE,
                                    ACTIVITY_OMP_LOCK,   ACTIVITY_GPU,         ACTIVITY_LOCK,
                                    ACTIVITY_THREAD_WAIT};
    const struct database *db = model->db;
    g_autofree uint8_t *activities = g_new0(uint8_t, db->function_count);
    for (uint32_t c = 1; c < db->context_count; c++) {
        if (model->activities[c] != ACTIVITY_NONE)
            activities[db->contexts[c].function->index] = model->activities[c];
    }
    bool taken[sizeof kinds] = {0};
    g_autoptr(GArray) others = g_array_new(false, false, sizeof(uint32_t));
    for (const uint32_t *f = order; f < order + db->function_count; f++) {
        if (model->does_work[*f])
            continue;
        const uint8_t *kind = memchr(kinds, activities[*f], sizeof kinds);
        if (kind && !taken[kind - kinds])
            taken[model->color_ranks[*f] = kind - kinds] = true;
        else
            g_array_append_val(others, *f);
    }
    for (uint32_t i = 0, place = 0; i < others->len; place++) {
        if (place >= sizeof kinds || !taken[place])
            model->color_ranks[g_array_index(others, uint32_t, i++)] = place;
    }
}

static void rank_colors(struct run_model *model, const struct costs *costs)
{
    uint32_t count = model->db->function_count;
    g_autofree double *weights = weigh_functions(model, costs ? costs->columns : NULL);
    g_autofree uint32_t *order = g_new(uint32_t, count);
    for (uint32_t f = 0; f < count; f++)
        order[f] = f;
    g_qsort_with_data(order, count, sizeof *order, weight_order, weights);
    for (uint32_t i = 0, place = 0; i < count; i++) {
        if (model->does_work[order[i]])
            model->color_ranks[order[i]] = place++;
    }
    rank_waits(model, order);
}

// NULL without run.json.
static const char *program_of(const struct run_model *model, uint32_t line)
{
    const struct db_profile *profile = &model->db->profiles[model->timeline->lines[line].profile];
    return profile->process ? profile->process->program : NULL;
}

static bool has_several_programs(const struct run_model *model)
{
    const char *first = NULL;
    for (uint32_t line = 0; line < model->timeline->line_count; line++) {
        const char *program = model->is_idle[line] ? NULL : program_of(model, line);
        if (first && program && !g_str_equal(first, program))
            return true;
        first = first ? first : program;
    }
    return false;
}

// Without readable values, only the length of a trace tells.
static void find_idle(struct run_model *model, const struct costs *costs)
{
    struct error unused;
    const struct thread_table *table = costs ? thread_table_of(costs, &unused) : NULL;
    for (uint32_t i = 0; i < model->timeline->line_count; i++) {
        const struct timeline_line *line = &model->timeline->lines[i];
        model->is_idle[i] =
            model->db->profiles[line->profile].kind == PROFILE_THREAD &&
            (line->trace->length < 2 || (table && !table->threads[line->profile].is_active));
        model->idle_count += model->is_idle[i];
    }
}

struct run_model *run_model_new(const struct database *db, const struct timeline *timeline)
{
    struct run_model *model = g_new(struct run_model, 1);
    *model = (struct run_model){.db = db,
                                .timeline = timeline,
                                .activities = activity_classify(db),
                                .origins = origin_classify(db),
                                .does_work = g_new0(bool, db->function_count),
                                .color_ranks = g_new(uint32_t, db->function_count),
                                .is_idle = g_new(bool, timeline->line_count)};
    for (uint32_t c = 1; c < db->context_count; c++)
        model->does_work[db->contexts[c].function->index] |= model->activities[c] == ACTIVITY_WORK;
    struct error unused; // A request for the profile meets it again.
    OWNED(query) query = query_parse(db, &(struct query_text){.all_threads = true}, &unused);
    OWNED(costs) costs = query ? costs_compute(query, SHOW_LIBRARIES, &unused) : NULL;
    rank_colors(model, costs);
    find_idle(model, costs);
    if (query) {
        idle_threads_leave_out(query, false);
        model->left_out_count = query->idle_count;
    }
    model->has_several_programs = has_several_programs(model);
    return model;
}

void run_model_free(struct run_model *model)
{
    if (!model)
        return;
    g_free(model->activities);
    g_free(model->does_work);
    g_free(model->color_ranks);
    g_free(model->is_idle);
    g_free(model);
}

GArray *run_model_choose_lines(const struct run_model *model, const bool *selected, bool with_idle,
                               uint32_t *idle_count)
{
    const struct timeline *timeline = model->timeline;
    GArray *lines = g_array_sized_new(false, false, sizeof(uint32_t), timeline->line_count);
    *idle_count = 0;
    for (uint32_t line = 0; line < timeline->line_count; line++) {
        if (!selected[timeline->lines[line].profile])
            continue;
        if (with_idle || !model->is_idle[line])
            g_array_append_val(lines, line);
        else
            ++*idle_count;
    }
    return lines;
}

char *run_model_line_label(const struct run_model *model, uint32_t line)
{
    g_autofree char *name = database_profile_name(model->db, model->timeline->lines[line].profile);
    const char *program = model->has_several_programs ? program_of(model, line) : NULL;
    if (!program)
        return g_steal_pointer(&name);
    g_autofree char *folded = name_fold(program, MAX_PROGRAM_WIDTH);
    return g_strconcat(folded, " ", name, NULL);
}

json_t *run_model_describe_metric(const struct db_metric *metric)
{
    return json_pack("{ssss}", "name", metric->name, "unit", quantity_unit_name(metric->unit));
}

static json_t *list_tables(const struct database *db)
{
    json_t *tables = json_array();
    for (const struct table_view *view = table_views; view < table_views + table_view_count;
         view++) {
        if (view->has_data && view->has_data(db))
            json_array_append_new(tables, json_pack("{sssssssb}", "name", view->name, "title",
                                                    view->title, "help", view->help,
                                                    "ignoresMetric", view->ignores_metric));
    }
    return tables;
}

static json_t *describe_resident(const struct run_model *model, const struct process_facts *process,
                                 const GArray *series)
{
    double start = (double)(int64_t)((uint64_t)process->start_ns + process->clock_offset_ns -
                                     model->timeline->begin);
    json_t *points = json_array();
    for (unsigned i = 0; i < series->len; i++) {
        struct resident_point point = g_array_index(series, struct resident_point, i);
        json_array_append_new(points, json_pack("[oo]", json_form_number(start + point.time_ns),
                                                json_form_number(point.bytes)));
    }
    g_autofree char *name = process_name(process);
    double life = (double)(int64_t)((uint64_t)process->end_ns - (uint64_t)process->start_ns);
    return json_pack("{sosIsoso}", "name", json_form_text(name), "peak",
                     (json_int_t)process->peak_resident_bytes, "end",
                     json_form_number(start + life), "points", points);
}

// The viewer does without a series that cannot be read.
static json_t *list_resident(const struct run_model *model)
{
    json_t *list = json_array();
    struct error unused;
    OWNED(keyed_values) keyed = keyed_values_open(model->db, &unused);
    g_autoptr(GPtrArray) processes = resident_processes(model->db, NULL);
    for (unsigned i = 0; keyed && i < MIN(processes->len, MAX_MEMORY_CURVES); i++) {
        g_autoptr(GArray) series = resident_series(model->db, keyed, processes->pdata[i]);
        if (series->len)
            json_array_append_new(list, describe_resident(model, processes->pdata[i], series));
    }
    return list;
}

json_t *run_model_describe(const struct run_model *model, const struct db_metric *first)
{
    const struct database *db = model->db;
    json_t *metrics = json_array(), *activities = json_array();
    if (first)
        json_array_append_new(metrics, run_model_describe_metric(first));
    for (uint32_t i = 0; i < db->metric_count; i++) {
        if (&db->metrics[i] != first && metric_total(db, &db->metrics[i]) > 0)
            json_array_append_new(metrics, run_model_describe_metric(&db->metrics[i]));
    }
    for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
        json_array_append_new(activities, json_string(activity_name(activity)));

    bool ranked = false;
    for (uint32_t i = 0; i < db->profile_count; i++)
        ranked |= db->profiles[i].rank != NO_RANK;
    bool traced = model->timeline->line_count > model->idle_count;
    uint64_t duration = traced ? model->timeline->end - model->timeline->begin : 0;
    return json_pack("{sssososbsIsIsIsIsbsososf}", "title", db->title, "metrics", metrics,
                     "activities", activities, "ranked", ranked, "profiles",
                     (json_int_t)db->profile_count, "idle", (json_int_t)model->idle_count,
                     "leftOutThreads", (json_int_t)model->left_out_count, "duration",
                     (json_int_t)MIN(duration, INT64_MAX), "tracesUnreadable",
                     db->trace_fault != NULL, "tables", list_tables(db), "resident",
                     list_resident(model), "thinnedStep", 1e9 * thinned_step_seconds(db));
}

json_t *run_model_describe_function(const struct run_model *model,
                                    const struct db_function *function)
{
    json_t *object = json_object();
    g_autofree char *name = name_fold(function->name, MAX_NAME_WIDTH);
    g_autofree char *stem = name_stem(name);
    json_object_set_new(object, "name", json_string(name));
    if (*stem && !g_str_equal(stem, name))
        json_object_set_new(object, "stem", json_string(stem));
    if (function->module)
        json_object_set_new(object, "module", json_string(function->module->name));
    json_object_set_new(object, "colorRank", json_integer(model->color_ranks[function->index]));
    if (!model->does_work[function->index])
        json_object_set_new(object, "waits", json_true());
    return object;
}

const struct db_file *run_model_find_file(const struct run_model *model, const char *path)
{
    for (uint32_t i = 0; i < model->db->file_count; i++) {
        if (g_str_equal(model->db->files[i].path, path))
            return &model->db->files[i];
    }
    return NULL;
}

json_t *run_model_text(const struct run_model *model, const struct db_file *file)
{
    OWNED(source_text) text = source_text_load(model->db, file);
    if (!text)
        return json_null();
    json_t *lines = json_array();
    for (uint32_t i = 0; i < text->line_count; i++)
        json_array_append_new(lines, json_string(text->lines[i]));
    return lines;
}
