#include "hpcmerge/contexts/labeller.h"

#include "hpcmerge/common/order.h"
#include "hpcmerge/contexts/python_names.h"
#include "libcommon/formats/database/labels.h"
#include "libcommon/formats/database/placeholder_names.h"
#include "libcommon/formats/structure/kernel_symbols.h"

struct labeller {
    const struct sites *sites;
    const struct modules *modules;
    struct sources *sources;
    GArray *labels;
    GHashTable *numbers;      // by label; one more than the number
    GArray *chains;           // the label numbers of all sites so far
    uint32_t *chain_of;       // by site; 0 until it is asked for
    GHashTable *by_structure; // for each of its scopes, one more than the label's number, or 0
    GStringChunk *strings;
    GHashTable *python_outlines;
};

static int compare_text(const char *a, const char *b)
{
    return a == b ? 0 : g_strcmp0(a, b);
}

int label_compare(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct context_label *a = left, *b = right;
    return BY_FIELDS(COMPARE(a->entry, b->entry), compare_text(a->file, b->file),
                     COMPARE(a->line, b->line), COMPARE(a->type, b->type),
                     COMPARE(a->relation, b->relation), compare_text(a->name, b->name),
                     compare_text(a->module, b->module), COMPARE(a->elf_addr, b->elf_addr));
}

static guint hash_label(const void *key)
{
    const struct context_label *label = key;
    return (g_direct_hash(label->name) ^ g_direct_hash(label->file) ^ (guint)label->elf_addr) * 31 +
           label->line;
}

static gboolean is_same_label(const void *a, const void *b)
{
    return label_compare(a, b, NULL) == 0;
}

struct labeller *labeller_new(const struct sites *sites, const struct modules *modules,
                              struct sources *sources)
{
    struct labeller *labeller = g_new(struct labeller, 1);
    *labeller = (struct labeller){
        .sites = sites,
        .modules = modules,
        .sources = sources,
        .labels = g_array_new(FALSE, FALSE, sizeof(struct context_label)),
        .numbers = g_hash_table_new_full(hash_label, is_same_label, g_free, NULL),
        .chains = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint32_t)), 1),
        .chain_of = g_new0(uint32_t, sites->table.count),
        .by_structure = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .strings = g_string_chunk_new(1 << 16),
        .python_outlines = python_outlines_new(),
    };
    return labeller;
}

void labeller_free(struct labeller *labeller)
{
    if (!labeller)
        return;
    g_array_unref(labeller->labels);
    g_hash_table_unref(labeller->numbers);
    g_array_unref(labeller->chains);
    g_free(labeller->chain_of);
    g_hash_table_unref(labeller->by_structure);
    g_string_chunk_free(labeller->strings);
    g_hash_table_unref(labeller->python_outlines);
    g_free(labeller);
}

static uint32_t number_of(struct labeller *labeller, struct context_label label)
{
    if (label.name)
        label.name = g_string_chunk_insert_const(labeller->strings, label.name);
    uint32_t known = GPOINTER_TO_UINT(g_hash_table_lookup(labeller->numbers, &label));
    if (known)
        return known - 1;
    struct context_label *key = g_new(struct context_label, 1);
    *key = label;
    g_array_append_val(labeller->labels, label);
    g_hash_table_insert(labeller->numbers, key, GUINT_TO_POINTER(labeller->labels->len));
    return labeller->labels->len - 1;
}

static void extend_chain(struct labeller *labeller, struct context_label label)
{
    uint32_t number = number_of(labeller, label);
    g_array_append_val(labeller->chains, number);
}

static struct context_label label_of_scope(struct labeller *labeller,
                                           const struct known_module *known,
                                           const struct structure *structure,
                                           const struct scope *scope)
{
    static const struct context_label kinds[] = {
        [SCOPE_FUNCTION] = {.type = DB_FUNCTION, .relation = DB_CALLED},
        [SCOPE_INLINED] = {.type = DB_FUNCTION, .relation = DB_INLINED},
        [SCOPE_LOOP] = {.type = DB_LOOP, .relation = DB_INSIDE},
        [SCOPE_LINE] = {.type = DB_LINE, .relation = DB_INSIDE},
    };
    struct context_label label = kinds[scope->kind];
    if (label.type == DB_FUNCTION)
        label.name = scope->name ?: "";
    if (label.type != DB_LINE)
        label.module = known->moved.path;
    label.file = sources_add(labeller->sources, known, structure, scope->file);
    label.elf_addr = scope->elf_addr;
    label.line = scope->line;
    return label;
}

static void label_scopes(struct labeller *labeller, const struct known_module *known,
                         const struct structure *structure, uint32_t line)
{
    uint32_t *numbers = g_hash_table_lookup(labeller->by_structure, structure);
    if (!numbers)
        g_hash_table_insert(labeller->by_structure, (void *)structure,
                            numbers = g_new0(uint32_t, structure->scopes->len));
    guint first = labeller->chains->len;
    for (uint32_t index = line; index != NO_SCOPE;) {
        const struct scope *scope = structure_scope(structure, index);
        if (!numbers[index])
            numbers[index] =
                1 + number_of(labeller, label_of_scope(labeller, known, structure, scope));
        g_array_append_vals(labeller->chains, &(uint32_t){numbers[index] - 1}, 1);
        index = scope->parent;
    }
    uint32_t *chain = &g_array_index(labeller->chains, uint32_t, first);
    REVERSE(chain, labeller->chains->len - first);
}

static void label_code(struct labeller *labeller, const struct known_module *known,
                       uint64_t elf_addr)
{
    uint32_t line;
    const struct structure *structure = known_module_find(known, elf_addr, &line);
    if (!structure) {
        extend_chain(labeller, (struct context_label){.module = known->moved.path,
                                                      .elf_addr = elf_addr,
                                                      .type = DB_INSTRUCTION,
                                                      .relation = DB_CALLED});
    } else if (module_is_kernel(&known->moved)) {
        // Hosts can differ in their modules and addresses, so only the name can count.
        uint32_t function = structure_scope(structure, line)->parent;
        extend_chain(labeller,
                     (struct context_label){.name = structure_scope(structure, function)->name,
                                            .module = "vmlinux",
                                            .relation = DB_CALLED});
    } else {
        label_scopes(labeller, known, structure, line);
    }
}

static void label_logical_frame(struct labeller *labeller, const struct known_module *known,
                                uint32_t line)
{
    const struct logical_function *function = &known->moved.function;
    if (!*function->name && g_str_equal(function->module, MODULE_OF_GENERATED_CODE)) {
        extend_chain(labeller,
                     (struct context_label){.name = LABEL_NO_MODULE, .relation = DB_CALLED});
        return;
    }
    const char *file =
        *function->file ? sources_add(labeller->sources, known, NULL, function->file) : NULL;
    g_autofree char *name =
        g_str_equal(function->module, MODULE_OF_PYTHON)
            ? python_name(labeller->python_outlines, function, file, &known->times)
            : known_module_name_at(known, 0);
    extend_chain(labeller, (struct context_label){.name = name,
                                                  .module = known->moved.path,
                                                  .file = file,
                                                  .line = file ? function->line : 0,
                                                  .relation = DB_CALLED});
    if (file)
        extend_chain(labeller,
                     (struct context_label){
                         .file = file, .line = line, .type = DB_LINE, .relation = DB_INSIDE});
}

static void label_site(struct labeller *labeller, struct key site)
{
    const struct known_module *known = &labeller->modules->items[site.group];
    if (site.group == MODULE_PLACEHOLDER) {
        g_autofree char *name = placeholder_name(site.value);
        extend_chain(labeller, (struct context_label){.name = name, .relation = DB_CALLED});
    } else if (known->moved.function.name) {
        label_logical_frame(labeller, known, (uint32_t)site.value);
    } else if (site.parent == SITE_VARIABLE) {
        g_autofree char *name = known_module_name_at(known, site.value);
        extend_chain(labeller, (struct context_label){.name = name,
                                                      .module = known->moved.path,
                                                      .elf_addr = site.value,
                                                      .relation = DB_CALLED});
    } else {
        label_code(labeller, known, site.value);
    }
}

const uint32_t *labeller_site(struct labeller *labeller, uint32_t site)
{
    if (!labeller->chain_of[site]) {
        labeller->chain_of[site] = labeller->chains->len;
        label_site(labeller, labeller->sites->table.keys[site]);
        g_array_append_vals(labeller->chains, &(uint32_t){NO_KEY}, 1);
    }
    return &g_array_index(labeller->chains, uint32_t, labeller->chain_of[site]);
}

uint32_t labeller_entry(struct labeller *labeller, enum db_entry_kind kind)
{
    return number_of(labeller, (struct context_label){.entry = kind, .relation = DB_CALLED});
}

const GArray *labeller_labels(const struct labeller *labeller)
{
    return labeller->labels;
}
