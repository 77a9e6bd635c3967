#include "libcommon/binary/debug_file.h"

#include <glib.h>
#include <lzma.h>
#include <zlib.h>

enum { MAX_PACKED_SYMBOLS = 1 << 28 }; // bytes, once unpacked

// What a candidate must have: this build id, or without one this checksum.
struct wanted {
    struct module_identity identity;
    uint32_t checksum;
    const struct binary *other_than;
};

static char **search_roots(void)
{
    const char *extra = g_getenv("HPCLITE_DEBUG_PATH");
    g_autofree char *all = g_strconcat(extra ? extra : "", ":/usr/lib/debug", NULL);
    return g_strsplit(all + strspn(all, ":"), ":", -1);
}

// Frees `path`.
static struct binary *try_file(char *path, const struct wanted *wanted)
{
    struct error ignored;
    OWNED(binary) file = binary_open_any(path, &ignored);
    g_free(path);
    if (!file || strcmp(file->home_path, wanted->other_than->home_path) == 0)
        return NULL;
    bool matches = wanted->identity.build_id_size
                       ? module_identity_equal(&file->identity, &wanted->identity)
                       : crc32_z(0, file->image.bytes, file->image.size) == wanted->checksum;
    return matches ? g_steal_pointer(&file) : NULL;
}

static struct binary *find_by_build_id(char **roots, const struct wanted *wanted)
{
    if (wanted->identity.build_id_size == 0)
        return NULL;
    g_autofree char *id = build_id_text(&wanted->identity);
    struct binary *found = NULL;
    for (char **root = roots; *root && !found; root++)
        found = try_file(g_strdup_printf("%s/.build-id/%.2s/%s.debug", *root, id, id + 2), wanted);
    return found;
}

struct binary *debug_file_open(const struct binary *binary)
{
    g_auto(GStrv) roots = search_roots();
    struct wanted wanted = {.identity = binary->identity, .other_than = binary};
    struct binary *found = find_by_build_id(roots, &wanted);
    const struct section *link = binary_section(binary, ".gnu_debuglink");
    if (found || !link)
        return found;
    struct cursor in = cursor_over(link->bytes, link->size);
    const char *name = cursor_string(&in);
    cursor_take(&in, -in.offset % sizeof wanted.checksum);
    wanted.checksum = cursor_u32(&in);
    g_autofree char *folder = g_path_get_dirname(binary->home_path);
    found = try_file(g_build_filename(folder, name, NULL), &wanted);
    if (!found)
        found = try_file(g_build_filename(folder, ".debug", name, NULL), &wanted);
    for (char **root = roots; *root && !found; root++)
        found = try_file(g_build_filename(*root, folder, name, NULL), &wanted);
    return found;
}

struct binary *debug_file_open_shared(const struct binary *holder)
{
    const struct section *link = binary_section(holder, ".gnu_debugaltlink");
    if (!link)
        return NULL;
    struct cursor in = cursor_over(link->bytes, link->size);
    const char *name = cursor_string(&in);
    struct wanted wanted = {.identity.build_id_size = MIN(cursor_left(&in), BUILD_ID_MAX),
                            .other_than = holder};
    if (wanted.identity.build_id_size == 0)
        return NULL;
    memcpy(wanted.identity.build_id, in.bytes + in.offset, wanted.identity.build_id_size);
    g_autofree char *folder = g_path_get_dirname(holder->home_path);
    struct binary *found =
        try_file(g_build_filename(g_path_is_absolute(name) ? "" : folder, name, NULL), &wanted);
    g_auto(GStrv) roots = search_roots();
    return found ? found : find_by_build_id(roots, &wanted);
}

struct binary *debug_file_unpack_symbols(const struct binary *binary, void **image)
{
    const struct section *packed = binary_section(binary, ".gnu_debugdata");
    if (!packed)
        return NULL;
    for (size_t capacity = packed->size * 16; capacity <= MAX_PACKED_SYMBOLS; capacity *= 4) {
        *image = g_realloc(*image, capacity);
        uint64_t memory_limit = MAX_PACKED_SYMBOLS;
        size_t read = 0, size = 0;
        lzma_ret result = lzma_stream_buffer_decode(&memory_limit, 0, NULL, packed->bytes, &read,
                                                    packed->size, *image, &size, capacity);
        struct error ignored;
        if (result == LZMA_OK)
            return binary_from_memory(binary->path, *image, size, &ignored);
        if (result != LZMA_BUF_ERROR)
            break;
    }
    return NULL;
}
