#include "hpcmerge/values/keyed.h"

#include "hpcmerge/common/order.h"
#include "hpcmerge/common/phase.h"
#include "libcommon/base/containers/string_order.h"
#include "libcommon/formats/database/layout.h"
#include "libcommon/mpi/ranks.h"

void keyed_add_sites(const struct survey *survey, struct sites *sites)
{
    for (uint32_t i = 0; i < survey->keys.count; i++) {
        struct key key = survey->keys.keys[i];
        key_table_add(&sites->table, (struct key){SITE_VARIABLE, key.group, key.value});
    }
}

static int compare_names(const void *left, const void *right, void *unused)
{
    (void)unused;
    return string_order(left, right);
}

GPtrArray *keyed_names_of(const struct survey *survey, const struct modules *modules,
                          struct numbering *numbering)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(char *));
    for (uint32_t i = 0; i < survey->keys.count; i++) {
        struct key key = survey->keys.keys[i];
        char *name = known_module_name_at(&modules->items[key.group], key.value);
        g_array_append_val(all, name);
    }
    g_autofree uint32_t *order = order_of(all, compare_names, NULL);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    numbering->name_of_key = g_new(uint32_t, all->len);
    for (uint32_t i = 0; i < all->len; i++) {
        char *name = g_array_index(all, char *, order[i]);
        if (names->len && g_str_equal(names->pdata[names->len - 1], name))
            g_free(name);
        else
            g_ptr_array_add(names, name);
        numbering->name_of_key[order[i]] = names->len - 1;
    }
    return names;
}

static int compare_values(const void *left, const void *right)
{
    const struct keyed_value *a = left, *b = right;
    return BY_FIELDS(COMPARE(a->context_id, b->context_id), COMPARE(a->kind, b->kind),
                     COMPARE(a->is_named, b->is_named), COMPARE(a->key, b->key));
}

// A profile's values as the database holds them. Several calls on one line have become one context,
// so theirs are added up. Returns how many there are, and writes them at `at` unless `file` is
// NULL.
static uint64_t convert_profile(const struct plan *plan, uint32_t index, struct shared_file *file,
                                uint64_t at)
{
    const struct spooled_profile *spooled = spool_profile(plan->spool, index);
    g_autofree struct keyed_value *values = g_new(struct keyed_value, spooled->keyed_count);
    if (!values ||
        !shared_file_read(&plan->spool->file, values, spooled->keyed_count * sizeof *values,
                          spooled_keyed_at(spooled)))
        return 0;
    struct keyed_value *end = values + spooled->keyed_count, *last = values;
    for (struct keyed_value *value = values; value < end; value++) {
        value->profile = plan->numbering.profile[index];
        value->context_id = plan->numbering.context_of_call[value->context_id];
        if (value->is_named)
            value->key = plan->numbering.name_of_key[value->key];
    }
    qsort(values, spooled->keyed_count, sizeof *values, compare_values);
    for (const struct keyed_value *value = values + 1; value < end; value++) {
        if (compare_values(last, value) != 0) {
            *++last = *value;
            continue;
        }
        last->amounts.count += value->amounts.count;
        last->amounts.bytes += value->amounts.bytes;
        last->amounts.time_ns += value->amounts.time_ns;
    }
    uint64_t count = last + 1 - values;
    if (file)
        shared_file_write(file, values, count * sizeof *values, at);
    return count;
}

// Where each profile's values start, and in one more entry where all end.
static uint64_t *place_profiles(const struct plan *plan)
{
    uint64_t *offsets = g_new0(uint64_t, plan->profile_count + 1);
#pragma omp parallel for schedule(dynamic) num_threads(plan_profile_jobs(plan))
    for (uint32_t i = 0; i < plan->spool->profiles->len; i++)
        offsets[plan->numbering.profile[i] + 1] =
            convert_profile(plan, i, NULL, 0) * sizeof(struct keyed_value);
    ranks_reduce(offsets, plan->profile_count + 1, RANKS_SUM);
    offsets[0] = sizeof(struct keyed_file_header);
    for (uint32_t i = 0; i < plan->profile_count; i++)
        offsets[i + 1] += offsets[i];
    return offsets;
}

bool keyed_write(const struct plan *plan, const GPtrArray *names, struct error *err)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < plan->spool->profiles->len; i++)
        total += spool_profile(plan->spool, i)->keyed_count;
    ranks_reduce(&total, 1, RANKS_SUM);
    if (total == 0)
        return true;
    phase_begin(plan->settings, "writing keyed values", 0);
    g_autofree uint64_t *offsets = place_profiles(plan);
    uint64_t names_at = offsets[plan->profile_count];
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; names && i < names->len; i++)
        g_string_append_c(g_string_append(text, names->pdata[i]), '\0');

    AUTO(shared_file_close) struct shared_file file = {0};
    if (!plan_create_file(plan, DB_KEYED_FILE, names_at + text->len, &file, err))
        return false;
#pragma omp parallel for schedule(dynamic) num_threads(plan_profile_jobs(plan))
    for (uint32_t i = 0; i < plan->spool->profiles->len; i++)
        convert_profile(plan, i, &file, offsets[plan->numbering.profile[i]]);
    if (names) {
        struct keyed_file_header header = {.version = KEYED_VERSION,
                                           .name_count = names->len,
                                           .value_count = (names_at - offsets[0]) /
                                                          sizeof(struct keyed_value)};
        memcpy(header.magic, KEYED_MAGIC, sizeof header.magic);
        shared_file_write(&file, &header, sizeof header, 0);
        shared_file_write(&file, text->str, text->len, names_at);
    }
    return ranks_agree(shared_file_check(&plan->spool->file, err) && shared_file_finish(&file, err),
                       err);
}
