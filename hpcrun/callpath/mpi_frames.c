// Signal-safe.
#include "hpcrun/callpath/mpi_frames.h"

#include "libcommon/cct/placeholder.h"

#include "libcommon/primitives/signal_safe.h"

struct window mpi_wrappers;

frame_number mpi_visit(struct path_builder *builder, frame_number number, const struct site *site)
{
    if (site->address - mpi_wrappers.low >= mpi_wrappers.size || !builder->request->is_sample)
        return number;
    struct unwinder *unwinder = builder->request->unwinder;
    for (frame_number inner = number - 1; inner >= 0; inner--)
        if (unwinder_frame_site(unwinder, inner).role == ROLE_PROGRAM)
            return number;
    builder->node = cct_child(&unwinder->thread->profile.bundle.tree, path_end(builder),
                              MODULE_PLACEHOLDER, PLACEHOLDER_MPI_COUNTING);
    return -1;
}
