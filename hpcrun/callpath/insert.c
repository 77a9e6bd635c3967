// Signal-safe.
#include "hpcrun/callpath/insert.h"

#include "hpcrun/callpath/providers.h"
#include "hpcrun/settings/settings.h"
#include "libcommon/cct/placeholder.h"

#include <stdlib.h>

// Not called: its address tells it from the frames that start a process.
static void (*const exit_function)(int) = exit;

#include "libcommon/primitives/signal_safe.h"

static inline void add_held(struct path_builder *builder)
{
    if (builder->held < 0)
        return;
    struct unwinder *unwinder = builder->request->unwinder;
    struct cct *tree = &unwinder->thread->profile.bundle.tree;
    if (builder->held_module || !builder->held_function) {
        builder->node =
            cct_child(tree, builder->node, builder->held_module,
                      builder->held_module ? builder->held_line : PLACEHOLDER_NO_MODULE);
        return;
    }
    uintptr_t address = unwinder->frames[builder->held].address;
    if (address < builder->mapping.start || address >= builder->mapping.end) {
        const struct mapping *mapping = unwinder_mapping(unwinder, address);
        builder->mapping = mapping ? *mapping : (struct mapping){0};
    }
    const struct mapping *in = &builder->mapping;
    builder->node = in->binary && mapping_holds_code(in, address)
                        ? cct_child(tree, builder->node, in->binary->module, address - in->bias)
                        : cct_child(tree, builder->node, MODULE_PLACEHOLDER, PLACEHOLDER_NO_MODULE);
}

// A run of one function keeps its outermost frame and its innermost.
static inline void hold(struct path_builder *builder, frame_number number, uint64_t function)
{
    if (settings.retain_recursion || function != builder->held_function ||
        function != builder->caller_function)
        add_held(builder);
    builder->caller_function = builder->held_function;
    builder->held_function = function;
    builder->held = number;
    builder->held_module = 0;
}

void path_add_native(struct path_builder *builder, frame_number number, const struct site *site)
{
    if (site->role != ROLE_HPCRUN && site->rule.kind != RULE_SIGNAL)
        hold(builder, number, site_function(site));
}

void path_add_logical(struct path_builder *builder, frame_number number, uint32_t function,
                      uint32_t line)
{
    hold(builder, number, function ? UINT64_C(1) << 63 | function : 0); // No code lies that high.
    builder->held_module = function;
    builder->held_line = line;
}

uint32_t path_end(struct path_builder *builder)
{
    add_held(builder);
    builder->held = -1;
    builder->has_ended = true;
    return builder->node;
}

// The outermost frame that is not one of these: the entry point or clone; then libc's start of a
// thread, or its two frames that call main, or the dynamic loader's that run constructors.
static frame_number skip_start_up(struct unwinder *unwinder)
{
    frame_number number = unwinder->frame_count - 1;
    if (number > 0 && unwinder_frame_site(unwinder, number).rule.kind == RULE_OUTERMOST)
        number--;
    for (int libc_frames = unwinder->thread->is_main ? 2 : 1; number > 0; number--) {
        struct site site = unwinder_frame_site(unwinder, number);
        bool starts = site.role == ROLE_LIBC
                          ? libc_frames-- > 0 && site_function(&site) != (uintptr_t)exit_function
                          : site.role == ROLE_DYNAMIC_LOADER || site.role == ROLE_HPCRUN;
        if (!starts)
            break;
    }
    return number;
}

// Providers are asked only about frames of these roles.
static frame_number visit(struct path_builder *builder, frame_number number, unsigned roles)
{
    struct site site = unwinder_frame_site(builder->request->unwinder, number);
    for (size_t i = 0; roles >> site.role & 1 && i < PROVIDER_COUNT; i++) {
        frame_number next = providers[i].visit(builder, number, &site);
        if (next != number)
            return next;
    }
    path_add_native(builder, number, &site);
    return number - 1;
}

struct insertion insert_frames(const struct path_request *request)
{
    struct unwinder *unwinder = request->unwinder;
    struct path_builder builder = {.request = request,
                                   .node = request->root,
                                   .held = -1,
                                   .held_function = request->caller_function ?: UINT64_MAX,
                                   .caller_function = UINT64_MAX};
    frame_number number =
        request->is_whole ? skip_start_up(unwinder) : (frame_number)unwinder->frame_count - 1;
    unsigned roles = request->is_native ? 0 : ~0U;
    for (size_t i = 0; i < PROVIDER_COUNT; i++)
        roles |= providers[i].roles;
    while (number >= 0 && !builder.has_ended)
        number = visit(&builder, number, roles);
    if (builder.has_ended)
        return (struct insertion){builder.node, false};
    bool shows_leaf = builder.held == 0 && !builder.held_module && builder.held_function != 0;
    return (struct insertion){path_end(&builder), shows_leaf};
}

uint32_t insert_copy(struct unwinder *unwinder, const struct cct *tree, uint32_t node,
                     uint32_t below)
{
    uint32_t top = unwinder->frame_count; // the room above the frames serves as a stack
    for (; node != CCT_TOP && (below == CCT_TOP || cct_parent(tree, node) != CCT_TOP);
         node = cct_parent(tree, node)) {
        if (top == unwinder->frame_capacity && !unwinder_grow_frames(unwinder))
            return CCT_NONE;
        unwinder->frames[top++].address = (uintptr_t)cct_node(tree, node);
    }
    while (top > unwinder->frame_count) {
        const struct stored_node *original = (const void *)unwinder->frames[--top].address;
        below = cct_child(&unwinder->thread->profile.bundle.tree, below, original->module,
                          original->elf_addr);
    }
    return below;
}
