// Signal-safe, but for its start.
#include "hpcrun/callpath/call_path.h"

#include "hpcrun/callpath/anchors.h"
#include "hpcrun/callpath/insert.h"
#include "hpcrun/callpath/openmp/team.h"
#include "hpcrun/unwind/general.h"
#include "hpcrun/unwind/walk.h"

#include "libcommon/primitives/signal_safe.h"

enum { KEY_OF_WALK, KEY_OF_GRAFT };

void call_path_process_start(void)
{
    images_start();
    bounds_client_start();
    sites_start();
    general_start();
}

void call_path_thread_start(struct thread *thread)
{
    anchors_drop(thread);
    if (thread->unwinder)
        stack_memory_init(&thread->unwinder->memory, thread);
}

void call_path_after_fork(void)
{
    binaries_after_fork();
    general_after_fork();
    team_after_fork();
}

// Most short threads never need one.
static struct unwinder *unwinder_of(struct thread *thread)
{
    return thread->unwinder ? thread->unwinder : (thread->unwinder = unwinder_new(thread));
}

static struct wide_hash key_of(struct wide_hash hash, const struct setting *setting)
{
    uint64_t flags = setting->is_in_team | setting->hides_runtime << 1 | setting->wait.kind << 2;
    wide_hash_add(&hash, (uint64_t)setting->root << 32 | flags << 1 | KEY_OF_WALK);
    return hash;
}

static void choose_root(struct thread *thread, bool is_sample, struct call_path *path,
                        struct setting *setting)
{
    struct team_view team = team_view();
    setting->wait = is_sample ? team.wait : NO_WAIT;
    setting->is_in_team = team.tree && !path->partial;
    if (setting->is_in_team) {
        *path = team.opener;
        setting->root = call_path_graft(thread, team.tree, team.opener.node, CCT_TOP);
    } else {
        setting->root = bundle_root(&thread->profile.bundle, path->partial     ? ROOT_PARTIAL
                                                             : thread->is_main ? ROOT_MAIN
                                                                               : ROOT_THREAD);
    }
}

// The sibling of the leaf `node` for another address in its function.
static uint32_t move_leaf(struct unwinder *unwinder, uint32_t parent, uint32_t node,
                          uintptr_t address)
{
    const struct mapping *mapping = unwinder_mapping(unwinder, address);
    return mapping ? cct_other_child(&unwinder->thread->profile.bundle.tree, parent, node,
                                     mapping->binary->module, address - mapping->bias)
                   : CCT_NONE;
}

struct new_path {
    struct unwinder *unwinder;
    const struct setting *setting;
    struct insertion inserted;
};

static void insert_new_path(void *argument)
{
    struct new_path *path = argument;
    path->inserted = insert_frames(path->unwinder, path->setting);
}

static uint32_t learn_path(struct unwinder *unwinder, struct wide_hash key,
                           const struct setting *setting)
{
    struct new_path path = {.unwinder = unwinder, .setting = setting};
    thread_run_on_own_stack(unwinder->thread, insert_new_path, &path);
    struct insertion new = path.inserted;
    unwinder->shows_leaf = new.shows_leaf;
    if (new.node == CCT_NONE)
        return CCT_NONE;
    const struct cct *tree = &unwinder->thread->profile.bundle.tree;
    path_cache_add(&unwinder->paths,
                   &(struct known_path){key.first, key.second,
                                        new.shows_leaf ? leaf_mark(unwinder->frames[0].address) : 0,
                                        new.node, cct_parent(tree, new.node),
                                        cct_node(tree, new.node)});
    return new.node;
}

static uint32_t node_of_frames(struct unwinder *unwinder, struct wide_hash key,
                               const struct setting *setting)
{
    uintptr_t leaf_address = unwinder->frames[0].address;
    struct known_path *known = path_cache_slot(&unwinder->paths, key);
    if (!known->node)
        return learn_path(unwinder, key, setting);
    unwinder->shows_leaf = known->leaf_mark;
    if (!known->leaf_mark || known->leaf_mark == leaf_mark(leaf_address)) {
        __builtin_prefetch(&known->stored->first_value, true); // a timer is about to add to it
        return known->node;
    }
    uint32_t node = move_leaf(unwinder, known->parent, known->node, leaf_address);
    if (node != CCT_NONE) {
        known->leaf_mark = leaf_mark(leaf_address);
        known->node = node;
        known->stored = cct_node(&unwinder->thread->profile.bundle.tree, node);
    }
    return node;
}

static struct call_path find_path(struct thread *thread, const struct registers *start,
                                  const ucontext_t *context, bool hides_runtime)
{
    struct unwinder *unwinder = unwinder_of(thread);
    if (!unwinder)
        return (struct call_path){.node = CCT_NONE};
    struct walk_result walk;
    bool is_anchored = !context && thread->anchors && anchors_walk(thread, start, &walk);
    if (!is_anchored)
        walk = walk_stack(unwinder, start, context);
    struct call_path path = {.partial = walk.partial, .reason = walk.reason};
    struct setting setting = {.is_whole = !walk.partial, .hides_runtime = hides_runtime};
    choose_root(thread, context, &path, &setting);
    if (is_anchored && !anchors_resume(thread, &setting, &walk.hash))
        return find_path(thread, start, context, hides_runtime);

    path.node = node_of_frames(unwinder, key_of(walk.hash, &setting), &setting);
    if (!context && unwinder->frame_count > ANCHOR_WORTH_FRAMES && !walk.partial)
        anchors_add(thread, start, &setting);
    return path;
}

struct call_path call_path_of_signal(struct thread *thread, const ucontext_t *context)
{
    struct registers interrupted = registers_of(context);
    return find_path(thread, &interrupted, context, false);
}

struct call_path call_path_from(struct thread *thread, const struct registers *registers)
{
    return find_path(thread, registers, NULL, false);
}

struct call_path call_path_into_runtime(struct thread *thread, const struct registers *registers)
{
    return find_path(thread, registers, NULL, true);
}

struct call_path call_path_move_leaf(struct thread *thread, struct call_path path, uintptr_t code)
{
    struct unwinder *unwinder = thread->unwinder;
    if (path.node == CCT_NONE || !unwinder->shows_leaf)
        return path;
    struct site leaf = unwinder_frame_site(unwinder, 0), moved;
    struct position position = {{code, unwinder->frames[0].sp, 0}, .is_interrupted = true};
    unwinder_site(unwinder, &position, &moved);
    if (code != leaf.address && site_function(&moved) == site_function(&leaf))
        path.node = move_leaf(unwinder, cct_parent(&thread->profile.bundle.tree, path.node),
                              path.node, code);
    return path;
}

uint32_t call_path_graft(struct thread *thread, const struct cct *tree, uint32_t node,
                         uint32_t below)
{
    struct unwinder *unwinder = unwinder_of(thread);
    if (!unwinder || node == CCT_NONE || below == CCT_NONE)
        return CCT_NONE;
    struct wide_hash key = WIDE_HASH_EMPTY;
    wide_hash_add(&key, (uint64_t)node << 32 | below);
    wide_hash_add(&key, (uintptr_t)tree | KEY_OF_GRAFT);
    uint32_t copy = path_cache_slot(&unwinder->paths, key)->node;
    if (!copy && (copy = insert_copy(unwinder, tree, node, below)) != CCT_NONE)
        path_cache_add(&unwinder->paths, &(struct known_path){key.first, key.second, .node = copy});
    return copy;
}
