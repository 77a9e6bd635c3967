#include "libcommon/analysis/views/loop_bodies.h"

#include "libcommon/analysis/views/origin.h"

#include <glib.h>

// By function; NULL if there are none.
static bool *find_callables(const struct database *db)
{
    bool *callables = NULL;
    for (uint32_t f = 0; f < db->function_count; f++) {
        const struct db_function *function = db->functions[f];
        if (function->file && function->line &&
            (strstr(function->name, "{lambda") || strstr(function->name, "operator()")) &&
            !origin_is_system_file(function->file)) {
            callables = callables ?: g_new0(bool, db->function_count);
            callables[f] = true;
        }
    }
    return callables;
}

// A loop that runs several different bodies, such as a scheduler's, stays the library's.
static void unpair_shared_loops(const struct database *db, uint32_t *partners)
{
    for (uint32_t c = 1; c < db->context_count; c++) {
        uint32_t loop = context_is_frame(&db->contexts[c]) ? partners[c] : ROOT_CONTEXT;
        if (loop && db->contexts[partners[loop]].function != db->contexts[c].function)
            partners[loop] = ROOT_CONTEXT;
    }
    for (uint32_t c = 1; c < db->context_count; c++) {
        if (!partners[partners[c]])
            partners[c] = ROOT_CONTEXT;
    }
}

uint32_t *loop_bodies_pair(const struct database *db)
{
    g_autofree bool *callables = find_callables(db);
    if (!callables)
        return NULL;
    const uint8_t *origins = origin_classify(db);
    // The innermost loop of a library's template, since the last of the user's frames.
    g_autofree uint32_t *enclosing = g_new0(uint32_t, db->context_count);
    uint32_t *partners = g_new0(uint32_t, db->context_count);
    for (uint32_t c = 1; c < db->context_count; c++) {
        const struct db_context *context = &db->contexts[c];
        uint32_t function = context->function->index, loop = enclosing[context->parent];
        if (origins[function] == ORIGIN_USER) {
            if (loop && callables[function]) {
                partners[c] = loop;
                partners[loop] = c;
            }
        } else if (context->file || context->function->file) {
            enclosing[c] = context->kind == CONTEXT_LOOP ? c : loop;
        }
    }
    unpair_shared_loops(db, partners);
    return partners;
}
