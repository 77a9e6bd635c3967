// A callee is shown by its brief name, so its overloads and template instances must count as one.
#pragma once

#include "libcommon/formats/database/database.h"

#include <glib.h>

// It starts zeroed.
struct namesakes {
    GHashTable *by_function, *by_name;
};

// Of the functions asked about so far, the first with the same brief name.
const struct db_function *namesakes_first(struct namesakes *namesakes,
                                          const struct db_function *function);
void namesakes_clear(struct namesakes *namesakes);
