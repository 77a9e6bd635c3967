// Who created each thread, as run.json tells it.
#pragma once

#include "libcommon/formats/database/database.h"

struct creator {
    uint32_t profile, context; // the context is NO_CONTEXT if nothing is known
};

// By profile. Where several threads share a profile, it is the creator of most. Free with g_free.
struct creator *creators_find(const struct database *db);

// The last `most` frames of the user's own on the way to `context`, and the line there:
// "main > spawn (pool.c:12)". `origins` come from origin_classify. Free with g_free.
char *creator_path(const struct database *db, const uint8_t *origins, uint32_t context,
                   unsigned most);
