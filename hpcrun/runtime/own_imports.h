// A program, a sanitizer or a tool such as faketime can replace any function of libc. Called by
// hpcrun, such a replacement would run inside a signal handler, or give a false time.
#pragma once

// Binds what the preloads import to libc itself. NEXT still leads to a replacement, and so does
// malloc, since libc's own functions allocate with that. No handler may call it.
void own_imports_bind(void);
// The same for a library that hpcrun has opened for itself, with RTLD_NOW.
void own_imports_bind_library(void *handle);

// The function of that name in the first preload that has one, or NULL. After own_imports_bind.
void *own_definition(const char *name);
