#include "libcommon/analysis/views/files.h"

// So many files make a group: those that differ only in numbers, and any others of one folder.
enum { FEWEST_NUMBERED = 8, FEWEST_IN_FOLDER = 100 };
static const double STANDS_OUT = 0.1; // of all time: such a file is not lost in its folder

#define NUMBER_CHARACTERS "0123456789*"

struct file {
    char *name, *group;
    double seconds;
    bool is_used;
};

static enum file_call call_of(const struct keyed_value *value)
{
    static const enum key_kind kinds[FILE_CALL_COUNT] = {
        KEY_FILE_READ, KEY_FILE_WRITE, KEY_FILE_OPEN, KEY_FILE_CLOSE,
        KEY_FILE_STAT, KEY_FILE_SEEK,  KEY_FILE_SYNC, KEY_FILE_OTHER};
    enum file_call call = 0;
    while (call < FILE_CALL_COUNT && kinds[call] != value->kind)
        call++;
    return call;
}

static bool is_chosen(const struct costs *costs, const struct keyed_value *value)
{
    return value->is_named && call_of(value) < FILE_CALL_COUNT && keyed_is_chosen(costs, value);
}

// `name` with * for each number in which `other` differs; for every number if that is NULL.
static char *mask_numbers(const char *name, const char *other)
{
    GString *pattern = g_string_new(NULL);
    while (*name) {
        size_t length = strspn(name, NUMBER_CHARACTERS);
        size_t others = other ? strspn(other, NUMBER_CHARACTERS) : 0;
        if (length && (length != others || memcmp(name, other, length) != 0))
            g_string_append_c(pattern, '*');
        else
            g_string_append_len(pattern, name, (gssize)MAX(length, 1));
        name += MAX(length, 1);
        other = other ? other + MAX(others, 1) : NULL;
    }
    return g_string_free(pattern, false);
}

static char *numbered_key(const char *name)
{
    return mask_numbers(name, NULL);
}

static char *folder_key(const char *name)
{
    const char *slash = strrchr(name, '/');
    return slash ? g_strdup_printf("%.*s/*", (int)(slash - name), name) : g_strdup(name);
}

static char *pattern_of(const GPtrArray *members)
{
    char *pattern = g_strdup(((const struct file *)members->pdata[0])->name);
    for (unsigned i = 1; i < members->len; i++) {
        g_autofree char *earlier = pattern;
        pattern = mask_numbers(earlier, ((const struct file *)members->pdata[i])->name);
    }
    return pattern;
}

// Of the files that have no group and took at most `most_seconds`, groups those that share a key.
static void group_by(struct file *files, uint32_t count, char *(*key_of)(const char *name),
                     unsigned fewest, double most_seconds)
{
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (struct file *file = files; file < files + count; file++) {
        if (!file->is_used || file->group || file->seconds > most_seconds)
            continue;
        g_autofree char *key = key_of(file->name);
        GPtrArray *members = g_hash_table_lookup(by_key, key);
        if (!members)
            g_hash_table_insert(by_key, g_steal_pointer(&key), members = g_ptr_array_new());
        g_ptr_array_add(members, file);
    }
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, by_key);
    for (void *key, *value; g_hash_table_iter_next(&iterator, &key, &value);) {
        const GPtrArray *members = value;
        if (members->len < fewest)
            continue;
        g_autofree char *name = key_of == numbered_key ? pattern_of(members) : g_strdup(key);
        for (unsigned i = 0; i < members->len; i++)
            ((struct file *)members->pdata[i])->group = g_strdup(name);
    }
}

// By the index of a name.
static struct file *find_files(const struct costs *costs, const struct keyed_values *keyed)
{
    struct file *files = g_new0(struct file, keyed->name_count);
    double seconds = 0;
    for (const struct keyed_value *value = keyed->values; value < keyed->values + keyed->count;
         value++) {
        if (!is_chosen(costs, value))
            continue;
        struct file *file = &files[value->key];
        if (!file->is_used)
            file->name = g_utf8_make_valid(keyed->names[value->key], -1);
        file->is_used = true;
        file->seconds += keyed_seconds(value);
        seconds += keyed_seconds(value);
    }
    if (!costs->query->expand) {
        group_by(files, keyed->name_count, numbered_key, FEWEST_NUMBERED, INFINITY);
        group_by(files, keyed->name_count, folder_key, FEWEST_IN_FOLDER, STANDS_OUT * seconds);
    }
    return files;
}

// Makes the groups, and returns the index of each name's.
static uint32_t *make_groups(GArray *groups, const struct costs *costs,
                             const struct keyed_values *keyed)
{
    g_autofree struct file *files = find_files(costs, keyed);
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal); // from 1
    uint32_t *indices = g_new0(uint32_t, keyed->name_count);
    for (uint32_t i = 0; i < keyed->name_count; i++) {
        g_autofree char *name = files[i].name, *pattern = files[i].group;
        if (!name)
            continue;
        unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, pattern ?: name));
        bool is_new = !number;
        if (is_new) {
            struct file_group group = {g_strdup(pattern ?: name), .values = g_ptr_array_new()};
            number = g_array_append_val(groups, group)->len;
            g_hash_table_insert(numbers, group.name, GUINT_TO_POINTER(number));
        }
        uint32_t *count = &g_array_index(groups, struct file_group, number - 1).file_count;
        bool is_one_file = *name == '/' && !strchr(name, '*');
        *count = is_one_file && (is_new || *count) ? *count + 1 : 0;
        indices[i] = number - 1;
    }
    return indices;
}

static void add_amounts(struct call_sums *sums, const struct keyed_value *value)
{
    sums->count += (double)value->amounts.count;
    sums->bytes += (double)value->amounts.bytes;
    sums->seconds += keyed_seconds(value);
}

static int by_time(const void *left, const void *right)
{
    const struct file_group *a = left, *b = right;
    return (a->all.seconds < b->all.seconds) - (a->all.seconds > b->all.seconds);
}

struct files *files_compute(const struct costs *costs, struct error *err)
{
    struct keyed_values *keyed = keyed_values_open(costs->db, err);
    if (!keyed)
        return NULL;
    struct files *files = g_new(struct files, 1);
    *files = (struct files){g_array_new(false, false, sizeof(struct file_group)), keyed};
    g_autofree uint32_t *indices = make_groups(files->groups, costs, keyed);
    for (const struct keyed_value *value = keyed->values; value < keyed->values + keyed->count;
         value++) {
        if (!is_chosen(costs, value))
            continue;
        struct file_group *group =
            &g_array_index(files->groups, struct file_group, indices[value->key]);
        add_amounts(&group->by_call[call_of(value)], value);
        add_amounts(&group->all, value);
        g_ptr_array_add(group->values, (void *)value);
    }
    g_array_sort(files->groups, by_time);
    return files;
}

void files_free(struct files *files)
{
    if (!files)
        return;
    for (unsigned i = 0; i < files->groups->len; i++) {
        g_free(g_array_index(files->groups, struct file_group, i).name);
        g_ptr_array_unref(g_array_index(files->groups, struct file_group, i).values);
    }
    g_array_unref(files->groups);
    keyed_values_close(files->keyed);
    g_free(files);
}

bool file_group_is_stored(const struct file_group *group)
{
    if (g_str_has_prefix(group->name, "/dev/"))
        return g_str_has_prefix(group->name, "/dev/shm/");
    return *group->name == '/' || g_str_equal(group->name, "<other files>");
}

uint32_t file_group_place(const struct costs *costs, const struct file_group *group)
{
    uint32_t slowest = keyed_slowest_place(costs, group->values);
    for (uint32_t c = slowest; c != ROOT_CONTEXT; c = costs->above[c]) {
        if (costs->contexts[c].file && costs->contexts[c].line)
            return c;
    }
    return slowest;
}
