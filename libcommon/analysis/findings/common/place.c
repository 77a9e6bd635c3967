#include "libcommon/analysis/findings/common/place.h"

#include "libcommon/analysis/views/names.h"

static json_t *list_form(GArray *numbers)
{
    g_autofree char *list = number_ranges(numbers);
    return json_form_text(list);
}

json_t *place_form(const struct summary *summary, uint32_t context, const bool *profiles)
{
    const struct database *db = summary->db;
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(int32_t));
    g_autoptr(GArray) threads = g_array_new(false, false, sizeof(int32_t));
    for (uint32_t p = 0; profiles && p < db->profile_count; p++) {
        if (profiles[p] && db->profiles[p].rank >= 0)
            g_array_append_val(ranks, db->profiles[p].rank);
        if (profiles[p] && db->profiles[p].thread >= 0)
            g_array_append_val(threads, db->profiles[p].thread);
    }
    const struct db_context *at = &db->contexts[context];
    bool is_code = context != ROOT_CONTEXT, is_frame = context_is_frame(at);
    const struct db_file *file = is_frame ? at->function->file : at->file;
    uint32_t line = is_frame ? at->function->line : at->line;
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "context",
                     is_code ? json_integer(context) : json_null(), "function",
                     json_form_text(is_code ? at->function->name : NULL), "file",
                     json_form_text(file && line ? file->path : NULL), "line",
                     file && line ? json_integer(line) : json_null(), "ranks", list_form(ranks),
                     "threads", list_form(threads));
}

char *place_text(const json_t *place)
{
    g_autofree char *function = name_brief(text_in(place, "function"));
    if (!*text_in(place, "file"))
        return g_steal_pointer(&function);
    g_autofree char *file = g_path_get_basename(text_in(place, "file"));
    return g_strdup_printf("%s (%s:%.0f)", function, file, number_in(place, "line"));
}
