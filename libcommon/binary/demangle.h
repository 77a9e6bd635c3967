// Turns the names in symbol tables back into what their authors wrote.
#pragma once

// Knows C++, Rust, and the procedures of gfortran, Flang and Intel Fortran (module::name).
// Drops symbol versions, and the suffixes of a compiler's copies such as ".isra.0".
// Free with g_free.
char *demangle(const char *link_name);
char *demangle_without_parameters(const char *link_name);
