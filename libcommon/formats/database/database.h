// A version-4 database, ours or HPCToolkit's, open for reading. Opening decodes the names, the
// context tree and the list of profiles; values and traces stay mapped and cost nothing until read.
// Nothing changes after database_open, so threads share a database without a lock, and everything
// that it points to lives until database_close.
// Names are valid UTF-8 with the stored escape undone. They may hold any character but NUL.
#pragma once

#include "libcommon/base/io/cleanup.h"
#include "libcommon/messages/error.h"
#include "libcommon/recording/layout/facts.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define NO_CONTEXT UINT32_MAX
enum { ROOT_CONTEXT = 0, NO_THREAD = -1 };

struct db_module {
    const char *path, *name; // the name is the path's last part
    uint32_t index;
};

struct db_file {
    const char *path, *name; // the path is the one that the compiler saw, also for a copied file
    const char *copy;        // where the database keeps its copy, or NULL: see source_text.h
    uint32_t index;
};

// The inlined copies of a function and its own body are one function. A frame that is known only
// by its address has one too, named like "libm.so.6+0x1a2b", and so have the entries.
struct db_function {
    const char *name;
    const struct db_module *module;     // NULL for a label such as <omp idle>
    const struct db_file *file;         // or NULL
    const struct db_function *namesake; // an earlier one whose row it shares, or NULL
    uint64_t elf_addr;
    uint32_t line;
    uint32_t index;
};

enum context_kind {
    CONTEXT_ROOT,
    CONTEXT_ENTRY,   // below the root: where a kind of call path starts
    CONTEXT_CALL,    // a frame; its parent is the call site
    CONTEXT_INLINED, // likewise
    CONTEXT_LOOP,
    CONTEXT_LINE,
};

// The names of the entries' functions.
#define ENTRY_NAME_MAIN "<program root>"
#define ENTRY_NAME_THREAD "<thread root>"
#define ENTRY_NAME_PARTIAL "<partial call paths>"

// Contexts lie in an array in preorder, and everything here knows a context by its index there.
// The subtree of c is [c, end), so a parent comes before its children, and they are visited by
//     for (uint32_t child = c + 1; child < contexts[c].end; child = contexts[child].end)
struct db_context {
    const struct db_function *function; // of a frame or entry; for a loop or line, its frame's
    const struct db_file *file;         // of a loop or line, if known
    uint64_t elf_addr;                  // of a loop's header, if known
    uint32_t line;                      // of a loop or line; 0 is unknown
    uint32_t parent, end;               // the root is its own parent
    uint32_t frame;                     // the nearest frame, entry or root at or above this context
    uint32_t id;                        // as stored
    enum context_kind kind;
};

static inline bool context_is_frame(const struct db_context *context)
{
    return context->kind == CONTEXT_CALL || context->kind == CONTEXT_INLINED;
}

static inline bool context_is_main_entry(const struct db_context *context)
{
    return context->kind == CONTEXT_ENTRY && strcmp(context->function->name, ENTRY_NAME_MAIN) == 0;
}

struct db_metric {
    const char *name;
    enum metric_unit unit;
    enum metric_role role; // never METRIC_UNSTATED
    bool by_variable;
    struct metric_facts facts; // the rest of these is zero without run.json
    uint32_t index;
    int32_t thread_id, summary_id; // of its stored inclusive values, or -1
};

struct db_identifier {
    const char *kind; // "NODE", "RANK", "THREAD", "CORE", "GPUSTREAM"...
    uint8_t kind_number;
    bool physical;
    uint32_t logical_id;
    uint64_t physical_id;
};

// One thread or GPU stream. Profile i is number i + 1 in the files, where 0 is their sum.
struct db_profile {
    const struct db_identifier *identifiers; // its tuple, which need not be unique
    uint32_t identifier_count;
    int32_t rank;                        // or NO_RANK
    int32_t thread;                      // or NO_THREAD
    const struct process_facts *process; // NULL without run.json
    const struct thread_facts *facts;    // likewise
    enum profile_kind kind;
};

// Read it with trace.h.
struct db_trace {
    const uint8_t *records;
    uint64_t length;
    uint32_t profile;
};

struct database {
    const char *path, *title, *description;
    const struct db_module *modules;
    const struct db_file *files;
    const struct db_function *const *functions;
    const struct db_context *contexts;
    const struct db_metric *metrics;
    const struct db_profile *profiles; // in stored order
    const struct db_trace *traces;     // likewise; none if the run was not traced
    uint32_t module_count, file_count, function_count, context_count;
    uint32_t metric_count, profile_count, trace_count;
    uint64_t trace_start_ns, trace_end_ns; // since 1970, from the header of trace.db
    const char *trace_fault;               // a warning, if trace.db is there but cannot be read
    const struct run *run;                 // run.json; NULL if absent or at odds with the rest

    const uint32_t *context_by_id;
    uint32_t id_count;
    uint8_t **origins; // where origin_classify keeps its answer
    struct database_storage *storage;
};

struct database *database_open(const char *path, struct error *err);
// Of a database that is being written and has no values yet: its contexts, traces and run.json.
struct database *database_open_traces(const char *path, struct error *err);
void database_close(struct database *db);
DEFINE_OWNER(database, database_close)

// The context with a stored id, or NO_CONTEXT if the tree does not list it.
static inline uint32_t database_context(const struct database *db, uint32_t id)
{
    return id < db->id_count ? db->context_by_id[id] : NO_CONTEXT;
}

// Fails with the reason why it has none.
bool database_has_traces(const struct database *db, struct error *err);

// Such as "rank 3 thread 1". Free with g_free.
char *database_profile_name(const struct database *db, uint32_t profile);
