#include "libcommon/binary/debug_file.h"

#include "libcommon/base/io/xz.h"
#include "libcommon/base/optional.h"
#include "libcommon/binary/debuginfod.h"
#include "libcommon/messages/message.h"

#include <stdatomic.h>
#include <zlib.h>

// What a file must have, and where it may be.
struct search {
    const struct binary *holder;
    struct cursor id;  // its build id, or its checksum in .debug_sup
    uint32_t checksum; // of all its bytes, if there is no id
    GPtrArray *places;
};

static void search_release(struct search *search)
{
    g_ptr_array_unref(search->places);
}

static struct cursor build_id_of(const struct binary *file)
{
    return cursor_over(file->identity.build_id, file->identity.build_id_size);
}

// Returns the checksum, which is the same in the supplementary file as in those that refer to it.
static struct cursor read_supplement(const struct binary *file, const char **name)
{
    const struct section *section = binary_section(file, ".debug_sup");
    *name = "";
    if (!section)
        return (struct cursor){0};
    struct cursor in = cursor_over(section->bytes, section->size);
    cursor_take(&in, 3); // The version, and which of the two this is.
    *name = cursor_string(&in);
    return cursor_split(&in, cursor_uleb(&in));
}

static void add_below_roots(GPtrArray *places, const char *folder, const char *name)
{
    g_autofree char *all =
        g_strconcat(g_getenv(DEBUG_PATH_VARIABLE) ?: "", ":/usr/lib/debug", NULL);
    g_auto(GStrv) roots = g_strsplit(all, ":", -1);
    for (char **root = roots; *root; root++)
        if (**root)
            g_ptr_array_add(places, g_build_filename(*root, folder, name, NULL));
}

static struct search search_by_id(const struct binary *holder, struct cursor id)
{
    struct search search = {holder, id, 0, g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t i = 0; i < MIN(id.size, BUILD_ID_MAX); i++)
        g_string_append_printf(name, i ? "%02x" : "%02x/", id.bytes[i]);
    if (id.size)
        add_below_roots(search.places, ".build-id", g_string_append(name, ".debug")->str);
    return search;
}

static struct search search_for_own(const struct binary *binary)
{
    struct search search = search_by_id(binary, build_id_of(binary));
    const struct section *link = binary_section(binary, ".gnu_debuglink");
    if (!link)
        return search;
    struct cursor in = cursor_over(link->bytes, link->size);
    const char *name = cursor_string(&in);
    cursor_take(&in, -in.offset % sizeof search.checksum);
    search.checksum = cursor_u32(&in);
    g_autofree char *folder = g_path_get_dirname(binary->home_path);
    g_ptr_array_add(search.places, g_build_filename(folder, name, NULL));
    g_ptr_array_add(search.places, g_build_filename(folder, ".debug", name, NULL));
    add_below_roots(search.places, folder, name);
    return search;
}

static struct cursor read_shared_link(const struct binary *holder, const char **name)
{
    const struct section *link = binary_section(holder, ".gnu_debugaltlink");
    if (!link)
        return read_supplement(holder, name);
    struct cursor in = cursor_over(link->bytes, link->size);
    *name = cursor_string(&in);
    return cursor_split(&in, cursor_left(&in));
}

static struct search search_for_shared(const struct binary *holder)
{
    const char *name;
    struct search search = search_by_id(holder, read_shared_link(holder, &name));
    g_autofree char *folder = g_path_get_dirname(holder->home_path);
    if (search.id.size)
        g_ptr_array_add(search.places,
                        g_build_filename(g_path_is_absolute(name) ? "" : folder, name, NULL));
    return search;
}

// Several steps look for the same file, and this reads all of it.
static uint32_t checksum_of(const struct binary *file)
{
    static GMutex lock;
    static GHashTable *known;
    HOLD(&lock);
    known = known ?: g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *key = g_strdup_printf("%ld %s", file->identity.modified_ns, file->home_path);
    void *checksum;
    if (!g_hash_table_lookup_extended(known, key, NULL, &checksum)) {
        checksum = GSIZE_TO_POINTER(crc32_z(0, file->image.bytes, file->image.size));
        g_hash_table_insert(known, g_steal_pointer(&key), checksum);
    }
    return GPOINTER_TO_SIZE(checksum);
}

static bool is_sought(const struct search *search, const struct binary *file)
{
    if (strcmp(file->home_path, search->holder->home_path) == 0)
        return false;
    if (search->id.size == 0)
        return checksum_of(file) == search->checksum;
    const char *ignored;
    struct cursor id =
        file->identity.build_id_size ? build_id_of(file) : read_supplement(file, &ignored);
    return id.size == search->id.size && memcmp(id.bytes, search->id.bytes, id.size) == 0;
}

static struct binary *open_if_sought(const struct search *search, const char *path)
{
    struct error ignored;
    OWNED(binary) file = binary_open_any(path, &ignored);
    return file && is_sought(search, file) ? g_steal_pointer(&file) : NULL;
}

static const char *fetch(const char *holder_path, struct cursor id)
{
    g_autofree char *shown = g_strconcat("the debug information of ", basename(holder_path), NULL);
    return debuginfod_fetch(id.bytes, MIN(id.size, BUILD_ID_MAX), NULL, shown);
}

// Adds the places that it tries to `tried`, unless that is NULL.
static struct binary *find(struct search wanted, GPtrArray *tried)
{
    AUTO(search_release) struct search search = wanted;
    for (guint i = 0; i < search.places->len; i++) {
        if (tried)
            g_ptr_array_add(tried, g_strdup(search.places->pdata[i]));
        struct binary *file = open_if_sought(&search, search.places->pdata[i]);
        if (file)
            return file;
    }
    const char *fetched = fetch(search.holder->home_path, search.id);
    return fetched ? open_if_sought(&search, fetched) : NULL;
}

struct binary *debug_file_open(const struct binary *binary)
{
    return find(search_for_own(binary), NULL);
}

const char *debug_file_shared_name(const struct binary *holder)
{
    const char *name;
    read_shared_link(holder, &name);
    return *name ? name : NULL;
}

struct binary *debug_file_open_shared(const struct binary *holder)
{
    return find(search_for_shared(holder), NULL);
}

enum debug_gap debug_file_gap(const struct binary *binary, GPtrArray *tried)
{
    OWNED(binary) separate = binary_has_dwarf(binary) ? NULL : find(search_for_own(binary), tried);
    const struct binary *holder = separate ?: binary;
    if (!binary_has_dwarf(holder))
        return separate ? DEBUG_LACKS_SOME : DEBUG_LACKS_ALL;
    OWNED(binary) shared = find(search_for_shared(holder), tried);
    return shared || !debug_file_shared_name(holder) ? DEBUG_LACKS_NOTHING : DEBUG_LACKS_SOME;
}

const char *debug_file_fetch_source(const char *binary_path, const struct module_identity *identity,
                                    const char *source)
{
    struct cursor id = cursor_over(identity->build_id, MIN(identity->build_id_size, BUILD_ID_MAX));
    return fetch(binary_path, id) ? debuginfod_fetch(id.bytes, id.size, source, source) : NULL;
}

void debug_file_narrow(const struct binary *binary, struct audience *audience)
{
    OWNED(binary) separate = binary_has_dwarf(binary) ? NULL : debug_file_open(binary);
    OWNED(binary) shared = debug_file_open_shared(separate ?: binary);
    audience_narrow(audience, binary->path);
    audience_narrow(audience, separate ? separate->path : NULL);
    audience_narrow(audience, shared ? shared->path : NULL);
}

struct binary *debug_file_unpack_symbols(const struct binary *binary, void **image)
{
    const struct section *packed = binary_section(binary, ".gnu_debugdata");
    if (!packed)
        return NULL;
    struct error err;
    GString *plain = xz_unpack(packed->bytes, packed->size, &err);
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    if (!HAVE_LZMA && !atomic_flag_test_and_set(&has_warned))
        message_warn("some functions of %s have no names: %s", binary->path, err.text);
    if (!plain)
        return NULL;
    size_t size = plain->len;
    *image = g_string_free(plain, FALSE);
    return binary_from_memory(binary->path, *image, size, &err);
}
