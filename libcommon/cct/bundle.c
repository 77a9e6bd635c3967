// Signal-safe.
#include "libcommon/cct/bundle.h"

#include "libcommon/cct/placeholder.h"

#include "libcommon/primitives/signal_safe.h"

static const uint64_t placeholders[ROOT_COUNT] = {
    [ROOT_MAIN] = PLACEHOLDER_MAIN_ROOT,          [ROOT_THREAD] = PLACEHOLDER_THREAD_ROOT,
    [ROOT_PARTIAL] = PLACEHOLDER_PARTIAL_ROOT,    [ROOT_IDLE] = PLACEHOLDER_OMP_IDLE,
    [ROOT_DATACENTRIC] = PLACEHOLDER_DATACENTRIC, [ROOT_NO_THREAD] = PLACEHOLDER_NO_THREAD,
    [ROOT_NO_ACTIVITY] = PLACEHOLDER_NO_ACTIVITY,
};

uint32_t bundle_root(struct bundle *bundle, enum bundle_root root)
{
    uint32_t *node = &bundle->roots[root];
    if (*node == CCT_TOP)
        *node = cct_child(&bundle->tree, CCT_TOP, MODULE_PLACEHOLDER, placeholders[root]);
    return *node;
}
