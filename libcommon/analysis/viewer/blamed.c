#include "libcommon/analysis/viewer/blamed.h"

#include "libcommon/analysis/views/blame.h"

enum { MOST_SAMPLES = 1 << 20, MOST_FUNCTIONS = 4 };

struct function_sums {
    const struct run_model *model;
    const bool *selected;
    double *seconds;
};

static void take_charge(const struct blame_charge *charge, void *closure)
{
    const struct function_sums *sums = closure;
    const struct db_context *contexts = sums->model->db->contexts;
    uint32_t frame = contexts[charge->context].frame;
    while (frame != ROOT_CONTEXT && run_model_is_inside_library(sums->model, frame))
        frame = contexts[contexts[frame].parent].frame;
    if (sums->selected[charge->profile])
        sums->seconds[contexts[frame].function->index] += charge->caused;
}

json_t *blamed_describe(const struct run_model *model, const bool *selected, uint64_t from_ns,
                        uint64_t to_ns)
{
    const struct database *db = model->db;
    g_autofree double *seconds = g_new0(double, db->function_count);
    struct blame_totals totals =
        blame_compute(db, (struct blame_request){from_ns, to_ns, .most_samples = MOST_SAMPLES},
                      take_charge, &(struct function_sums){model, selected, seconds});
    json_t *shares = json_array();
    while (json_array_size(shares) < MOST_FUNCTIONS) {
        uint32_t most = 0;
        for (uint32_t f = 1; f < db->function_count; f++)
            most = seconds[f] > seconds[most] ? f : most;
        if (seconds[most] <= 0 || totals.waiting <= 0)
            break;
        json_array_append_new(shares,
                              json_pack("{sosf}", "entry",
                                        run_model_describe_function(model, db->functions[most]),
                                        "share", seconds[most] / totals.waiting));
        seconds[most] = 0;
    }
    return json_pack("{sosf}", "shares", shares, "tooShort",
                     totals.waiting > 0 ? totals.too_short / totals.waiting : 0);
}
