// Writes meta.db: the names, the metrics and the tree of contexts.
#pragma once

#include "libcommon/formats/database/writer/metrics.h"
#include "libcommon/messages/error.h"

#include <glib.h>

// What a context stands for. Many contexts share one. Strings are not escaped, and NULL if unknown.
// An entry point's has only `entry`.
struct context_label {
    const char *name;   // of a function
    const char *module; // of a function, loop or instruction
    const char *file;   // of a function, loop or line
    uint64_t elf_addr;
    uint32_t line;
    enum db_lexical_type type;
    enum db_relation relation;
    enum db_entry_kind entry;
};

// The arrays are indexed by context id. A parent's id is below its children's, and the children of
// DB_GLOBAL_CONTEXT are the entry points.
struct context_tree {
    uint32_t count;
    uint32_t *parent, *label;
    struct context_label *labels;
    uint32_t label_count;
};

struct meta_contents {
    const char *title, *description;
    const struct metric_list *metrics;
    const struct context_tree *tree;
    GHashTable *copied_files; // the set of those that lie at meta_copy_path; may be NULL
};

bool meta_write(const struct meta_contents *contents, const char *database, struct error *err);

// Where a database keeps its copy of the source file at the absolute path `file`, relative to the
// database. Free with g_free.
char *meta_copy_path(const char *file);
