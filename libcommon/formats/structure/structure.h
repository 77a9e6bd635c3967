// The source structure of one binary: a forest of scopes, and which scope each address belongs to.
//
//   function > loop > loop > line > inlined function > loop > line
//
// A line is both the place of an instruction and the site of an inlined call.
// A finished structure never changes, so threads share it without a lock.
#pragma once

#include "libcommon/binary/debug_file.h"

#include <glib.h>

#define NO_SCOPE UINT32_MAX

enum scope_kind { SCOPE_FUNCTION, SCOPE_LOOP, SCOPE_LINE, SCOPE_INLINED };

// Sibling lines may repeat a file and line, and then stand for one context. Any other scope is a
// context of its own. Strings live as long as the structure; equal ones are the same pointer.
struct scope {
    enum scope_kind kind;
    uint32_t parent;       // a lower index; NO_SCOPE for a function
    uint32_t line;         // 0 if unknown
    const char *file;      // never NULL; "[base name of the binary]" for code without lines
    const char *name;      // of a function or an inlined function, otherwise NULL
    const char *link_name; // of a function, if it differs from the name; otherwise NULL
    uint64_t elf_addr;     // a function's entry or a loop's header, otherwise 0
};

struct scope_range {
    uint64_t start, end;
    uint32_t scope; // always a line
};

// Which binary a structure describes.
struct structure_header {
    char *path;
    struct module_identity identity; // all zero in HPCToolkit's files
    bool sampled_only;               // it leaves out the functions that had no samples
    enum debug_gap debug_gap;        // when it was made
};

// A debug file that was missing or unusable when the structure was made.
struct awaited_file {
    const char *path;
    int64_t modified_ns; // as from path_modified_ns at that time
};

struct structure {
    struct structure_header header;
    const char *file;      // that it was loaded from, if a catalog loaded it
    GArray *scopes;        // of struct scope
    GArray *ranges;        // of struct scope_range; ascending and disjoint once finished
    GArray *awaited;       // of struct awaited_file
    GHashTable *checksums; // of those source files that have one, by the pointer in a scope
    GStringChunk *strings;
};

// Copies `header`.
struct structure *structure_new(const struct structure_header *header);
void structure_free(struct structure *structure);
DEFINE_OWNER(structure, structure_free)

// The structure's own copy of `text`, for use in a scope. NULL stays NULL.
const char *structure_intern(struct structure *structure, const char *text);
uint32_t structure_add_scope(struct structure *structure, const struct scope *scope);
void structure_add_range(struct structure *structure, uint64_t start, uint64_t end, uint32_t line);
// Readies it for structure_find. Where ranges overlap, the one that starts first wins.
void structure_finish(struct structure *structure);

static inline const struct scope *structure_scope(const struct structure *structure, uint32_t index)
{
    return &g_array_index(structure->scopes, struct scope, index);
}

// The line that holds `elf_addr`, or NO_SCOPE. Its parents lead up to the function.
uint32_t structure_find(const struct structure *structure, uint64_t elf_addr);
// False if analysing the binary again would tell more about one of these addresses.
bool structure_covers(const struct structure *structure, const uint64_t *elf_addrs, size_t count);
