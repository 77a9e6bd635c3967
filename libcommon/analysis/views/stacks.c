#include "libcommon/analysis/views/stacks.h"

#include "libcommon/analysis/views/costs.h"

struct stack_top *stacks_compute(const struct query *query, uint32_t max_depth)
{
    OWNED(costs) outline = costs_outline(query, SHOW_LIBRARIES);
    struct stack_top *stacks = g_new0(struct stack_top, outline->context_count);
    for (uint32_t c = ROOT_CONTEXT; c < outline->context_count; c++) {
        const struct db_context *context = &outline->contexts[c];
        struct stack_top top = stacks[context->parent];
        top.in_focus = !outline->in_focus || outline->in_focus[c];
        if (context->frame != c) {
            if (stacks[context->frame].site == context->frame)
                top.site = c;
        } else if (c != ROOT_CONTEXT && !outline->hidden[c] && !context_is_main_entry(context) &&
                   (max_depth == 0 || top.depth < max_depth)) {
            top.site = c;
            top.depth++;
        }
        stacks[c] = top;
    }
    return stacks;
}
