#include "libcommon/analysis/views/locks.h"

#include "libcommon/analysis/views/activity.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/base/containers/key_table.h"
#include "libcommon/formats/database/run.h"

static char *name_lock(const struct keyed_values *keyed, const struct keyed_value *value)
{
    static const char section[] = ".gomp_critical_user_";
    if (!value->is_named)
        return g_strdup_printf("the lock at 0x%jx", (uintmax_t)value->key);
    g_autofree char *name = g_utf8_make_valid(keyed->names[value->key], -1);
    return g_str_has_prefix(name, section)
               ? g_strdup_printf("omp critical(%s)", name + strlen(section))
               : g_steal_pointer(&name);
}

static struct lock_waits lock_waits_new(char *name)
{
    return (struct lock_waits){name, .waiters = g_ptr_array_new(), .holders = g_ptr_array_new()};
}

static void lock_waits_clear(void *lock_waits)
{
    struct lock_waits *lock = lock_waits;
    g_free(lock->name);
    g_ptr_array_unref(lock->waiters);
    g_ptr_array_unref(lock->holders);
}

static void add_value(struct lock_waits *lock, const struct keyed_value *value)
{
    if (value->kind == KEY_LOCK) {
        g_ptr_array_add(lock->waiters, (void *)value);
        lock->count += (double)value->amounts.count;
        lock->seconds += keyed_seconds(value);
        lock->was_held_elsewhere |= value->amounts.bytes > 0;
    } else if (value->kind == KEY_LOCK_CAUSED) {
        g_ptr_array_add(lock->holders, (void *)value);
        lock->caused_seconds += keyed_seconds(value);
    } else {
        lock->is_awaited = true;
    }
}

static int by_time(const void *left, const void *right)
{
    const struct lock_waits *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds) ?: b->is_awaited - a->is_awaited;
}

struct locks *locks_compute(const struct costs *costs, struct error *err)
{
    struct keyed_values *keyed = keyed_values_open(costs->db, err);
    if (!keyed)
        return NULL;
    struct locks *locks = g_new(struct locks, 1);
    *locks = (struct locks){g_array_new(false, false, sizeof(struct lock_waits)),
                            lock_waits_new(NULL), keyed};
    g_array_set_clear_func(locks->each, lock_waits_clear);
    g_autofree uint8_t *activities = activity_classify(costs->db);
    AUTO(key_table_clear) struct key_table numbers = {0};
    for (const struct keyed_value *value = keyed->values; value < keyed->values + keyed->count;
         value++) {
        uint32_t context = database_context(costs->db, value->context_id);
        bool is_waiter = value->kind == KEY_LOCK || value->kind == KEY_LOCK_AWAITED;
        // A holder is the cause whether or not it was chosen.
        if (context == NO_CONTEXT ||
            (value->kind != KEY_LOCK_CAUSED && (!is_waiter || !keyed_is_chosen(costs, value) ||
                                                activities[context] == ACTIVITY_NONE)))
            continue;
        uint32_t number =
            key_table_add(&numbers, (struct key){.group = value->is_named, .value = value->key});
        if (number == locks->each->len) {
            struct lock_waits lock = lock_waits_new(name_lock(keyed, value));
            g_array_append_val(locks->each, lock);
        }
        add_value(&g_array_index(locks->each, struct lock_waits, number), value);
        add_value(&locks->all, value);
    }
    g_array_sort(locks->each, by_time);
    const struct lock_waits *each = (const struct lock_waits *)locks->each->data;
    unsigned awaited = 0;
    while (awaited < locks->each->len && (each[awaited].seconds > 0 || each[awaited].is_awaited))
        awaited++;
    g_array_set_size(locks->each, awaited);
    return locks;
}

void locks_free(struct locks *locks)
{
    if (!locks)
        return;
    g_array_unref(locks->each);
    lock_waits_clear(&locks->all);
    keyed_values_close(locks->keyed);
    g_free(locks);
}

// A lock that is held or awaited has its address as its count.
static struct key address_in_process(const struct database *db, const struct keyed_value *value)
{
    return (struct key){.group = db->run->profiles[value->profile].process,
                        .value = value->amounts.count};
}

GPtrArray *locks_describe_awaited(const struct database *db, const struct keyed_values *keyed)
{
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(texts, (int)db->profile_count);
    if (!db->run || keyed->count == 0)
        return texts;
    const struct keyed_value *end = keyed->values + keyed->count;
    AUTO(key_table_clear) struct key_table held = {0};
    g_autoptr(GPtrArray) holders = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (const struct keyed_value *value = keyed->values; value < end; value++) {
        if (value->kind != KEY_LOCK_HELD)
            continue;
        uint32_t number = key_table_add(&held, address_in_process(db, value));
        if (number == holders->len)
            g_ptr_array_add(holders, g_array_new(false, false, sizeof(int32_t)));
        g_array_append_val((GArray *)holders->pdata[number], db->profiles[value->profile].thread);
    }
    for (const struct keyed_value *value = keyed->values; value < end; value++) {
        if (value->kind != KEY_LOCK_AWAITED || texts->pdata[value->profile])
            continue;
        uint32_t number = key_table_find(&held, address_in_process(db, value));
        g_autofree char *name = name_lock(keyed, value);
        g_autofree char *threads = number == NO_KEY ? NULL : number_ranges(holders->pdata[number]);
        g_autofree char *waiter = database_profile_name(db, value->profile);
        texts->pdata[value->profile] =
            threads ? g_strdup_printf("%s waits for %s, held by thread%s %s", waiter, name,
                                      strpbrk(threads, ",-") ? "s" : "", threads)
                    : g_strdup_printf("%s waits for %s, %s", waiter, name,
                                      value->amounts.bytes ? "held by another process"
                                                           : "whose holder was not seen");
    }
    return texts;
}
