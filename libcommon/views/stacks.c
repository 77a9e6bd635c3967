#include "libcommon/views/stacks.h"

static bool is_shown(const struct query *query, const struct db_context *frame)
{
    if (frame->kind == CONTEXT_ENTRY)
        return strcmp(frame->function->name, ENTRY_NAME_MAIN) != 0;
    return !query->hidden || !query->hidden[frame->function->index];
}

struct stack_top *stacks_compute(const struct query *query, uint32_t max_depth)
{
    const struct database *db = query->db;
    struct stack_top *stacks = g_new(struct stack_top, db->context_count);
    stacks[ROOT_CONTEXT] = (struct stack_top){.site = ROOT_CONTEXT, .in_focus = !query->focused};
    for (uint32_t c = ROOT_CONTEXT + 1; c < db->context_count; c++) {
        const struct db_context *context = &db->contexts[c];
        struct stack_top top = stacks[context->parent];
        if (context->frame != c) {
            if (stacks[context->frame].site == context->frame)
                top.site = c;
        } else {
            top.in_focus = top.in_focus || query->focused[context->function->index];
            if (is_shown(query, context) && (max_depth == 0 || top.depth < max_depth)) {
                top.site = c;
                top.depth++;
            }
        }
        stacks[c] = top;
    }
    return stacks;
}
