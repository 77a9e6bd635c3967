// What the chosen threads did with each file. Many files of one pattern are one group.
#pragma once

#include "libcommon/analysis/views/places.h"
#include "libcommon/formats/database/keyed_values.h"

enum file_call {
    FILE_READ,
    FILE_WRITE,
    FILE_OPEN,
    FILE_CLOSE,
    FILE_STAT,
    FILE_SEEK,
    FILE_SYNC,
    FILE_OTHER,
    FILE_CALL_COUNT
};

struct call_sums {
    double count, bytes, seconds;
};

struct file_group {
    char *name;          // a path, a pattern with *, or a label such as <pipes>; valid UTF-8
    uint32_t file_count; // 0 if that is not known
    struct call_sums by_call[FILE_CALL_COUNT], all;
    GPtrArray *values; // its keyed values, by profile
};

struct files {
    GArray *groups; // the most time first
    struct keyed_values *keyed;
};

// Under the query's --expand, files are not grouped. Time windows do not apply.
struct files *files_compute(const struct costs *costs, struct error *err);
void files_free(struct files *files);
DEFINE_OWNER(files, files_free)

// Whether it is in a file system, as opposed to a device, a pipe or a socket.
bool file_group_is_stored(const struct file_group *group);

// The place with most of its time, or ROOT_CONTEXT. Code without lines, such as an installed
// library's, gives way to the nearest caller that has them.
uint32_t file_group_place(const struct costs *costs, const struct file_group *group);
