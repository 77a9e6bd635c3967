// What a database's contexts have by key, such as bytes by peer or calls by file. Version 4 has no
// place for that, so it lies in a file of our own, which a database has only if it needs it: a
// header, the values, then the names, each ended by NUL.
#pragma once

#include "libcommon/base/io/mapped_file.h"
#include "libcommon/formats/database/database.h"

#define KEYED_MAGIC "hpclkeys"
enum { KEYED_VERSION = 1, MAX_KEYED_NAMES = 1 << 26 };

struct keyed_file_header {
    char magic[8];
    uint32_t version, name_count;
    uint64_t value_count;
};

struct keyed_value {
    uint32_t profile;    // an index into database.profiles
    uint32_t context_id; // see database_context
    uint32_t kind;       // enum key_kind, or one that a later version knows
    uint32_t is_named;   // `key` is then an index into the names
    uint64_t key;
    struct keyed_amounts amounts; // the context's own, without those below it
};

struct keyed_values {
    // They ascend by their first five fields, in which no two are equal. Every index is in range.
    const struct keyed_value *values;
    uint64_t count;
    const char **names; // distinct and sorted; the bytes that the program gave, so maybe not UTF-8
    uint32_t name_count;
    struct mapped_file file;
};

// Empty for a database without the file. The result does not depend on `db` staying open.
struct keyed_values *keyed_values_open(const struct database *db, struct error *err);
void keyed_values_close(struct keyed_values *keyed);
DEFINE_OWNER(keyed_values, keyed_values_close)
