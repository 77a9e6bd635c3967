#include "libcommon/viewer/subject.h"

#include "libcommon/database/source_text.h"
#include "libcommon/views/activity.h"
#include "libcommon/views/names.h"
#include "libcommon/views/origin.h"
#include "libcommon/views/quantity.h"
#include "libcommon/views/threads.h"

enum { MAX_NAME_WIDTH = 1000 };

static uint32_t count_idle(const struct subject *subject)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < subject->timeline->line_count; i++)
        count += subject->is_idle[i];
    if (subject->timeline->line_count > 0)
        return count;
    struct error unused;
    OWNED(query) query = query_parse(subject->db, &(struct query_text){0}, &unused);
    return query && query_drop_helpers(query) > 0 ? query->dropped_count : 0;
}

struct subject *subject_new(const struct database *db, const struct timeline *timeline)
{
    struct subject *subject = g_new(struct subject, 1);
    *subject = (struct subject){.db = db,
                                .timeline = timeline,
                                .activities = activity_classify(db),
                                .origins = origin_classify(db),
                                .does_work = g_new0(bool, db->function_count),
                                .is_idle = timeline_find_idle(timeline, db)};
    for (uint32_t c = 1; c < db->context_count; c++)
        subject->does_work[db->contexts[c].function->index] |=
            subject->activities[c] == ACTIVITY_WORK;
    subject->idle_count = count_idle(subject);
    return subject;
}

void subject_free(struct subject *subject)
{
    if (!subject)
        return;
    g_free(subject->activities);
    g_free(subject->origins);
    g_free(subject->does_work);
    g_free(subject->is_idle);
    g_free(subject);
}

json_t *subject_describe_metric(const struct db_metric *metric)
{
    return json_pack("{ssss}", "name", metric->name, "unit", quantity_unit_name(metric->unit));
}

json_t *subject_describe(const struct subject *subject, const struct db_metric *first)
{
    const struct database *db = subject->db;
    json_t *metrics = json_array(), *activities = json_array();
    if (first)
        json_array_append_new(metrics, subject_describe_metric(first));
    for (uint32_t i = 0; i < db->metric_count; i++) {
        if (&db->metrics[i] != first && metric_total(db, &db->metrics[i]) > 0)
            json_array_append_new(metrics, subject_describe_metric(&db->metrics[i]));
    }
    for (int activity = 0; activity < ACTIVITY_COUNT; activity++)
        json_array_append_new(activities, json_string(activity_name(activity)));

    bool ranked = false;
    for (uint32_t i = 0; i < db->profile_count; i++)
        ranked |= db->profiles[i].rank != NO_RANK;
    bool traced = subject->timeline->line_count > subject->idle_count;
    uint64_t duration = traced ? subject->timeline->end - subject->timeline->begin : 0;
    return json_pack("{sssososbsIsIsI}", "title", db->title, "metrics", metrics, "activities",
                     activities, "ranked", ranked, "profiles", (json_int_t)db->profile_count,
                     "idle", (json_int_t)subject->idle_count, "duration",
                     (json_int_t)MIN(duration, INT64_MAX));
}

void subject_describe_function(const struct subject *subject, const struct db_function *function,
                               json_t *object)
{
    g_autofree char *name = name_fold(function->name, MAX_NAME_WIDTH);
    g_autofree char *stem = name_stem(name);
    json_object_set_new(object, "name", json_string(name));
    if (*stem && !g_str_equal(stem, name))
        json_object_set_new(object, "stem", json_string(stem));
    if (function->module)
        json_object_set_new(object, "module", json_string(function->module->name));
    if (!subject->does_work[function->index])
        json_object_set_new(object, "waits", json_true());
}

const struct db_file *subject_find_file(const struct subject *subject, const char *path)
{
    for (uint32_t i = 0; i < subject->db->file_count; i++) {
        if (g_str_equal(subject->db->files[i].path, path))
            return &subject->db->files[i];
    }
    return NULL;
}

json_t *subject_text(const struct subject *subject, const struct db_file *file)
{
    OWNED(source_text) text = source_text_load(subject->db, file);
    if (!text)
        return json_null();
    json_t *lines = json_array();
    for (uint32_t i = 0; i < text->line_count; i++)
        json_array_append_new(lines, json_string(text->lines[i]));
    return lines;
}
