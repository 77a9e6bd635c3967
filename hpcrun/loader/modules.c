// Signal-safe.
#include "hpcrun/loader/modules.h"

#include "libcommon/primitives/signal_safe.h"

static bool is_still_there(const struct mapping *mapping, uintptr_t address)
{
    struct image image;
    return image_find(address, mapping->start, &image) && image.bias == mapping->bias &&
           image.fingerprint == mapping->binary->fingerprint;
}

struct discovery {
    uintptr_t address;
    uint64_t sample;
    struct mapping found;
};

static void describe_module(void *argument)
{
    struct discovery *discovery = argument;
    struct image image;
    if (image_find(discovery->address, 0, &image))
        discovery->found =
            (struct mapping){image.start, image.end, image.bias, binary_of(&image),
                             image.is_permanent ? CONFIRMED_FOR_GOOD : discovery->sample};
}

// Without a binary if no module is there.
static struct mapping discover(struct thread *thread, uintptr_t address, uint64_t sample)
{
    struct discovery discovery = {address, sample, {.start = address, .end = address + 1}};
    thread_run_on_own_stack(thread, describe_module, &discovery);
    return discovery.found;
}

const struct mapping *modules_find(struct modules *modules, struct thread *thread,
                                   uintptr_t address)
{
    struct epoch **epochs = &thread->profile.epochs;
    if (!*epochs && !(*epochs = epoch_begin(&thread->profile.bundle, &thread->arena)))
        return NULL;
    const struct epoch *before = *epochs;
    struct mapping *known = load_map_find(&before->load_map, address);
    if (known && known->confirmed >= modules->sample)
        return known;

    struct mapping now = known && is_still_there(known, address)
                             ? *known
                             : discover(thread, address, modules->sample);
    if (known && now.binary == known->binary && now.bias == known->bias) {
        known->confirmed = modules->sample;
        return known;
    }
    if (!epoch_admit(epochs, &now, &thread->arena))
        return NULL;
    modules->epoch_changes += *epochs != before;
    return load_map_find(&(*epochs)->load_map, address);
}
