// The lists of profiles and traces, and what run.json adds to them.
#include "libcommon/formats/database/reader/storage.h"

#include "libcommon/formats/database/trace.h"
#include "libcommon/messages/message.h"

enum { MAX_IDENTIFIERS = 16 };

static bool find_table(const struct stored_file *file, size_t known_size,
                       struct stored_table *table)
{
    const struct stored_array_header *header = STORED_HEADER(file, stored_array_header, 0);
    if (!header)
        return false;
    *table = (struct stored_table){header->records_at, header->count, header->record_size, NULL};
    return stored_table_find(file, table, known_size);
}

static bool read_tuple(struct database_storage *storage, uint64_t at, struct db_profile *profile)
{
    const struct stored_tuple *tuple = STORED_ARRAY(&storage->profile, stored_tuple, at, 1);
    if (!tuple || tuple->count > MAX_IDENTIFIERS)
        return false;
    const struct stored_identifier *stored =
        STORED_ARRAY(&storage->profile, stored_identifier, at + sizeof *tuple, tuple->count);
    if (!stored)
        return false;

    struct db_identifier *identifiers =
        storage_allocate(storage, tuple->count, sizeof *identifiers);
    *profile =
        (struct db_profile){identifiers, tuple->count, NO_RANK, NO_THREAD, .kind = PROFILE_THREAD};
    for (unsigned i = 0; i < tuple->count; i++) {
        const char *kind = storage->kind_names[stored[i].kind];
        if (!kind)
            return false;
        identifiers[i] = (struct db_identifier){
            .kind = kind,
            .kind_number = stored[i].kind,
            .physical = stored[i].flags & DB_IDENTIFIER_IS_PHYSICAL,
            .logical_id = stored[i].logical_id,
            .physical_id = stored[i].physical_id,
        };
        if (stored[i].logical_id < DB_NO_RANK && g_str_equal(kind, "RANK"))
            profile->rank = (int32_t)stored[i].logical_id;
        if (g_str_equal(kind, "GPUSTREAM"))
            profile->kind = PROFILE_STREAM;
        if (stored[i].logical_id < INT32_MAX && g_str_equal(kind, "THREAD"))
            profile->thread = (int32_t)stored[i].logical_id;
    }
    return true;
}

// Arrays that overlap could make a small file take long to read.
static bool take_room(uint64_t *room, uint64_t count, size_t size)
{
    if (count > *room / size)
        return false;
    *room -= count * size;
    return true;
}

bool read_profiles(struct database *db, struct error *err)
{
    struct database_storage *storage = db->storage;
    if (!find_table(&storage->cct, sizeof(struct stored_cct_slot), &storage->slots))
        return stored_file_damaged(&storage->cct, "list of contexts", err);
    if (!find_table(&storage->profile, sizeof(struct stored_profile_entry), &storage->profiles) ||
        storage->profiles.count == 0)
        return stored_file_damaged(&storage->profile, "list of profiles", err);

    db->profile_count = storage->profiles.count - 1;
    struct db_profile *profiles = storage_allocate(storage, db->profile_count, sizeof *profiles);
    uint64_t room = storage->profile.map.size;
    for (uint32_t i = 0; i < db->profile_count; i++) {
        const struct stored_profile_entry *record = stored_table_record(&storage->profiles, i + 1);
        if (record->flags & DB_PROFILE_IS_SUMMARY ||
            !take_room(&room, record->value_count, sizeof(struct stored_profile_value)) ||
            !take_room(&room, record->index_count, sizeof(struct stored_profile_index)) ||
            !read_tuple(storage, record->tuple_at, &profiles[i]))
            return stored_file_damaged(&storage->profile, "list of profiles", err);
    }
    db->profiles = profiles;
    return true;
}

bool read_traces(struct database *db, struct error *err)
{
    const struct stored_file *file = &db->storage->trace;
    const struct stored_traces_header *header = STORED_HEADER(file, stored_traces_header, 0);
    struct stored_table table;
    if (!header || !find_table(file, sizeof(struct stored_trace), &table))
        return stored_file_damaged(file, "list of traces", err);

    struct db_trace *traces = storage_allocate(db->storage, table.count, sizeof *traces);
    uint64_t room = file->map.size;
    bool has_records = false; // Without any, the header's times mean nothing.
    for (uint32_t i = 0; i < table.count; i++) {
        const struct stored_trace *record = stored_table_record(&table, i);
        uint64_t length = (record->events_end - record->events_at) / TRACE_RECORD_BYTES;
        traces[i] = (struct db_trace){
            .records = stored_records(file, record->events_at, length, TRACE_RECORD_BYTES),
            .length = length,
            .profile = record->profile - 1,
        };
        if (!traces[i].records || traces[i].profile >= db->profile_count ||
            !take_room(&room, length, TRACE_RECORD_BYTES))
            return stored_file_damaged(file, "list of traces", err);
        has_records |= length > 0;
    }
    db->traces = traces;
    db->trace_count = table.count;
    if (has_records && header->earliest_ns <= header->latest_ns) {
        db->trace_start_ns = header->earliest_ns;
        db->trace_end_ns = header->latest_ns;
    }
    return true;
}

static bool run_fits(const struct run *run, const struct database *db)
{
    if (run->profile_count != db->profile_count)
        return false;
    for (uint32_t i = 0; i < db->profile_count; i++) {
        int32_t rank = db->profiles[i].rank;
        if (rank != NO_RANK && rank != run->processes[run->profiles[i].process].rank)
            return false;
    }
    return true;
}

void read_run(struct database *db)
{
    struct error err;
    const struct run *run = db->storage->run = run_load(db->path, &err);
    if (!run)
        message_warn("%s; going on without it", err.text);
    if (!run || run->profile_count == 0)
        return;
    if (!run_fits(run, db)) {
        message_warn("%s/%s describes another database; going on without it", db->path,
                     DB_RUN_FILE);
        return;
    }
    db->run = run;
    for (uint32_t i = 0; i < db->profile_count; i++) {
        struct db_profile *profile = (struct db_profile *)&db->profiles[i];
        profile->process = &run->processes[run->profiles[i].process];
        profile->facts = &run->profiles[i].facts;
    }
}

bool read_profiles_from_run(struct database *db, struct error *err)
{
    const struct run *run = db->run = db->storage->run = run_load(db->path, err);
    if (!run)
        return false;
    struct db_profile *profiles =
        storage_allocate(db->storage, run->profile_count, sizeof *profiles);
    for (size_t i = 0; i < run->profile_count; i++) {
        const struct thread_facts *facts = &run->profiles[i].facts;
        const struct process_facts *process = &run->processes[run->profiles[i].process];
        // Only a tuple says what is a stream, but no timer samples one.
        profiles[i] = (struct db_profile){.rank = process->rank,
                                          .thread = (int32_t)facts->number,
                                          .process = process,
                                          .facts = facts,
                                          .kind = facts->wall_ns ? PROFILE_THREAD : PROFILE_STREAM};
    }
    db->profiles = profiles;
    db->profile_count = (uint32_t)run->profile_count;
    return true;
}
