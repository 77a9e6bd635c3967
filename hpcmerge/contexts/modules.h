// Finds out what can be known about the modules that have samples, and runs hpcstruct-lite for
// those that lack structure. A module that is gone or was rebuilt costs only a warning.
#pragma once

#include "hpcmerge/common/inputs.h"
#include "hpcmerge/common/warnings.h"
#include "hpcmerge/contexts/sites.h"
#include "libcommon/binary/variables.h"
#include "libcommon/formats/structure/loop_facts.h"
#include "libcommon/formats/structure/source_identity.h"

struct known_module {
    const struct surveyed_module *surveyed;
    struct measured_module moved; // with its path after -R
    struct source_identity times; // for its sources that have no checksum
    const char *run_folder;       // of a process that used it, or ""
    GPtrArray *structures, *loop_files;
    GArray *code_addrs, *last_addrs; // of all frames, and of those that end a call path
    GArray *uncovered;               // the code addresses that the structures do not cover
    bool has_variables, needs_analysis;
    struct binary *binary;       // opened only when it is needed
    bool stands_in;              // as module_binary_open says
    struct variables *variables; // or NULL
    char *problem;               // why some of its addresses have no names, or NULL
};

struct modules {
    struct known_module *items; // numbered as in the survey
    uint32_t count;
};

struct modules *modules_study(const struct settings *settings, const struct inputs *inputs,
                              const struct survey *survey, const struct sites *sites,
                              struct error *err);
void modules_free(struct modules *modules);
DEFINE_OWNER(modules, modules_free)

// Warns of the modules that lack names. If one of the files added to `awaited` changes, merging
// again may give more; and so may merging again at all if this returns false.
bool modules_report(const struct modules *modules, struct warnings *warnings, GPtrArray *awaited);

// Keeps those who may read the files that the names come from.
void modules_narrow(const struct modules *modules, struct audience *audience);

// The structure that has a line for `elf_addr`, and that line; or NULL.
const struct structure *known_module_find(const struct known_module *known, uint64_t elf_addr,
                                          uint32_t *line);

// The name of a logical function, or of a binary's variable at an address. Free with g_free.
char *known_module_name_at(const struct known_module *known, uint64_t elf_addr);
