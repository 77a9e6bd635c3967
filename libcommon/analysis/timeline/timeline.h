// A database's traces as the lines of a picture: one per thread, by rank and then by thread.
// A timeline never changes, so threads share it without a lock.
#pragma once

#include "libcommon/formats/database/database.h"

struct timeline_line {
    uint32_t profile;
    const struct db_trace *trace;
};

struct timeline {
    struct timeline_line *lines; // none without trace.db
    uint32_t line_count;
    uint64_t begin, end; // nanoseconds since 1970
};

// It points into `db`, which must outlive it. No record is read.
struct timeline *timeline_new(const struct database *db);
void timeline_free(struct timeline *timeline);
DEFINE_OWNER(timeline, timeline_free)

// The records from `begin` to `end`, and EXCERPT_MARGIN more on either side if there are so many.
// A view of that time is the same from them as from the whole trace.
enum { EXCERPT_MARGIN = 3 };
struct db_trace timeline_excerpt(const struct timeline *timeline, const struct db_trace *trace,
                                 uint64_t begin, uint64_t end);

// Cuts the time from `begin` to `end` into `width` pixels, and gives each the context in force at
// its middle: a record holds until the next. That is 0 where the thread was idle, before its first
// record and after its last. The cost follows `width`, not the number of records.
// The ids are as the file has them: look them up with database_context.
void timeline_sample(const struct db_trace *trace, uint64_t begin, uint64_t end, uint32_t width,
                     uint32_t *contexts);
