// Signal-safe.
#include "hpcrun/callpath/openmp/frames.h"

#include "libcommon/cct/placeholder.h"

#include "libcommon/primitives/signal_safe.h"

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

// Ends the path with what stands for the runtime's innermost frames. False if nothing does.
static bool replace_runtime(struct path_builder *builder)
{
    static const uint64_t placeholders[] = {[WAIT_BARRIER] = PLACEHOLDER_OMP_BARRIER,
                                            [WAIT_TASKS] = PLACEHOLDER_OMP_TASK_WAIT,
                                            [WAIT_MUTEX] = PLACEHOLDER_OMP_MUTEX};
    const struct path_request *request = builder->request;
    struct unwinder *unwinder = request->unwinder;
    struct bundle *bundle = &unwinder->thread->profile.bundle;
    bool has_work = builder->held >= 0;
    if (!has_work && request->is_whole && !request->is_grafted && !unwinder->thread->is_main) {
        path_end(builder);
        builder->node = bundle_root(bundle, ROOT_IDLE);
        return true;
    }
    // A task that runs while its thread waits lies deeper than the wait.
    struct wait wait = request->is_sample ? membership.wait : NO_WAIT;
    bool waits = wait.kind && (!has_work || unwinder->frames[builder->held].sp >= wait.sp);
    if (request->hides_runtime)
        path_end(builder);
    else if (waits)
        builder->node = cct_child(&bundle->tree, path_end(builder), MODULE_PLACEHOLDER,
                                  placeholders[wait.kind]);
    return request->hides_runtime || waits;
}

frame_number openmp_visit(struct path_builder *builder, frame_number number,
                          const struct site *site)
{
    if (site->role != ROLE_OPENMP)
        return number;
    struct unwinder *unwinder = builder->request->unwinder;
    frame_number work = skip_runtime(unwinder, number);
    if (work >= 0 || replace_runtime(builder))
        return work;
    for (; number >= 0; number--) {
        struct site shown = unwinder_frame_site(unwinder, number);
        path_add_native(builder, number, &shown);
    }
    return -1;
}
