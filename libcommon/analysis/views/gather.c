#include "libcommon/analysis/views/gather.h"

#include "libcommon/base/containers/key_table.h"

// Of a frame that is not hidden.
struct call {
    uint32_t caller;    // a frame, an entry or the root
    uint32_t outermost; // on its path, of the calls of the same function from the same place
    uint32_t key;       // the number of the caller's row key
};

struct callers {
    struct call *calls; // by context
    GArray *keys;
};

static bool is_nonzero(const struct costs *costs, uint32_t c, bool own)
{
    for (unsigned i = 0; i < costs->column_count; i++) {
        if ((own ? costs->columns[i].own : costs->columns[i].inclusive)[c] != 0)
            return true;
    }
    return false;
}

static bool has_cost(const struct costs *costs, uint32_t c)
{
    return is_nonzero(costs, c, false);
}

static bool has_own_cost(const struct costs *costs, uint32_t c)
{
    return is_nonzero(costs, c, true);
}

static void add(GArray *candidates, struct row_key key, uint32_t context, uint32_t callee)
{
    struct candidate candidate = {.key = key, .member = {context, callee}};
    g_array_append_val(candidates, candidate);
}

// The copies that a compiler makes of one source loop share a row.
static struct row_key lexical_key(const struct costs *costs, uint32_t c)
{
    const struct db_context shown = costs_context(costs, c), *context = &shown;
    return (struct row_key){
        .kind = context->kind == CONTEXT_LOOP ? ROW_LOOP : ROW_LINE,
        .item = context->function,
        .file = context->file,
        .line = context->line,
        .elf_addr = context->line ? 0 : context->elf_addr,
    };
}

static struct row_key function_key(const struct db_context *frame)
{
    return (struct row_key){.kind = context_is_frame(frame) ? ROW_FUNCTION : ROW_ENTRY,
                            .item = frame->function->namesake ?: frame->function};
}

static struct row_key at_call_site(struct row_key key, const struct db_context *site)
{
    if (site->kind == CONTEXT_LINE) {
        key.file = site->file;
        key.line = site->line;
    }
    return key;
}

static struct row_key as_own_cost(struct row_key key)
{
    key.is_own_cost = true;
    return key;
}

bool gather_tree_key(const struct costs *costs, enum view_kind kind, uint32_t c,
                     struct row_key *key)
{
    const struct db_context *context = &costs->contexts[c];
    if (costs->hidden[c] || (kind == VIEW_CALLS && context->frame != c))
        return false;
    if (kind == VIEW_CALLS) {
        *key = function_key(context);
        key->is_own_cost = context_is_main_entry(context);
    } else if (context->kind == CONTEXT_LINE) {
        *key = as_own_cost(lexical_key(costs, c));
        return context->line;
    } else if (context->kind == CONTEXT_LOOP) {
        *key = lexical_key(costs, c);
    } else {
        *key = at_call_site(function_key(context), &costs->contexts[costs->above[c]]);
        key->kind = context->kind == CONTEXT_INLINED ? ROW_INLINED : key->kind;
    }
    return true;
}

static void gather_below(const struct costs *costs, enum view_kind kind, uint32_t top,
                         GArray *candidates)
{
    for (uint32_t c = top + 1; c < costs->contexts[top].end;) {
        struct row_key key;
        bool is_done = !has_cost(costs, c);
        if (!is_done && gather_tree_key(costs, kind, c, &key)) {
            is_done = !key.is_own_cost;
            if (is_done || has_own_cost(costs, c))
                add(candidates, key, c, c);
        }
        c = is_done ? costs->contexts[c].end : c + 1;
    }
}

static void gather_lines(const struct costs *costs, uint32_t frame, GArray *candidates)
{
    for (uint32_t c = frame + 1; c < costs->contexts[frame].end;) {
        const struct db_context *context = &costs->contexts[c];
        if (context->kind == CONTEXT_LINE && context->line && has_cost(costs, c))
            add(candidates, lexical_key(costs, c), c, c);
        c = context->frame == frame ? c + 1 : context->end;
    }
}

static struct row_key caller_key(const struct costs *costs, uint32_t frame)
{
    const struct db_context *site = &costs->contexts[costs->above[frame]];
    return at_call_site(function_key(&costs->contexts[site->frame]), site);
}

struct callers *callers_find(const struct costs *costs)
{
    struct callers *callers = g_new(struct callers, 1);
    *callers = (struct callers){g_new0(struct call, costs->context_count),
                                g_array_new(false, false, sizeof(struct row_key))};
    AUTO(key_table_clear) struct key_table numbers = {0};
    g_autofree uint32_t *latest = g_new0(uint32_t, costs->context_count); // by number
    for (uint32_t c = 1; c < costs->context_count; c++) {
        if (costs->contexts[c].frame != c || costs->hidden[c])
            continue;
        struct row_key key = caller_key(costs, c);
        uint64_t place = (uint64_t)(key.file ? key.file->index + 1 : 0) << 32 | key.line;
        uint32_t number =
            key_table_add(&numbers, (struct key){((const struct db_function *)key.item)->index,
                                                 costs->contexts[c].function->index, place});
        if (number == callers->keys->len)
            g_array_append_val(callers->keys, key);
        uint32_t *open = &latest[number];
        if (*open == ROOT_CONTEXT || c >= costs->contexts[*open].end)
            *open = c;
        callers->calls[c] = (struct call){costs->contexts[costs->above[c]].frame, *open, number};
    }
    return callers;
}

void callers_free(struct callers *callers)
{
    if (!callers)
        return;
    g_free(callers->calls);
    g_array_unref(callers->keys);
    g_free(callers);
}

static bool repeats_a_call(const struct row *row)
{
    for (const struct row *inner = row->parent; inner->depth > 1; inner = inner->parent) {
        if (inner->function == row->function && inner->call_line == row->call_line &&
            inner->parent->function == row->parent->function)
            return true;
    }
    return false;
}

// The second time that a call appears, it stands for all further rounds of its recursion. Otherwise
// each of N rounds would have a row that holds the frames of all N.
static void gather_callers(const struct callers *callers, const struct row *row, GArray *candidates)
{
    const struct call *calls = callers->calls;
    bool is_asked = false, skips = false; // Asking walks the whole chain.
    for (uint32_t i = 0; i < (row->sole_callee ? 1 : row->member_count); i++) {
        uint32_t frame = row->sole_callee ?: row->members[i].callee;
        if (calls[frame].outermost != frame && !is_asked) {
            skips = repeats_a_call(row);
            is_asked = true;
        }
        if (row->depth > 1)
            frame = calls[skips ? calls[frame].outermost : frame].caller;
        if (calls[frame].caller != ROOT_CONTEXT)
            add(candidates, g_array_index(callers->keys, struct row_key, calls[frame].key),
                row->members[i].context, frame);
    }
}

static struct row_key frame_key(const struct db_context *frame, enum view_kind kind)
{
    if (kind == VIEW_FILES)
        return (struct row_key){.kind = ROW_FILE, .item = frame->function->file};
    if (kind == VIEW_MODULES)
        return (struct row_key){.kind = ROW_MODULE, .item = frame->function->module};
    return function_key(frame);
}

static void gather_everywhere(const struct costs *costs, enum view_kind kind, GArray *candidates)
{
    for (uint32_t c = 1; c < costs->context_count; c++) {
        const struct db_context *context = &costs->contexts[c];
        bool is_users_loop = kind == VIEW_LOOPS && costs_is_users_loop(costs, c);
        if ((costs->hidden[c] && !is_users_loop) || !has_cost(costs, c))
            continue;
        if (kind == VIEW_LOOPS) {
            if (context->kind == CONTEXT_LOOP)
                add(candidates, lexical_key(costs, c), c, c);
        } else if (context_is_frame(context)) {
            add(candidates, frame_key(context, kind), c, c);
        } else if (context->kind == CONTEXT_ENTRY && has_own_cost(costs, c)) {
            add(candidates, as_own_cost(function_key(context)), c, c);
        }
    }
}

void gather_children(const struct costs *costs, enum view_kind kind, const struct callers *callers,
                     const struct row *row, GArray *candidates)
{
    bool is_tree = kind == VIEW_TOP_DOWN || kind == VIEW_CALLS;
    if (row->kind == ROW_ROOT && !is_tree) {
        gather_everywhere(costs, kind, candidates);
        return;
    }
    if (kind == VIEW_BOTTOM_UP) {
        gather_callers(callers, row, candidates);
        return;
    }
    for (uint32_t i = 0; i < row->member_count && !row->is_own_cost; i++) {
        uint32_t c = row->members[i].context;
        if (is_tree)
            gather_below(costs, kind, c, candidates);
        else if (row->kind == ROW_FILE || row->kind == ROW_MODULE)
            add(candidates, function_key(&costs->contexts[c]), c, c);
        else if (row->kind == ROW_FUNCTION)
            gather_lines(costs, c, candidates);
    }
}
