// The shape of run.json, for its writer and its reader: a version, and lists of flat records.
// A field that holds nothing is left out, and a key that is not known is passed over.
#pragma once

#include "libcommon/formats/database/run.h"

#define RUN_VERSION_KEY "version"
enum { RUN_VERSION = 1 };

enum run_field_type { FIELD_TEXT, FIELD_WORD, FIELD_U32, FIELD_I32, FIELD_I64, FIELD_REAL };

struct run_field {
    const char *key; // NULL ends a table
    enum run_field_type type;
    size_t offset;
    int64_t absent;           // of an integer: the value that is left out
    const char *const *words; // of FIELD_WORD: an enum's names, up to a NULL
};

struct run_list {
    const char *key; // NULL ends the table
    size_t items_offset, count_offset, item_size;
    const struct run_field *fields;
};

extern const struct run_list run_lists[];

static inline char **run_list_items(const struct run *run, const struct run_list *list)
{
    return (char **)((const char *)run + list->items_offset);
}

static inline size_t *run_list_count(const struct run *run, const struct run_list *list)
{
    return (size_t *)((const char *)run + list->count_offset);
}
