// Signal-safe.
#include "hpcrun/callpath/insert.h"

#include "hpcrun/settings/settings.h"
#include "libcommon/cct/placeholder.h"

#include <stdlib.h>

// Not called: its address tells it from the frames that start a process.
static void (*const exit_function)(int) = exit;

#include "libcommon/primitives/signal_safe.h"

// Frames are numbered from the innermost, and inserted from the outermost.
typedef int32_t frame_number;

struct builder {
    struct unwinder *unwinder;
    struct mapping mapping; // of the frame that was added last
    uint32_t node;
    // The frame that was shown last is held back until its callee is known: recursion drops it.
    frame_number held;
    uint64_t held_function, caller_function;
};

static void add_held(struct builder *builder)
{
    if (builder->held < 0)
        return;
    struct unwinder *unwinder = builder->unwinder;
    uintptr_t address = unwinder->frames[builder->held].address;
    if (address < builder->mapping.start || address >= builder->mapping.end) {
        const struct mapping *mapping = unwinder_mapping(unwinder, address);
        builder->mapping = mapping ? *mapping : (struct mapping){0};
    }
    struct cct *tree = &unwinder->thread->profile.bundle.tree;
    const struct mapping *in = &builder->mapping;
    builder->node = in->binary && mapping_holds_code(in, address)
                        ? cct_child(tree, builder->node, in->binary->module, address - in->bias)
                        : cct_child(tree, builder->node, MODULE_PLACEHOLDER, PLACEHOLDER_NO_MODULE);
}

// A run of one function keeps its outermost frame and its innermost.
static void show(struct builder *builder, frame_number number, const struct site *site)
{
    if (site->role == ROLE_HPCRUN || site->rule.kind == RULE_SIGNAL)
        return;
    uint64_t function = site_function(site);
    if (settings.retain_recursion || function != builder->held_function ||
        function != builder->caller_function)
        add_held(builder);
    builder->caller_function = builder->held_function;
    builder->held_function = function;
    builder->held = number;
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

// From a frame of the OpenMP runtime, the next frame inwards that is the program's work: the body
// of a region or a task. -1 if the rest is the runtime and the library calls that it makes.
static frame_number skip_runtime(struct unwinder *unwinder, frame_number number)
{
    for (frame_number caller = number--; number >= 0; number--) {
        enum role role = unwinder_frame_site(unwinder, number).role;
        if (role == ROLE_OPENMP)
            caller = number;
        else if (role != ROLE_HPCRUN) // a body may end by jumping into libc
            return role == ROLE_PROGRAM ||
                           call_before(unwinder->frames[caller].address + 1) == CALL_BY_POINTER
                       ? number
                       : -1;
    }
    return -1;
}

// What stands for the runtime's innermost frames, or CCT_TOP if they are shown themselves.
static uint32_t node_of_runtime(struct builder *builder, const struct setting *setting)
{
    static const uint64_t placeholders[] = {[WAIT_BARRIER] = PLACEHOLDER_OMP_BARRIER,
                                            [WAIT_TASKS] = PLACEHOLDER_OMP_TASK_WAIT,
                                            [WAIT_MUTEX] = PLACEHOLDER_OMP_MUTEX};
    struct unwinder *unwinder = builder->unwinder;
    struct bundle *bundle = &unwinder->thread->profile.bundle;
    bool has_work = builder->held >= 0;
    if (!has_work && setting->is_whole && !setting->is_in_team && !unwinder->thread->is_main)
        return bundle_root(bundle, ROOT_IDLE);
    // A task that runs while its thread waits lies deeper than the wait.
    bool waits =
        setting->wait.kind && (!has_work || unwinder->frames[builder->held].sp >= setting->wait.sp);
    if (!waits && !setting->hides_runtime)
        return CCT_TOP;
    add_held(builder);
    return setting->hides_runtime ? builder->node
                                  : cct_child(&bundle->tree, builder->node, MODULE_PLACEHOLDER,
                                              placeholders[setting->wait.kind]);
}

struct insertion insert_frames(struct unwinder *unwinder, const struct setting *setting)
{
    struct builder builder = {.unwinder = unwinder,
                              .node = setting->root,
                              .held = -1,
                              .held_function =
                                  setting->caller_function ? setting->caller_function : UINT64_MAX,
                              .caller_function = UINT64_MAX};
    bool shows_runtime = false;
    frame_number number =
        setting->is_whole ? skip_start_up(unwinder) : (frame_number)unwinder->frame_count - 1;
    while (number >= 0) {
        struct site site = unwinder_frame_site(unwinder, number);
        if (site.role != ROLE_OPENMP || shows_runtime) {
            show(&builder, number--, &site);
            continue;
        }
        frame_number work = skip_runtime(unwinder, number);
        uint32_t stand_in = work < 0 ? node_of_runtime(&builder, setting) : CCT_TOP;
        if (stand_in != CCT_TOP)
            return (struct insertion){stand_in, false};
        shows_runtime = work < 0;
        number = work < 0 ? number : work;
    }
    add_held(&builder);
    return (struct insertion){builder.node, builder.held == 0 && builder.held_function != 0};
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
