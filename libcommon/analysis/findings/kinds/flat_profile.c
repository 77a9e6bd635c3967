// No function stands out, so the summary's lists hold little and the reader must look further up.
#include "libcommon/analysis/findings/kinds/finding.h"

static const double FLAT_PERCENT = 5;

static bool detect(const struct summary *summary, struct findings *findings,
                   G_GNUC_UNUSED struct error *err)
{
    const json_t *top = json_array_get(json_object_get(summary->json, "functions"), 0);
    double percent = number_in(top, "percent");
    if (top && percent < FLAT_PERCENT && !summary->query->focused)
        findings_add(findings,
                     (struct finding){.evidence = json_pack("{s:f}", "top_percent", percent)});
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    g_string_printf(wording->text, "no function takes over %.1f%% by itself.",
                    number_in(json_object_get(finding, "evidence"), "top_percent"));
}

const struct finding_kind flat_profile_finding = {
    .name = "flat profile",
    .view = "top-down",
    .remedy = "Look for the phases that cost most.",
    .detect = detect,
    .word = word,
};
