#include "libcommon/formats/database/keyed_values.h"

#include "libcommon/formats/database/reader/stored_file.h"

#include <errno.h>
#include <glib.h>
#include <unistd.h>

static bool read_contents(struct keyed_values *keyed, const struct keyed_file_header *header,
                          struct cursor *in, const struct database *db)
{
    keyed->values = (const void *)cursor_take_array(in, header->value_count, sizeof *keyed->values);
    if (in->overrun || header->name_count > cursor_left(in))
        return false;
    keyed->count = header->value_count;
    keyed->names = g_new(const char *, header->name_count);
    while (keyed->name_count < header->name_count)
        keyed->names[keyed->name_count++] = cursor_string(in);
    for (const struct keyed_value *value = keyed->values; value < keyed->values + keyed->count;
         value++)
        if (value->profile >= db->profile_count ||
            database_context(db, value->context_id) == NO_CONTEXT ||
            (value->is_named && value->key >= keyed->name_count))
            return false;
    return !in->overrun;
}

struct keyed_values *keyed_values_open(const struct database *db, struct error *err)
{
    OWNED(keyed_values) keyed = g_new0(struct keyed_values, 1);
    g_autofree char *path = g_build_filename(db->path, DB_KEYED_FILE, NULL);
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return g_steal_pointer(&keyed);
    if (!mapped_file_open(&keyed->file, path, err))
        return NULL;
    struct cursor in = cursor_over(keyed->file.bytes, keyed->file.size);
    const struct keyed_file_header *header = (const void *)cursor_take(&in, sizeof *header);
    bool is_ours = header && memcmp(header->magic, KEYED_MAGIC, sizeof header->magic) == 0;
    if (is_ours && header->version != KEYED_VERSION)
        error_set(err, "%s has version %u, and this hpclite reads version %d", path,
                  header->version, KEYED_VERSION);
    else if (is_ours && header->name_count > MAX_KEYED_NAMES)
        error_set(err, "%s has more than %d names", path, MAX_KEYED_NAMES);
    else if (!is_ours || !read_contents(keyed, header, &in, db))
        error_set(err, "%s is damaged; copy it again, or run hpcmerge again", path);
    else
        return g_steal_pointer(&keyed);
    return NULL;
}

void keyed_values_close(struct keyed_values *keyed)
{
    if (!keyed)
        return;
    g_free(keyed->names);
    mapped_file_close(&keyed->file);
    g_free(keyed);
}
