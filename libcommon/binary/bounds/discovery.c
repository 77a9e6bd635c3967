#include "libcommon/binary/bounds/discovery.h"
GArray *discovery_run(const struct bounds *bounds, bool unnamed_too)
{
    (void)bounds;
    (void)unnamed_too;
    return g_array_new(0, 0, sizeof(struct function));
}
