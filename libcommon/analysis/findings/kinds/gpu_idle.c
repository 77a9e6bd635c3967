// A GPU has nothing to do while the threads that feed it are busy with something else.
#include "libcommon/analysis/findings/common/lateness.h"
#include "libcommon/analysis/findings/common/place.h"
#include "libcommon/analysis/findings/common/saving.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/blame.h"

enum { MOST_SAMPLES = 2 << 20, FEWEST_OPERATIONS = 10 }; // for each device; fewer only try it out
static const double NOTABLE_SHARE = 0.2;                 // of the wall time, in one function

struct sums {
    const bool *selected;
    double *by_context;
};

static void take_charge(const struct blame_charge *charge, void *closure)
{
    const struct sums *sums = closure;
    sums->by_context[charge->context] += sums->selected[charge->profile] ? charge->caused : 0;
}

static bool detect(const struct summary *summary, struct findings *findings,
                   G_GNUC_UNUSED struct error *err)
{
    const json_t *devices = json_object_get(summary->json, "devices"), *device;
    g_autoptr(GHashTable) distinct = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    double operations = 0;
    size_t i;
    json_array_foreach(devices, i, device)
    {
        operations += number_in(device, "operations");
        g_hash_table_add(distinct,
                         g_strjoin(" ", text_in(device, "host"), text_in(device, "name"), NULL));
    }
    double count = g_hash_table_size(distinct);
    if (count == 0 || operations < FEWEST_OPERATIONS * count || !summary->seconds_per_unit)
        return true;

    g_autofree double *by_context = g_new0(double, summary->db->context_count);
    struct blame_request request = {
        .most_samples = MOST_SAMPLES, .only_seen_waits = true, .of_devices = true};
    blame_compute(summary->db, request, take_charge,
                  &(struct sums){summary->query->selected, by_context});
    double share;
    uint32_t frame = lateness_find_cause(summary, by_context, &share);
    double idle = by_context[ROOT_CONTEXT] / count, saving = idle * share;
    if (frame == ROOT_CONTEXT || !(saving >= NOTABLE_SHARE * summary->extent.wall_seconds) ||
        !saving_is_notable(summary, saving, 0))
        return true;
    json_t *evidence = json_pack("{s:i, s:f, s:f, s:f}", "devices", (int)count, "idle_seconds",
                                 idle, "idle_percent", 100 * idle / summary->extent.wall_seconds,
                                 "in_function_percent", 100 * share);
    findings_add(findings, (struct finding){
                               .evidence = evidence, .saving_seconds = saving, .context = frame});
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    g_autofree char *place = place_text(json_object_get(finding, "place"));
    g_string_printf(
        wording->text, "%s waits %s for the host (%.0f%% of the run), %.0f%% of it for %s.",
        number_in(evidence, "devices") > 1 ? "on average each device" : "the device",
        seconds_text(number_in(evidence, "idle_seconds")).text, number_in(evidence, "idle_percent"),
        number_in(evidence, "in_function_percent"), place);
}

const struct finding_kind gpu_idle_finding = {
    .name = "gpu idle",
    .view = "top-down",
    .remedy = "Give the device its next work before doing that, or move that to the device.",
    .detect = detect,
    .word = word,
};
