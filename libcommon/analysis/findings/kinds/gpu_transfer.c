// Copies take more of the devices' time than kernels do, and much of the run.
#include "libcommon/analysis/findings/common/gpu_work.h"
#include "libcommon/analysis/findings/common/place.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/recording/layout/gpu_metrics.h"

static const double NOTABLE_SHARE = 0.15; // of the wall time
static const double LEAST_SECONDS = 0.1, SMALL_COPY_BYTES = 64 * 1024;

static bool detect(const struct summary *summary, struct findings *findings,
                   G_GNUC_UNUSED struct error *err)
{
    const json_t *costliest = json_array_get(json_object_get(summary->json, "copies"), 0), *device;
    if (!costliest)
        return true;
    double copies = gpu_total(summary, GPU_COPY_TIME_METRIC),
           kernels = gpu_total(summary, GPU_KERNEL_TIME_METRIC), busy = 0;
    const json_t *devices = json_object_get(summary->json, "devices");
    size_t i;
    json_array_foreach(devices, i, device) busy += number_in(device, "busy_seconds");
    // Copies that overlap each other or the kernels hold nothing up.
    double exposed = MIN(copies, busy ? busy - kernels : copies - kernels) /
                     (double)MAX(json_array_size(devices), 1);
    if (kernels == 0 || copies <= kernels || exposed < LEAST_SECONDS ||
        !(exposed >= NOTABLE_SHARE * summary->extent.wall_seconds))
        return true;

    json_t *evidence = json_pack(
        "{s:f, s:f, s:O, s:O, s:O, s:O}", "copy_seconds", copies, "kernel_seconds", kernels,
        "site_seconds", json_object_get(costliest, "value"), "site_bytes",
        json_object_get(costliest, "bytes"), "site_copies", json_object_get(costliest, "count"),
        "direction", json_object_get(costliest, "direction"));
    findings_add(findings, (struct finding){
                               .evidence = evidence,
                               .saving_seconds = exposed * number_in(costliest, "value") / copies,
                               .context = (uint32_t)number_in(costliest, "context"),
                               .metric = metric_named(summary->db, GPU_COPY_TIME_METRIC)});
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    g_autofree char *place = place_text(json_object_get(finding, "place"));
    double bytes = number_in(evidence, "site_bytes"), count = number_in(evidence, "site_copies"),
           seconds = number_in(evidence, "site_seconds");
    const char *direction = text_in(evidence, "direction");
    g_string_printf(
        wording->text,
        "copies take %s and kernels only %s; %s copies %s%s%s in %.0f %s, in %s (%s/s).",
        seconds_text(number_in(evidence, "copy_seconds")).text,
        seconds_text(number_in(evidence, "kernel_seconds")).text, place,
        quantity_brief(UNIT_BYTES, bytes).text, *direction ? " " : "", direction, count,
        count == 1 ? "piece" : "pieces", seconds_text(seconds).text,
        quantity_brief(UNIT_BYTES, bytes / seconds).text);
    if (bytes < SMALL_COPY_BYTES * count)
        wording->remedy = "Gather these small copies into fewer, larger ones.";
}

const struct finding_kind gpu_transfer_finding = {
    .name = "gpu transfer",
    .view = "bottom-up",
    .remedy = "Keep the data on the device between kernels, or copy from pinned memory while "
              "kernels run.",
    .detect = detect,
    .word = word,
};
