#include "libcommon/formats/database/writer/profile_writer.h"

#include "libcommon/formats/database/writer/frame.h"

static uint64_t index_offset(struct rows_size size)
{
    return align_up(size.values * sizeof(struct stored_profile_value), 4);
}

static uint64_t stored_size(struct rows_size size)
{
    return index_offset(size) + size.contexts * sizeof(struct stored_profile_index);
}

uint64_t *profile_offsets(const struct rows_size *sizes, uint32_t count)
{
    uint64_t *offsets = g_new(uint64_t, (size_t)count + 1);
    offsets[0] = frame_header_size(DB_PROFILE_SECTION_COUNT);
    for (uint32_t i = 0; i < count; i++)
        offsets[i + 1] = offsets[i] + stored_size(sizes[i]);
    return offsets;
}

void profile_write_rows(struct shared_file *file, const struct rows *rows, uint64_t at)
{
    shared_file_write(file, rows->values, rows->size.values * sizeof *rows->values, at);
    shared_file_write(file, rows->index, rows->size.contexts * sizeof *rows->index,
                      at + index_offset(rows->size));
}

void profile_add_tuple(GString *tuples, const struct stored_identifier *identifiers, uint16_t count)
{
    struct stored_tuple tuple = {.count = count};
    g_string_append_len(tuples, (const char *)&tuple, sizeof tuple);
    g_string_append_len(tuples, (const char *)identifiers, (gssize)(count * sizeof *identifiers));
}

static struct stored_profile_entry describe(struct rows_size size, uint64_t at)
{
    return (struct stored_profile_entry){.value_count = size.values,
                                         .values_at = at,
                                         .index_count = (uint32_t)size.contexts,
                                         .index_at = at + index_offset(size)};
}

void profile_write_rest(struct shared_file *file, const struct rows_size *sizes, uint32_t count,
                        const struct rows *summary, const GString *tuples)
{
    g_autofree uint64_t *offsets = profile_offsets(sizes, count);
    profile_write_rows(file, summary, offsets[count]);

    uint64_t header_at = align_up(offsets[count] + stored_size(summary->size), 8);
    struct stored_array_header header = {align_up(header_at + sizeof header, 8), count + 1,
                                         sizeof(struct stored_profile_entry)};
    uint64_t tuples_at = header.records_at + header.count * sizeof(struct stored_profile_entry);
    g_autofree struct stored_profile_entry *records =
        g_new(struct stored_profile_entry, header.count);
    records[0] = describe(summary->size, offsets[count]);
    records[0].flags = DB_PROFILE_IS_SUMMARY;
    for (size_t i = 0, tuple_offset = 0; i < count; i++) {
        const struct stored_tuple *tuple = (const void *)(tuples->str + tuple_offset);
        records[i + 1] = describe(sizes[i], offsets[i]);
        records[i + 1].tuple_at = tuples_at + tuple_offset;
        tuple_offset += sizeof *tuple + tuple->count * sizeof(struct stored_identifier);
    }
    shared_file_write(file, &header, sizeof header, header_at);
    shared_file_write(file, records, header.count * sizeof *records, header.records_at);
    shared_file_write(file, tuples->str, tuples->len, tuples_at);
    struct stored_section sections[] = {
        [DB_PROFILE_PROFILES] = {tuples_at - header_at, header_at},
        [DB_PROFILE_TUPLES] = {tuples->len, tuples_at},
    };
    frame_write(file, DB_PROFILE_TAG, DB_PROFILE_FOOTER, sections, G_N_ELEMENTS(sections),
                tuples_at + tuples->len);
}
