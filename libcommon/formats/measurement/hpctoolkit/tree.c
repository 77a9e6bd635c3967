// The modules and the calling-context tree of an .hpcrun file.
#include "libcommon/formats/measurement/hpctoolkit/reading.h"

enum { MIN_MODULE_BYTES = 14, NODE_BYTES = 19, MAX_NODES = 1 << 28 };
// GPU range profiling groups call paths below nodes of these modules, which are no frames.
enum { FIRST_GROUPING_MODULE = 65531 };

// Code that has no file of its own is copied into the directory, which may have moved since.
static const char *kept_path(struct hpctoolkit_file *file, const char *path)
{
    const char *relative = path[0] == '/' ? NULL : path;
    static const char *const folders[] = {"/vdso/", "/gpubins/", "/kernel_symbols/", "/logical/"};
    for (size_t i = 0; !relative && i < G_N_ELEMENTS(folders); i++)
        relative = strstr(path, folders[i]);
    if (!relative)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(file->measurement.path);
    g_autofree char *kept = g_build_filename(folder, relative, NULL);
    return g_string_chunk_insert(file->strings, kept);
}

void hpctoolkit_read_modules(struct hpctoolkit_file *file, struct cursor *in, GHashTable *by_id)
{
    struct measurement *measurement = &file->measurement;
    uint32_t stated = cursor_be32(in);
    size_t count = MIN(MIN(stated, UINT16_MAX), cursor_left(in) / MIN_MODULE_BYTES);
    measurement->modules = g_new0(struct measured_module, count + 1);
    measurement->modules[measurement->module_count++].path = "";
    for (size_t i = 0; i < count; i++) {
        uint16_t id = cursor_be16(in);
        const char *path = hpctoolkit_take_string(file, in);
        cursor_be64(in);
        if (in->overrun)
            break;
        g_hash_table_insert(by_id, GUINT_TO_POINTER(id),
                            GUINT_TO_POINTER(measurement->module_count));
        measurement->modules[measurement->module_count++] =
            (struct measured_module){.path = path, .kept_path = kept_path(file, path)};
    }
}

struct tree_reader {
    struct hpctoolkit_file *file;
    GHashTable *modules;
    uint32_t last_module_id, last_module;
    uint64_t damaged_nodes;
};

static uint32_t add_node(struct measured_profile *profile, struct measured_node node)
{
    profile->nodes[profile->node_count] = node;
    return (uint32_t)profile->node_count++;
}

// A node that has lost its parent becomes a partial call path; one without a module stays a frame.
static uint32_t place_node(struct tree_reader *reader, uint32_t parent_id, uint16_t module_id,
                           uint64_t address)
{
    uint32_t parent = parent_id ? hpctoolkit_node(reader->file, parent_id) : 0;
    if (parent == NO_KEY) {
        reader->damaged_nodes++;
        parent = 0;
    }
    if (module_id >= FIRST_GROUPING_MODULE || (module_id == 0 && address == PLACEHOLDER_TOP))
        return parent;
    if (module_id != reader->last_module_id) {
        reader->last_module_id = module_id;
        reader->last_module =
            GPOINTER_TO_UINT(g_hash_table_lookup(reader->modules, GUINT_TO_POINTER(module_id)));
    }
    struct measured_node node = {parent, module_id ? reader->last_module : 0, address};
    if (module_id && node.module == MODULE_PLACEHOLDER) {
        reader->damaged_nodes++;
        node.elf_addr = PLACEHOLDER_NO_MODULE;
    }
    return add_node(&reader->file->profile, node);
}

void hpctoolkit_read_tree(struct hpctoolkit_file *file, struct cursor *in, GHashTable *modules)
{
    uint64_t stated = cursor_be64(in);
    size_t count = MIN(MIN(stated, MAX_NODES), cursor_left(in) / NODE_BYTES);
    struct tree_reader reader = {.file = file, .modules = modules, .damaged_nodes = stated - count};
    file->profile.nodes = g_new(struct measured_node, count + 1);
    file->node_of_id = g_new(uint32_t, count);
    key_table_reserve(&file->node_ids, count);
    add_node(&file->profile, (struct measured_node){.elf_addr = PLACEHOLDER_TOP});
    for (size_t i = 0; i < count; i++) {
        uint32_t id = cursor_be32(in), parent_id = cursor_be32(in);
        uint16_t module_id = cursor_be16(in);
        uint32_t node = place_node(&reader, parent_id, module_id, cursor_be64(in));
        cursor_u8(in);
        file->node_of_id[key_table_add(&file->node_ids, (struct key){.value = id})] = node;
    }
    reader.damaged_nodes += count - file->node_ids.count;
    if (reader.damaged_nodes)
        hpctoolkit_note_damage(file, "%ju of its %ju call path nodes are damaged",
                               (uintmax_t)MIN(reader.damaged_nodes, stated), (uintmax_t)stated);
}
