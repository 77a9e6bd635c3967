// Writes profile.db. Once the sizes of the threads' profiles are known, each can be written by
// itself, in any order. Arrays here are indexed from 0 and leave the summary out.
#pragma once

#include "libcommon/base/io/shared_file.h"
#include "libcommon/formats/database/writer/rows.h"

#include <glib.h>

// Where each profile goes, and in one more entry where the last ends. Free with g_free.
uint64_t *profile_offsets(const struct rows_size *sizes, uint32_t count);
void profile_write_rows(struct shared_file *file, const struct rows *rows, uint64_t at);

// Adds the next profile's tuple to `tuples`.
void profile_add_tuple(GString *tuples, const struct stored_identifier *identifiers,
                       uint16_t count);
// Writes all else, after the last profile.
void profile_write_rest(struct shared_file *file, const struct rows_size *sizes, uint32_t count,
                        const struct rows *summary, const GString *tuples);
