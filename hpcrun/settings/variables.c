// Signal-safe.
#include "hpcrun/settings/variables.h"

#include <string.h>

#include "libcommon/primitives/signal_safe.h"

const char *variable_find(char *const *environment, const char *name)
{
    size_t length = strcspn(name, "=");
    for (; environment && *environment; environment++)
        if (strncmp(*environment, name, length) == 0 && (*environment)[length] == '=')
            return *environment + length + 1;
    return NULL;
}
