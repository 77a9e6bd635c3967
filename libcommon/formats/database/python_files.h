// What the path of a Python source file says about it.
#pragma once

// The rest of the path if it lies in the standard library or among the installed packages, such as
// "numpy/linalg/linalg.py"; else NULL.
const char *python_library_part(const char *path);

// The name that a library's file is imported by, such as "numpy.linalg"; else NULL. Free with
// g_free.
char *python_module_name(const char *path);
