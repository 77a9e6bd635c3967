#include "libcommon/formats/database/values.h"

#include "libcommon/formats/database/reader/storage.h"

#include <math.h>

// Far above any real value, and far enough below the largest double that sums stay finite.
static bool is_sane(double value)
{
    return fabs(value) < 1e100;
}

static inline bool visit_stored_profile(const struct database *db, uint32_t number,
                                        int32_t metric_id, context_value_fn *take, void *closure)
{
    const struct stored_file *file = &db->storage->profile;
    const struct stored_profile_entry *profile =
        stored_table_record(&db->storage->profiles, number);
    const struct stored_profile_value *values =
        STORED_ARRAY(file, stored_profile_value, profile->values_at, profile->value_count);
    const struct stored_profile_index *index =
        STORED_ARRAY(file, stored_profile_index, profile->index_at, profile->index_count);
    if (!values || !index)
        return false;

    for (uint32_t i = 0; i < profile->index_count; i++) {
        uint64_t end =
            i + 1 < profile->index_count ? index[i + 1].first_value : profile->value_count;
        if (end < index[i].first_value || end > profile->value_count)
            return false;
        uint32_t context = database_context(db, index[i].context);
        if (context == NO_CONTEXT)
            continue;
        for (uint64_t v = index[i].first_value; v < end; v++) {
            if (values[v].metric_id != metric_id)
                continue;
            if (!is_sane(values[v].value))
                return false;
            take(context, values[v].value, closure);
            break;
        }
    }
    return true;
}

bool values_visit_profile(const struct database *db, const struct db_metric *metric,
                          uint32_t profile, context_value_fn *take, void *closure,
                          struct error *err)
{
    return visit_stored_profile(db, profile + 1, metric->thread_id, take, closure) ||
           stored_file_damaged(&db->storage->profile, "values", err);
}

static void add_value(uint32_t context, double value, void *by_context)
{
    ((double *)by_context)[context] += value;
}

static bool add_stored_profile(const struct database *db, uint32_t number, int32_t metric_id,
                               double *by_context)
{
    return visit_stored_profile(db, number, metric_id, add_value, by_context);
}

bool values_add_profile(const struct database *db, const struct db_metric *metric, uint32_t profile,
                        double *by_context, struct error *err)
{
    bool readable = true;
    if (profile != ALL_PROFILES) {
        readable = add_stored_profile(db, profile + 1, metric->thread_id, by_context);
    } else if (metric->summary_id >= 0) {
        readable = add_stored_profile(db, 0, metric->summary_id, by_context);
    } else {
        for (uint32_t i = 0; readable && i < db->profile_count; i++)
            readable = add_stored_profile(db, i + 1, metric->thread_id, by_context);
    }
    return readable || stored_file_damaged(&db->storage->profile, "values", err);
}

static inline bool visit_slot(const struct database *db, const struct stored_cct_slot *slot,
                              int32_t metric_id, profile_value_fn *take, void *closure)
{
    const struct stored_file *file = &db->storage->cct;
    const struct stored_cct_value *values =
        STORED_ARRAY(file, stored_cct_value, slot->values_at, slot->value_count);
    const struct stored_cct_index *index =
        STORED_ARRAY(file, stored_cct_index, slot->index_at, slot->index_count);
    if (!values || !index)
        return false;

    unsigned i = 0;
    while (i < slot->index_count && index[i].metric_id != metric_id)
        i++;
    if (i == slot->index_count)
        return true;
    uint64_t end = i + 1 < slot->index_count ? index[i + 1].first_value : slot->value_count;
    if (end < index[i].first_value || end > slot->value_count ||
        end - index[i].first_value > db->profile_count)
        return false;
    for (uint64_t v = index[i].first_value; v < end; v++) {
        if (values[v].profile - 1 >= db->profile_count || !is_sane(values[v].value))
            return false;
        take(values[v].profile - 1, values[v].value, closure);
    }
    return true;
}

bool values_visit_context(const struct database *db, const struct db_metric *metric,
                          uint32_t context, profile_value_fn *take, void *closure,
                          struct error *err)
{
    const struct stored_table *slots = &db->storage->slots;
    uint32_t id = db->contexts[context].id;
    return id >= slots->count ||
           visit_slot(db, stored_table_record(slots, id), metric->thread_id, take, closure) ||
           stored_file_damaged(&db->storage->cct, "values", err);
}

struct selected_sum {
    const bool *selected;
    double sum;
};

static void add_if_selected(uint32_t profile, double value, void *closure)
{
    struct selected_sum *sum = closure;
    sum->sum += sum->selected[profile] ? value : 0;
}

// profile.db mixes a profile's metrics, and cct.db a metric's profiles. This reads the file in
// which less must be passed over.
bool values_add_selected(const struct database *db, const struct db_metric *metric,
                         const bool *selected, uint32_t count, double *by_context,
                         struct error *err)
{
    if (count == db->profile_count)
        return values_add_profile(db, metric, ALL_PROFILES, by_context, err);
    if ((uint64_t)count * db->metric_count <= db->profile_count) {
        for (uint32_t i = 0; i < db->profile_count; i++)
            if (selected[i] && !values_add_profile(db, metric, i, by_context, err))
                return false;
        return true;
    }
    const struct stored_table *slots = &db->storage->slots;
    for (uint32_t context = 0; context < db->context_count; context++) {
        uint32_t id = db->contexts[context].id;
        struct selected_sum sum = {selected, 0};
        if (id < slots->count && !visit_slot(db, stored_table_record(slots, id), metric->thread_id,
                                             add_if_selected, &sum))
            return stored_file_damaged(&db->storage->cct, "values", err);
        by_context[context] += sum.sum;
    }
    return true;
}
