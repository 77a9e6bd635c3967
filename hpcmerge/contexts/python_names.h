// The names of Python's functions in a database: "Solver.step", and in a library with its module,
// "numpy.linalg.solve".
#pragma once

#include "libcommon/formats/structure/source_identity.h"
#include "libcommon/recording/layout/facts.h"

#include <glib.h>

// Holds what has been read of source files. Free with g_hash_table_unref.
GHashTable *python_outlines_new(void);

// Before 3.11 the interpreter does not know a function's classes. They are then read from `source`,
// if that has the identity. Free with g_free.
char *python_name(GHashTable *outlines, const struct logical_function *function, const char *source,
                  const struct source_identity *identity);
