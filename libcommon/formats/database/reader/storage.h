// What an open database owns, and the steps of opening it, in their order.
#pragma once

#include "libcommon/formats/database/database.h"
#include "libcommon/formats/database/reader/stored_file.h"
#include "libcommon/formats/database/run.h"

struct database_storage {
    struct stored_file meta, profile, cct, trace;
    struct stored_table modules, files, functions; // of meta.db
    struct stored_table profiles, slots;           // of profile.db and cct.db

    GStringChunk *names;        // equal names are one pointer
    GHashTable *name_by_offset; // in meta.db
    uint64_t name_bytes;
    const char *kind_names[UINT8_MAX + 1];

    GPtrArray *function_list;
    GPtrArray *arrays; // freed with the database
    struct run *run;
    uint8_t *origins;
};

// A zeroed array that lives as long as the database.
void *storage_allocate(struct database_storage *storage, size_t count, size_t size);
// The string at an offset of meta.db as it is stored, or as it is shown. NULL if there is none.
const char *storage_raw_name(const struct database_storage *storage, uint64_t at);
const char *storage_name(struct database_storage *storage, uint64_t at);

bool read_names(struct database *db, struct error *err);
bool read_metrics(struct database *db, struct error *err);
bool read_profiles(struct database *db, struct error *err);
bool read_contexts(struct database *db, struct error *err);
bool read_traces(struct database *db, struct error *err);
void read_run(struct database *db);
// In place of read_profiles and read_run.
bool read_profiles_from_run(struct database *db, struct error *err);
void describe_metrics(struct database *db);
