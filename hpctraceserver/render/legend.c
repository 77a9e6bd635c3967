#include "hpctraceserver/render/legend.h"

#include "libcommon/analysis/views/activity.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/stacks.h"

enum { SHARED_ENTRIES = 2 }; // for the other functions, and for none
static const uint32_t palette[MAX_LEGEND_ENTRIES - SHARED_ENTRIES] = {
    0x3d76b5, 0xf0923b, 0x4fa463, 0xd6504f, 0x8e6bbf, 0x3fb8c4, 0xe9c841,
    0xe488bd, 0x8c5f47, 0xa6c8ea, 0xa9d88c, 0x23406b, 0x8f8f2a, 0x8d2a52,
};
enum { OTHER_COLOR = 0x9aa0a6, IDLE_COLOR = 0xf1f2f4 };

// The function that each context is drawn as, or `function_count` for none. Free with g_free.
static uint32_t *choose_functions(const struct run_model *model, const struct query *query,
                                  uint32_t depth)
{
    const struct database *db = query->db;
    g_autofree struct stack_top *stacks = stacks_compute(query, depth);
    const uint8_t *activities = model->activities;
    g_autofree uint32_t *sites = g_new0(uint32_t, db->context_count);
    uint32_t *functions = g_new(uint32_t, db->context_count);
    functions[ROOT_CONTEXT] = db->function_count;
    for (uint32_t c = ROOT_CONTEXT + 1; c < db->context_count; c++) {
        const struct db_context *context = &db->contexts[c];
        uint32_t parent = context->parent;
        bool is_detail = activities[c] == ACTIVITY_WORK
                             ? model->origins[context->function->index] != ORIGIN_USER
                             : activities[c] == activities[parent];
        bool has_caller = context_is_frame(&db->contexts[db->contexts[sites[parent]].frame]);
        bool folds = is_detail && has_caller && depth == 0 && !query->expand;
        sites[c] = folds ? sites[parent] : stacks[c].site;
        bool drawn =
            sites[c] != ROOT_CONTEXT && stacks[c].in_focus && activities[c] != ACTIVITY_NONE;
        functions[c] = drawn ? db->contexts[sites[c]].function->index : db->function_count;
    }
    return functions;
}

static uint32_t add_entry(struct legend *legend, const char *name, uint32_t color, double percent)
{
    if (percent > 0)
        legend->entries[legend->count++] = (struct legend_entry){name, color, percent};
    return color;
}

// `percents` and the result are by function, with idleness last. Free with g_free.
static uint32_t *choose_colors(struct legend *legend, const struct database *db, double *percents)
{
    uint32_t idle = db->function_count, *colors = g_new(uint32_t, idle + 1);
    for (uint32_t f = 0; f < idle; f++)
        colors[f] = OTHER_COLOR;
    for (size_t place = 0; place < legend->room - SHARED_ENTRIES && idle > 0; place++) {
        uint32_t largest = 0;
        for (uint32_t f = 1; f < idle; f++)
            largest = percents[f] > percents[largest] ? f : largest;
        if (percents[largest] > 0)
            colors[largest] =
                add_entry(legend, db->functions[largest]->name, palette[place], percents[largest]);
        percents[largest] = 0;
    }
    double rest = 0;
    for (uint32_t f = 0; f < idle; f++)
        rest += percents[f];
    add_entry(legend, "other functions", OTHER_COLOR, rest);
    colors[idle] = add_entry(legend, "nothing recorded", IDLE_COLOR, percents[idle]);
    return colors;
}

void legend_paint(struct legend *legend, const struct run_model *model, const struct query *query,
                  uint32_t depth, uint32_t *grid, size_t pixel_count)
{
    const struct database *db = query->db;
    g_autofree uint32_t *functions = choose_functions(model, query, depth);
    g_autofree double *percents = g_new0(double, db->function_count + 1);
    for (size_t i = 0; i < pixel_count; i++) {
        uint32_t context = database_context(db, grid[i]);
        grid[i] = functions[context == NO_CONTEXT ? ROOT_CONTEXT : context];
        percents[grid[i]] += 100.0 / pixel_count;
    }
    legend->count = 0;
    g_autofree uint32_t *colors = choose_colors(legend, db, percents);
    for (size_t i = 0; i < pixel_count; i++)
        grid[i] = colors[grid[i]];
}
