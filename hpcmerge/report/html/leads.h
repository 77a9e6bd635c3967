// Where the summary and the plain tables lead. An exported page keeps these places however
// little they weigh, since it has no server to ask for them.
#pragma once

#include <glib.h>
#include <jansson.h>

struct leads {
    // Sets: objects with a key for each name, path or number.
    json_t *metrics, *functions, *files, *contexts;
};

struct leads leads_new(void);
void leads_clear(struct leads *leads);
// Adds every place that an answer names, at any depth.
void leads_add(const struct leads *leads, const json_t *answer);
