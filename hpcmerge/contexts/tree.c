#include "hpcmerge/contexts/tree.h"

#include "hpcmerge/common/order.h"
#include "libcommon/formats/database/labels.h"

// Where the nodes directly below the top of a measurement go. Any other is a partial call path.
static const struct root {
    uint64_t placeholder;
    enum db_entry_kind entry;
    bool is_the_entry;
} roots[] = {
    {PLACEHOLDER_MAIN_ROOT, DB_ENTRY_MAIN, true},
    {PLACEHOLDER_THREAD_ROOT, DB_ENTRY_THREAD, true},
    {PLACEHOLDER_PARTIAL_ROOT, DB_ENTRY_UNKNOWN, true},
    {PLACEHOLDER_DATACENTRIC, DB_ENTRY_MAIN, false}, // for all threads, so a variable has one total
    {PLACEHOLDER_OMP_IDLE, DB_ENTRY_THREAD, false},
    {PLACEHOLDER_NO_THREAD, DB_ENTRY_THREAD, false},
};

static struct root root_of(struct key call)
{
    for (size_t i = 0; call.group == MODULE_PLACEHOLDER && i < G_N_ELEMENTS(roots); i++)
        if (roots[i].placeholder == call.value)
            return roots[i];
    return (struct root){.entry = DB_ENTRY_UNKNOWN};
}

// A node is the key {parent, label}.
static uint32_t child_of(struct key_table *nodes, uint32_t parent, uint32_t label)
{
    return key_table_add(nodes, (struct key){.parent = parent, .group = label});
}

// A run of generated frames that have no names says no more than one of them.
static bool repeats_nameless_code(const struct labeller *labeller, struct key node, uint32_t label)
{
    const char *name = g_array_index(labeller_labels(labeller), struct context_label, label).name;
    return node.group == label && g_strcmp0(name, LABEL_NO_MODULE) == 0;
}

// Returns the node of each call.
static uint32_t *expand_calls(struct key_table *nodes, const struct key_table *calls,
                              const struct sites *sites, struct labeller *labeller)
{
    uint32_t *node_of = g_new(uint32_t, calls->count);
    node_of[TOP_CALL] = child_of(nodes, NO_KEY, NO_KEY);
    for (uint32_t call = TOP_CALL + 1; call < calls->count; call++) {
        node_of[call] = node_of[calls->keys[call].parent];
        if (calls->keys[call].parent == TOP_CALL) {
            struct root root = root_of(calls->keys[call]);
            node_of[call] = child_of(nodes, node_of[call], labeller_entry(labeller, root.entry));
            if (root.is_the_entry)
                continue;
        }
        for (const uint32_t *label = labeller_site(labeller, sites->of_call[call]);
             *label != NO_KEY; label++)
            if (!repeats_nameless_code(labeller, nodes->keys[node_of[call]], *label))
                node_of[call] = child_of(nodes, node_of[call], *label);
    }
    return node_of;
}

// Returns each label's new number.
static uint32_t *sort_labels(struct context_tree *tree, const GArray *labels)
{
    g_autofree uint32_t *order = order_of(labels, label_compare, NULL);
    uint32_t *new_number = g_new(uint32_t, labels->len);
    tree->label_count = labels->len;
    tree->labels = g_new(struct context_label, labels->len);
    for (uint32_t i = 0; i < labels->len; i++) {
        tree->labels[i] = g_array_index(labels, struct context_label, order[i]);
        new_number[order[i]] = i;
    }
    return new_number;
}

// A node follows its parent by one more than the subtrees of its earlier siblings hold.
static uint32_t *number_in_preorder(const struct key_table *nodes, const uint32_t *label_number)
{
    g_autofree uint32_t *below = g_new0(uint32_t, nodes->count);
    g_autofree uint64_t *by_label = g_new(uint64_t, nodes->count);
    for (uint32_t node = nodes->count - 1; node > 0; node--) {
        below[nodes->keys[node].parent] += below[node] + 1;
        by_label[node] = pair_of(label_number[nodes->keys[node].group], node);
    }
    order_pairs(by_label + 1, nodes->count - 1);
    g_autofree uint32_t *placed = g_new0(uint32_t, nodes->count);
    uint32_t *id = g_new0(uint32_t, nodes->count);
    for (uint32_t i = 1; i < nodes->count; i++) {
        uint32_t node = pair_index(by_label[i]), parent = nodes->keys[node].parent;
        id[node] = placed[parent] + 1;
        placed[parent] += below[node] + 1;
    }
    for (uint32_t node = 1; node < nodes->count; node++)
        id[node] += id[nodes->keys[node].parent];
    return id;
}

uint32_t *context_tree_build(struct context_tree *tree, const struct key_table *calls,
                             const struct sites *sites, struct labeller *labeller)
{
    AUTO(key_table_clear) struct key_table nodes = {0};
    key_table_reserve(&nodes, calls->count);
    uint32_t *context_of = expand_calls(&nodes, calls, sites, labeller);
    g_autofree uint32_t *label_number = sort_labels(tree, labeller_labels(labeller));
    g_autofree uint32_t *id = number_in_preorder(&nodes, label_number);
    tree->count = nodes.count;
    tree->parent = g_new0(uint32_t, nodes.count);
    tree->label = g_new0(uint32_t, nodes.count);
    for (uint32_t node = 1; node < nodes.count; node++) {
        tree->parent[id[node]] = id[nodes.keys[node].parent];
        tree->label[id[node]] = label_number[nodes.keys[node].group];
    }
    for (uint32_t call = 0; call < calls->count; call++)
        context_of[call] = id[context_of[call]];
    return context_of;
}

void context_tree_clear(struct context_tree *tree)
{
    g_free(tree->parent);
    g_free(tree->label);
    g_free(tree->labels);
    *tree = (struct context_tree){0};
}
