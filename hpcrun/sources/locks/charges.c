#include "hpcrun/sources/locks/charges.h"

#include "hpcrun/loader/image.h"
#include "hpcrun/unwind/unwinder.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/recording/recording.h"
#include "libcommon/recording/values.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

// Beyond so many charges in a thread, further locks count as one; static ones only later.
enum { APART_MAX = 1024, STATIC_APART_MAX = 4096 };
enum { SEARCHED_FRAMES = 32 };

struct new_charge {
    struct charges *charges;
    struct thread *thread;
    uint32_t node;
    struct holding holding; // without calls for a waiter
    bool is_holder;
    struct charge *charge;
};

static struct value_key named(const char *name)
{
    return (struct value_key){.module =
                                  recording_add_function(&(struct logical_function){.name = name})};
}

static struct value_key key_of(struct unwinder *unwinder, const void *lock)
{
    if (!lock)
        return named("<other locks>");
    if (lock == &unnamed_mutexes[MUTEX_CRITICAL] || lock == &unnamed_mutexes[MUTEX_ATOMIC])
        return named(lock == &unnamed_mutexes[MUTEX_CRITICAL] ? "omp critical" : "omp atomic");
    uintptr_t address = (uintptr_t)lock;
    struct image image;
    const struct mapping *mapping =
        image_find(address, 0, &image) ? unwinder_mapping(unwinder, address) : NULL;
    return mapping ? (struct value_key){.module = mapping->binary->module,
                                        .value = address - mapping->bias}
                   : (struct value_key){.value = address};
}

// The node of the line that took the lock, given that of the release. The function that took it is
// usually among the callers. If not, it has ended by jumping to the release, or it is one of a pair
// of helpers whose caller is the holder.
static uint32_t acquiring_node(struct thread *thread, uint32_t node, struct holding holding)
{
    struct unwinder *unwinder = thread->unwinder;
    struct cct *tree = &thread->profile.bundle.tree;
    uintptr_t address = holding.acquisition.return_address - 1;
    const struct mapping *found =
        holding.acquisition.return_address ? unwinder_mapping(unwinder, address) : NULL;
    if (!found || found->binary->role != ROLE_PROGRAM)
        return node;
    uint32_t module = found->binary->module;
    uintptr_t bias = found->bias;
    struct site acquiring;
    unwinder_site(unwinder, &(struct position){{address + 1, unwinder->frames[0].sp, 0}, false},
                  &acquiring);
    for (uint32_t i = 0; i < MIN(unwinder->frame_count, SEARCHED_FRAMES); i++) {
        struct site site = unwinder_frame_site(unwinder, i);
        if (site_function(&site) != site_function(&acquiring))
            continue;
        for (uint32_t up = node; up != CCT_TOP; up = cct_parent(tree, up))
            if (cct_node(tree, up)->module == module &&
                cct_node(tree, up)->elf_addr == unwinder->frames[i].address - bias)
                return cct_child(tree, cct_parent(tree, up), module, address - bias);
        return node;
    }
    if (!holding.acquisition.sp || holding.release.sp > holding.acquisition.sp)
        return cct_child(tree, node, module, address - bias);
    return holding.release.sp == holding.acquisition.sp && cct_parent(tree, node) != CCT_TOP
               ? cct_parent(tree, node)
               : node;
}

static void make_charge(void *argument)
{
    struct new_charge *new = argument;
    struct thread *thread = new->thread;
    struct profile *profile = &thread->profile;
    bool is_holder = new->is_holder;
    uint32_t node = is_holder ? acquiring_node(thread, new->node, new->holding) : new->node;
    struct value_key key = key_of(thread->unwinder, new->holding.lock);
    struct charge charge = {
        profile_values(profile, node, new->charges->first_metric + is_holder, 1), NULL, NULL};
    key.kind = is_holder ? KEY_LOCK_CAUSED : KEY_LOCK;
    charge.amounts = profile_keyed_amounts(profile, node, key);
    key.kind = KEY_LOCK_AWAITED;
    charge.awaited = is_holder ? NULL : profile_keyed_amounts(profile, node, key);
    if (charge.seconds && charge.amounts && (is_holder || charge.awaited) &&
        (new->charge = arena_allocate(&thread->arena, sizeof charge)))
        *new->charge = charge;
}

static struct charge *find_charge(struct new_charge new)
{
    struct pair_table *known = &new.charges->known;
    uintptr_t lock = (uintptr_t) new.holding.lock;
    uint64_t place =
        hash_mix(hash_mix(new.is_holder, new.holding.acquisition.return_address << 1), new.node);
    new.charge = pair_table_find(known, place, lock);
    if (!new.charge &&
        known->slots_used >= (image_is_permanent(lock) ? STATIC_APART_MAX : APART_MAX)) {
        new.holding.lock = NULL;
        new.charge = pair_table_find(known, place, lock = 0);
    }
    if (new.charge || new.node == CCT_NONE)
        return new.charge;
    thread_run_on_own_stack(new.thread, make_charge, &new);
    if (new.charge)
        pair_table_add(known, (struct pair_slot){place, lock, new.charge}, &new.thread->arena);
    return new.charge;
}

struct charge *charge_of_waiter(struct charges *charges, struct thread *thread, uint32_t node,
                                const void *lock)
{
    return find_charge((struct new_charge){charges, thread, node, {.lock = lock}, false, NULL});
}

struct charge *charge_of_holder(struct charges *charges, struct thread *thread, uint32_t node,
                                struct holding holding)
{
    return find_charge((struct new_charge){charges, thread, node, holding, true, NULL});
}

void charge_add_caused(struct charge *charge, int64_t time_ns)
{
    if (!charge || time_ns <= 0)
        return;
    value_add_shared(charge->seconds, (double)time_ns * (1.0 / NS_PER_SECOND));
    __atomic_fetch_add(&charge->amounts->time_ns, time_ns, __ATOMIC_RELAXED);
}
