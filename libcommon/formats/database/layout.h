// The records of HPCToolkit's database, version 4.0, as they lie in its files: little-endian, and
// packed so that they can be read at any address. A field named `*_at` is an offset from the start
// of the file, 0 for none. Where a header states a record size, a reader steps by that size.
#pragma once

#include <stdint.h>

#pragma pack(push, 1)

#define DB_META_FILE "meta.db"
#define DB_PROFILE_FILE "profile.db"
#define DB_CCT_FILE "cct.db"
#define DB_TRACE_FILE "trace.db"
#define DB_COLUMNS_FOLDER "metrics"
#define DB_COLUMNS_FILE "metrics/default.yaml"
#define DB_RUN_FILE "run.json"
#define DB_LOOP_FILE "loops.bin"
#define DB_KEYED_FILE "keyed_values.bin"
#define DB_SOURCE_FOLDER "src"

#define DB_MAGIC "HPCTOOLKIT"
#define DB_META_TAG "meta"
#define DB_PROFILE_TAG "prof"
#define DB_CCT_TAG "ctxt"
#define DB_TRACE_TAG "trce"
#define DB_META_FOOTER "_meta.db"
#define DB_PROFILE_FOOTER "_prof.db"
#define DB_CCT_FOOTER "__ctx.db"
#define DB_TRACE_FOOTER "trace.db"

enum { DB_MAJOR = 4, DB_MINOR = 0, DB_FOOTER_SIZE = 8 };

// Every file opens with this, and then one stored_section for each of its sections.
struct stored_file_header {
    char magic[10], tag[4];
    uint8_t major, minor;
};

struct stored_section {
    uint64_t size, at;
};

enum db_meta_section {
    DB_META_GENERAL,
    DB_META_KINDS,
    DB_META_METRICS,
    DB_META_CONTEXTS,
    DB_META_STRINGS,
    DB_META_MODULES,
    DB_META_FILES,
    DB_META_FUNCTIONS,
    DB_META_SECTION_COUNT
};
enum db_profile_section { DB_PROFILE_PROFILES, DB_PROFILE_TUPLES, DB_PROFILE_SECTION_COUNT };
// cct.db and trace.db have one section each.

// meta.db

struct stored_general {
    uint64_t title_at, description_at;
};

struct stored_kinds_header {
    uint64_t names_at; // an array of offsets of strings
    uint8_t count;
};

struct stored_metrics_header {
    uint64_t metrics_at;
    uint32_t metric_count;
    uint8_t metric_size, instance_size, summary_size, padding;
    uint64_t scopes_at;
    uint16_t scope_count;
    uint8_t scope_size;
};

enum db_scope_type { DB_SCOPE_CUSTOM, DB_SCOPE_POINT, DB_SCOPE_EXECUTION, DB_SCOPE_TRANSITIVE };
enum { DB_NO_PROPAGATION_BIT = 255 };

struct stored_scope {
    uint64_t name_at;
    uint8_t type, propagation_bit, padding[6];
};

struct stored_metric_entry {
    uint64_t name_at, instances_at, summaries_at;
    uint16_t instance_count, summary_count;
    uint8_t padding[4];
};

// A metric in one scope, as thread profiles and cct.db hold it.
struct stored_instance {
    uint64_t scope_at;
    uint16_t metric_id;
    uint8_t padding[6];
};

enum db_combine { DB_COMBINE_SUM, DB_COMBINE_MIN, DB_COMBINE_MAX };

// A statistic over threads, as the summary profile holds it. Its ids are a space of their own.
struct stored_summary {
    uint64_t scope_at, formula_at;
    uint8_t combine, padding;
    uint16_t metric_id;
    uint8_t more_padding[4];
};

// Of the sections of modules, files and functions.
struct stored_table_header {
    uint64_t records_at;
    uint32_t count;
    uint16_t record_size;
};

enum { DB_FILE_COPIED = 1 }; // the path is then relative to the database

// A module or a source file.
struct stored_path {
    uint32_t flags, padding;
    uint64_t path_at;
};

struct stored_function {
    uint64_t name_at, module_at, entry_addr, file_at;
    uint32_t line, flags;
};

struct stored_contexts_header {
    uint64_t entries_at;
    uint16_t count;
    uint8_t record_size;
};

enum { DB_GLOBAL_CONTEXT = 0 }; // the parent of the entry points; in a trace, idle
enum db_entry_kind { DB_ENTRY_UNKNOWN, DB_ENTRY_MAIN, DB_ENTRY_THREAD, DB_ENTRY_KIND_COUNT };

struct stored_entry {
    uint64_t children_size, children_at;
    uint32_t id;
    uint16_t kind, padding;
    uint64_t name_at;
};

enum db_relation { DB_INSIDE, DB_CALLED, DB_INLINED };
enum db_lexical_type { DB_FUNCTION, DB_LOOP, DB_LINE, DB_INSTRUCTION };

// Each flag adds 8-byte words after the record, in this order.
enum db_context_flag {
    DB_HAS_FUNCTION = 1, // the offset of a stored_function
    DB_HAS_LINE = 2,     // the offset of a file's stored_path; the line
    DB_HAS_ADDRESS = 4,  // the offset of a module's stored_path; the ELF address
};

// The children of one parent lie end to end.
struct stored_context {
    uint64_t children_size, children_at;
    uint32_t id;
    uint8_t flags, relation, lexical_type, word_count;
    uint16_t propagation_mask;
    uint8_t padding[6];
};

// Of the first section of profile.db, and of cct.db's.
struct stored_array_header {
    uint64_t records_at;
    uint32_t count;
    uint8_t record_size;
};

// profile.db: profile 0 is the summary. An index entry's run ends where the next begins.

enum { DB_PROFILE_IS_SUMMARY = 1 };

struct stored_profile_entry {
    uint64_t value_count, values_at;
    uint32_t index_count, padding;
    uint64_t index_at, tuple_at;
    uint32_t flags, more_padding;
};

struct stored_profile_value {
    uint16_t metric_id;
    double value;
};

struct stored_profile_index {
    uint32_t context;
    uint64_t first_value;
};

// As hpcmerge and hpcprof number them. A reader goes by the names in meta.db.
enum db_kind {
    DB_KIND_SUMMARY,
    DB_KIND_NODE,
    DB_KIND_RANK,
    DB_KIND_THREAD,
    DB_KIND_GPU_DEVICE,
    DB_KIND_GPU_CONTEXT,
    DB_KIND_GPU_STREAM,
    DB_KIND_CORE,
    DB_KIND_COUNT
};

// All tuples have a RANK if any has. A process outside the MPI job then has this, which is no rank.
enum { DB_NO_RANK = INT32_MAX };
enum { DB_IDENTIFIER_IS_PHYSICAL = 1 };

// `count` identifiers follow.
struct stored_tuple {
    uint16_t count;
    uint8_t padding[6];
};

struct stored_identifier {
    uint8_t kind, padding;
    uint16_t flags;
    uint32_t logical_id;
    uint64_t physical_id;
};

// cct.db: slot i belongs to context i.

struct stored_cct_slot {
    uint64_t value_count, values_at;
    uint16_t index_count;
    uint8_t padding[6];
    uint64_t index_at;
};

struct stored_cct_value {
    uint32_t profile;
    double value;
};

struct stored_cct_index {
    uint16_t metric_id;
    uint64_t first_value;
};

// trace.db

struct stored_traces_header {
    uint64_t traces_at;
    uint32_t count;
    uint8_t record_size, padding[3];
    uint64_t earliest_ns, latest_ns;
};

struct stored_trace {
    uint32_t profile, padding;
    uint64_t events_at, events_end;
};

// It holds until the next.
struct stored_trace_event {
    uint64_t time_ns; // since 1970
    uint32_t context;
};

#pragma pack(pop)
