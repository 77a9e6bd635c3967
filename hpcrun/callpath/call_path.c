// Signal-safe, but for its start.
#include "hpcrun/callpath/interface/call_path.h"

#include "hpcrun/callpath/anchors.h"
#include "hpcrun/callpath/insert.h"
#include "hpcrun/callpath/path_cache.h"
#include "hpcrun/callpath/providers.h"
#include "hpcrun/unwind/general.h"
#include "hpcrun/unwind/walk.h"

#include "libcommon/primitives/signal_safe.h"

enum { KEY_OF_WALK, KEY_OF_GRAFT };

struct path_finder {
    struct unwinder unwinder; // first, so that the thread's pointer to it is one to all of this
    struct path_cache paths;
    uint64_t epoch_changes; // that `paths` has followed
    bool shows_leaf;        // the last path ends with the innermost frame
};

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
    for (size_t i = 0; i < PROVIDER_COUNT; i++)
        if (providers[i].after_fork)
            providers[i].after_fork();
}

// Most short threads never need one.
static struct path_finder *finder_of(struct thread *thread)
{
    struct path_finder *finder = (struct path_finder *)thread->unwinder;
    if (finder)
        return finder;
    finder = arena_allocate(&thread->arena, sizeof *finder);
    if (!finder || !unwinder_init(&finder->unwinder, thread) ||
        !path_cache_init(&finder->paths, &thread->arena))
        return NULL;
    thread->unwinder = &finder->unwinder;
    return finder;
}

// Lets the providers add to a request, and settles its root. True if one of them changed the key.
static bool ask_providers(struct path_request *request)
{
    bool has_changed = false;
#pragma GCC unroll 16
    for (size_t i = 0; i < PROVIDER_COUNT; i++) {
        if (providers[i].observe && providers[i].observe(request)) {
            wide_hash_add(&request->key, ~i); // One provider's words never pass for another's.
            has_changed = true;
        }
    }
    struct thread *thread = request->unwinder->thread;
    if (!request->is_grafted)
        request->root = bundle_root(&thread->profile.bundle, !request->is_whole ? ROOT_PARTIAL
                                                             : thread->is_main  ? ROOT_MAIN
                                                                                : ROOT_THREAD);
    return has_changed;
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
    const struct path_request *request;
    struct insertion inserted;
};

static void insert_new_path(void *argument)
{
    struct new_path *path = argument;
    path->inserted = insert_frames(path->request);
}

static uint32_t learn_path(struct path_finder *finder, const struct path_request *request)
{
    struct unwinder *unwinder = &finder->unwinder;
    struct new_path path = {.request = request};
    thread_run_on_own_stack(unwinder->thread, insert_new_path, &path);
    struct insertion new = path.inserted;
    finder->shows_leaf = new.shows_leaf;
    if (new.node == CCT_NONE)
        return CCT_NONE;
    const struct cct *tree = &unwinder->thread->profile.bundle.tree;
    path_cache_add(&finder->paths,
                   &(struct known_path){request->key.first, request->key.second,
                                        new.shows_leaf ? leaf_mark(unwinder->frames[0].address) : 0,
                                        new.node, cct_parent(tree, new.node),
                                        cct_node(tree, new.node)});
    return new.node;
}

static uint32_t node_of_frames(struct path_finder *finder, const struct path_request *request)
{
    struct unwinder *unwinder = &finder->unwinder;
    if (finder->epoch_changes != unwinder->epoch_changes) { // Keys hold addresses in the process.
        finder->epoch_changes = unwinder->epoch_changes;
        path_cache_clear(&finder->paths);
    }
    uintptr_t leaf_address = unwinder->frames[0].address;
    struct known_path *known = path_cache_slot(&finder->paths, request->key);
    if (!known->node)
        return learn_path(finder, request);
    finder->shows_leaf = known->leaf_mark;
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
    struct path_finder *finder = finder_of(thread);
    if (!finder)
        return (struct call_path){.node = CCT_NONE};
    struct walk_result walk;
    bool is_anchored = !context && thread->anchors && anchors_walk(thread, start, &walk);
    if (!is_anchored)
        walk = walk_stack(&finder->unwinder, start, context);
    struct path_request request = {.unwinder = &finder->unwinder,
                                   .key = walk.hash,
                                   .path = {.partial = walk.partial, .reason = walk.reason},
                                   .is_whole = !walk.partial,
                                   .is_sample = context,
                                   .hides_runtime = hides_runtime,
                                   .has_generated_code = walk.has_generated_code};
    // An anchor vouches only for native frames.
    bool is_native = request.is_native = !ask_providers(&request);
    if (is_anchored && !(is_native && anchors_resume(thread, &request))) {
        anchors_drop(thread);
        return find_path(thread, start, context, hides_runtime);
    }
    uint64_t flags = request.is_grafted | hides_runtime << 1 | request.is_sample << 2;
    wide_hash_add(&request.key, (uint64_t)request.root << 32 | flags << 1 | KEY_OF_WALK);
    request.path.node = node_of_frames(finder, &request);
    request.path.is_repeatable = is_native && !request.is_grafted && !is_anchored &&
                                 !walk.partial &&
                                 finder->unwinder.frame_count <= ANCHOR_WORTH_FRAMES;
    if (!context && finder->unwinder.frame_count > ANCHOR_WORTH_FRAMES && !walk.partial &&
        is_native)
        anchors_add(thread, start, &request);
    return request.path;
}

struct call_path call_path_of_signal(struct thread *thread, const ucontext_t *context)
{
    if (thread->waiting_node) {
        finder_of(thread)->shows_leaf = false;
        return (struct call_path){.node = thread->waiting_node};
    }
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
    if (path.node == CCT_NONE || !finder_of(thread)->shows_leaf)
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
    struct path_finder *finder = finder_of(thread);
    if (!finder || node == CCT_NONE || below == CCT_NONE)
        return CCT_NONE;
    struct wide_hash key = WIDE_HASH_EMPTY;
    wide_hash_add(&key, (uint64_t)node << 32 | below);
    wide_hash_add(&key, (uintptr_t)tree | KEY_OF_GRAFT);
    uint32_t copy = path_cache_slot(&finder->paths, key)->node;
    if (!copy && (copy = insert_copy(&finder->unwinder, tree, node, below)) != CCT_NONE)
        path_cache_add(&finder->paths, &(struct known_path){key.first, key.second, .node = copy});
    return copy;
}
