// Whose code a function is. A user can change only their own, so the summary charges the rest to
// the line that called it.
#pragma once

#include "libcommon/formats/database/database.h"

enum origin {
    ORIGIN_USER,
    ORIGIN_SYSTEM, // the kernel, the language's runtime and the standard templates
    ORIGIN_MPI,
    ORIGIN_OPENMP,
};

// An `enum origin` for each function. Free with g_free.
uint8_t *origin_classify(const struct database *db);
