// A database named on the command line, open on this rank.
#pragma once

#include "libcommon/analysis/timeline/timeline.h"

#include <glib.h>
#include <sys/stat.h>

struct served {
    char *path;
    struct database *db;
    struct timeline *timeline;
    const uint8_t *records_begin, *records_end; // of all traces
    struct stat opened;                         // of meta.db
};

// An empty list that owns its struct served.
GPtrArray *served_list_new(void);
bool served_list_open(GPtrArray *list, const char *path, struct error *err);

// Whether its path now leads to another database, or to none.
bool served_is_outdated(const struct served *served);
