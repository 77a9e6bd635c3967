// Since C++20, a mangled name can state a template's constraints and declare its parameters, which
// libiberty cannot read before GCC 14's. Neither is part of the name that people use.
#pragma once

typedef char *demangler_fn(const char *symbol, int options);

// Demangles `symbol` without those parts; NULL if it has none, or still cannot be read. A type that
// the rest names by counting through them reads "...".
char *constraints_demangle(const char *symbol, demangler_fn *demangler, int options);
