// A database named on the command line, open on this rank.
#pragma once

#include "libcommon/timeline/timeline.h"

#include <glib.h>

struct served {
    char *path;
    struct database *db;
    struct timeline *timeline;
};

// An empty list that owns its struct served.
GPtrArray *served_list_new(void);
bool served_list_open(GPtrArray *list, const char *path, struct error *err);
