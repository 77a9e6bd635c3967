#include "libcommon/analysis/views/creators.h"

#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/formats/database/run.h"

enum { MAX_STEPS = 1024 }; // up the tree, so that the time is linear in the number of threads

struct creator *creators_find(const struct database *db)
{
    struct creator *creators = g_new(struct creator, db->profile_count);
    g_autofree uint32_t *most = g_new0(uint32_t, db->profile_count);
    for (uint32_t i = 0; i < db->profile_count; i++)
        creators[i].context = NO_CONTEXT;
    for (size_t i = 0; db->run && i < db->run->creation_count; i++) {
        const struct creation_facts *facts = &db->run->creations[i].facts;
        uint32_t created = db->run->creations[i].profile - 1;
        if (created < db->profile_count && facts->creator - 1 < db->profile_count &&
            facts->thread_count > most[created]) {
            most[created] = facts->thread_count;
            creators[created] =
                (struct creator){facts->creator - 1, database_context(db, facts->context)};
        }
    }
    return creators;
}

char *creator_path(const struct database *db, const uint8_t *origins, uint32_t context,
                   unsigned most)
{
    GString *path = g_string_new(NULL);
    for (unsigned step = 0; most && step < MAX_STEPS; step++) {
        const struct db_context *site = &db->contexts[context], *frame = &db->contexts[site->frame];
        if (!context_is_frame(frame))
            break;
        bool is_last_chance =
            !path->len && !context_is_frame(&db->contexts[db->contexts[frame->parent].frame]);
        if (origins[frame->function->index] == ORIGIN_USER || is_last_chance) {
            if (path->len)
                g_string_prepend(path, " > ");
            else if (site->file && site->line)
                g_string_printf(path, " (%s:%u)", site->file->name, site->line);
            g_autofree char *name = name_brief(frame->function->name);
            g_string_prepend(path, name);
            most--;
        }
        context = frame->parent;
    }
    return g_string_free(path, false);
}
