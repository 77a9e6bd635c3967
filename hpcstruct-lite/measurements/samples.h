// The code that measurements refer to, module by module.
#pragma once

#include "libcommon/formats/measurement/measurement.h"

struct sampled_module {
    struct measured_module module; // owns its strings
    char *measurement_file;        // one that refers to it
    GHashTable *elf_addrs;         // a set
    GHashTable *sampled;           // those of them in a call path's last two frames
    GHashTable *callers;           // those of them that have a callee, in HPCToolkit's files
};

// The struct sampled_module of all `files`, ordered by path, each build once. A file that cannot be
// read is passed over, and only if all are is that an error. Free with g_ptr_array_unref.
GPtrArray *samples_collect(const GPtrArray *files, struct error *err);

// A text that is the same for two modules exactly if they are the same build. Free with g_free.
char *samples_build_key(const struct measured_module *module);
