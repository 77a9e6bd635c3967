#include "libcommon/analysis/findings/common/own_code.h"

#include "libcommon/analysis/findings/common/saving.h"
#include "libcommon/analysis/views/loop_words.h"
#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/formats/database/run.h"

static const double HOT_SHARE = 0.1;

// Without its sources at hand, only the program itself counts, and only if nobody installed it.
static bool is_own_program(const struct database *db, const struct db_module *module)
{
    static const char *const installed[] = {"/usr/", "/bin/",  "/sbin/", "/opt/",
                                            "/nix/", "/snap/", NULL};
    if (name_has_any_prefix(module->path, installed) || strstr(module->path, "/bin/"))
        return false;
    for (size_t i = 0; db->run && i < db->run->process_count; i++)
        if (g_str_equal(db->run->processes[i].program, module->name))
            return true;
    return false;
}

bool own_code_holds(const struct summary *summary, uint32_t context)
{
    const struct db_function *function = costs_context(summary->costs, context).function;
    if (!function || !function->module || summary->origins[function->index] != ORIGIN_USER)
        return false;
    if (function->file && function->file->copy)
        return !origin_is_system_file(function->file);
    return is_own_program(summary->db, function->module);
}

double own_code_seconds(const struct summary *summary, double cost)
{
    double seconds = saving_of_share(summary, costs_percent(summary->costs, cost) / 100);
    return saving_is_notable(summary, seconds, HOT_SHARE) ? seconds : 0;
}

GArray *own_code_hot_loops(const struct summary *summary)
{
    GArray *loops = g_array_new(FALSE, FALSE, sizeof(struct hot_loop));
    OWNED(view) view = view_new(summary->costs, VIEW_LOOPS);
    struct row *root = view_root(view);
    view_open(view, root);
    for (const struct row *row = root->children; row < root->children + root->child_count; row++) {
        if (costs_percent(summary->costs, row->inclusive[0]) < 100 * HOT_SHARE)
            continue;
        struct hot_loop loop = {loop_costs_of_row(summary->loops, row), row->inclusive[0],
                                own_code_seconds(summary, row->inclusive[0])};
        if (loop.seconds > 0 && loop.profile.main &&
            !(loop.profile.main->facts.flags & LOOP_HAS_INNER) &&
            own_code_holds(summary, loop.profile.context))
            g_array_append_val(loops, loop);
    }
    return loops;
}

json_t *own_code_evidence(const struct summary *summary, const struct hot_loop *loop)
{
    json_t *evidence =
        json_pack("{s:o}", "percent", json_form_number(costs_percent(summary->costs, loop->cost)));
    loop_form(evidence, summary->loops, loop->profile);
    return evidence;
}

char *own_code_loop_text(const json_t *finding)
{
    const json_t *place = json_object_get(finding, "place");
    bool has_line = *text_in(place, "file");
    g_autofree char *name = has_line ? g_path_get_basename(text_in(place, "file"))
                                     : name_brief(text_in(place, "function"));
    double percent = number_in(json_object_get(finding, "evidence"), "percent");
    return has_line ? g_strdup_printf("the loop at %s:%.0f (%.0f%%)", name,
                                      number_in(place, "line"), percent)
                    : g_strdup_printf("a loop in %s (%.0f%%)", name, percent);
}
