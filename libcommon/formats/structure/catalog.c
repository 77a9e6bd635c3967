#include "libcommon/formats/structure/catalog.h"

#include "libcommon/binary/address_sort.h"
#include "libcommon/formats/structure/loop_facts.h"
#include "libcommon/formats/structure/module_binary.h"
#include "libcommon/formats/structure/reader.h"
#include "libcommon/messages/message.h"

struct entry {
    char *file;
    struct structure_header header;
    bool named_by_user;
    struct stat status;
};

struct structure_catalog {
    GPtrArray *entries;
};

static void entry_free(void *pointer)
{
    struct entry *entry = pointer;
    g_free(entry->file);
    g_free(entry->header.path);
    g_free(entry);
}

struct structure_catalog *structure_catalog_new(void)
{
    struct structure_catalog *catalog = g_new(struct structure_catalog, 1);
    catalog->entries = g_ptr_array_new_with_free_func(entry_free);
    return catalog;
}

void structure_catalog_free(struct structure_catalog *catalog)
{
    if (catalog)
        g_ptr_array_unref(catalog->entries);
    g_free(catalog);
}

static bool add(struct structure_catalog *catalog, const char *path, bool named_by_user,
                struct error *err)
{
    struct structure_header header;
    if (!structure_read_header(path, &header, err))
        return false;
    for (guint i = catalog->entries->len; i--;) {
        const struct entry *known = catalog->entries->pdata[i];
        if (!known->named_by_user && strcmp(known->file, path) == 0)
            g_ptr_array_remove_index_fast(catalog->entries, i);
    }
    struct entry *entry = g_new(struct entry, 1);
    *entry = (struct entry){g_strdup(path), header, .named_by_user = named_by_user};
    stat(path, &entry->status);
    g_ptr_array_add(catalog->entries, entry);
    return true;
}

static int compare_preference(const void *a, const void *b)
{
    const struct entry *left = *(struct entry *const *)a, *right = *(struct entry *const *)b;
    if (left->named_by_user != right->named_by_user)
        return right->named_by_user - left->named_by_user;
    if (left->header.debug_gap != right->header.debug_gap)
        return (int)left->header.debug_gap - (int)right->header.debug_gap;
    if (left->header.sampled_only != right->header.sampled_only)
        return left->header.sampled_only - right->header.sampled_only;
    int64_t left_ns = file_modified_ns(&left->status), right_ns = file_modified_ns(&right->status);
    if (left_ns != right_ns) // The later one may have found an awaited file.
        return left_ns > right_ns ? -1 : 1;
    return strcmp(left->file, right->file);
}

void structure_catalog_add_folder(struct structure_catalog *catalog, const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct error err;
        if (measurement_name_ends_in(name, STRUCTURE_SUFFIX) && !add(catalog, path, false, &err))
            message_warn("%s", err.text);
    }
    g_ptr_array_sort(catalog->entries, compare_preference);
}

bool structure_catalog_add_file(struct structure_catalog *catalog, const char *path,
                                struct error *err)
{
    if (!add(catalog, path, true, err))
        return false;
    g_ptr_array_sort(catalog->entries, compare_preference);
    return true;
}

uint64_t structure_catalog_bytes(const struct structure_catalog *catalog)
{
    uint64_t bytes = 0;
    for (guint i = 0; i < catalog->entries->len; i++)
        bytes += ((const struct entry *)catalog->entries->pdata[i])->status.st_size;
    return bytes;
}

bool structure_header_matches(const struct structure_header *header,
                              const struct measured_module *module)
{
    bool same_path = strcmp(header->path, module->path) == 0;
    if (!module_has_identity(&module->identity))
        return same_path;
    // Size and time tell builds of one file apart, but not one file from another.
    return module_identity_equal(&header->identity, &module->identity) &&
           (same_path || module->identity.build_id_size);
}

static bool entry_matches(const struct entry *entry, const struct measured_module *module)
{
    if (entry->named_by_user && !module_has_identity(&entry->header.identity))
        return strcmp(entry->header.path, module->path) == 0;
    return structure_header_matches(&entry->header, module);
}

static void add_pieces(GArray *elf_addrs, const GPtrArray *loop_files)
{
    for (guint i = 0; i < loop_files->len; i++) {
        const struct loop_file *file = loop_files->pdata[i];
        for (const struct stored_loop *loop = file->loops; loop < file->loops + file->loop_count;
             loop++)
            for (uint32_t k = 0; k < loop->piece_count; k++)
                g_array_append_vals(elf_addrs, &file->pieces[loop->first_piece + k].elf_addr, 1);
    }
    address_sort(elf_addrs);
}

static struct structure *read_entry(const struct entry *entry, const uint64_t *elf_addrs,
                                    size_t count, const GPtrArray *loop_files, struct error *err)
{
    g_autoptr(GArray) wanted = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_append_vals(wanted, elf_addrs, count);
    if (loop_files && entry->header.debug_gap != DEBUG_LACKS_ALL)
        add_pieces(wanted, loop_files);
    struct structure *structure =
        entry->header.sampled_only && !loop_files
            ? structure_read(entry->file, err)
            : structure_read_around(entry->file, (const uint64_t *)wanted->data, wanted->len, err);
    if (structure)
        structure->file = structure_intern(structure, entry->file);
    return structure;
}

struct structure *structure_catalog_load(const struct structure_catalog *catalog,
                                         const struct measured_module *module,
                                         const uint64_t *elf_addrs, size_t count,
                                         const GPtrArray *loop_files)
{
    OWNED(structure) partial = NULL;
    for (guint i = 0; i < catalog->entries->len; i++) {
        const struct entry *entry = catalog->entries->pdata[i];
        if (!entry_matches(entry, module))
            continue;
        struct error err;
        OWNED(structure) structure = read_entry(entry, elf_addrs, count, loop_files, &err);
        if (!structure)
            message_warn("%s", err.text);
        else if (structure_covers(structure, elf_addrs, count))
            return g_steal_pointer(&structure);
        else if (!partial)
            partial = g_steal_pointer(&structure);
    }
    return g_steal_pointer(&partial);
}

void structure_catalog_load_loops(const struct structure_catalog *catalog,
                                  const struct measured_module *module, GPtrArray *files)
{
    for (guint i = 0; i < catalog->entries->len; i++) {
        const struct entry *entry = catalog->entries->pdata[i];
        struct loop_file *file = entry_matches(entry, module)
                                     ? loop_facts_open(entry->file, &entry->header.identity)
                                     : NULL;
        if (file)
            g_ptr_array_add(files, file);
    }
}
