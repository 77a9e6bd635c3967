// Tells a Python program's own code from the interpreter and from what is installed with it.
#pragma once

#include "libcommon/formats/database/database.h"

enum python_code {
    PYTHON_UNRELATED,
    PYTHON_SCRIPT,      // the user's Python code
    PYTHON_LIBRARY,     // that of the standard library or an installed package
    PYTHON_INTERPRETER, // its native code
    PYTHON_EXTENSION,   // native code among the installed packages
    PYTHON_INSTALLED,   // another library of the system or the environment; others may use it too
};

static inline bool python_is_bytecode(enum python_code code)
{
    return code == PYTHON_SCRIPT || code == PYTHON_LIBRARY;
}

// An `enum python_code` for each function, or NULL if the database has no Python frames. Free with
// g_free.
uint8_t *python_classify(const struct database *db);
