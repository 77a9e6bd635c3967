#include "libcommon/analysis/findings/kinds/finding.h"

#include "libcommon/analysis/findings/common/place.h"

// In the order of detection: a kind that names a cause stands before one that only sees a symptom.
#define KINDS(ROW)                                                                                 \
    ROW(stuck)                                                                                     \
    ROW(placement)                                                                                 \
    ROW(gil)                                                                                       \
    ROW(imbalance)                                                                                 \
    ROW(serial_code)                                                                               \
    ROW(lock_contention)                                                                           \
    ROW(contention)                                                                                \
    ROW(small_messages)                                                                            \
    ROW(transfer)                                                                                  \
    ROW(communication)                                                                             \
    ROW(barriers)                                                                                  \
    ROW(slow_file)                                                                                 \
    ROW(peak_memory)                                                                               \
    ROW(gpu_idle)                                                                                  \
    ROW(gpu_transfer)                                                                              \
    ROW(first_touch)                                                                               \
    ROW(unoptimised)                                                                               \
    ROW(stride)                                                                                    \
    ROW(allocation)                                                                                \
    ROW(scalar_loop)                                                                               \
    ROW(flat_profile)

#define DECLARE(name) extern const struct finding_kind name##_finding;
#define ADDRESS(name) &name##_finding,
KINDS(DECLARE)
static const struct finding_kind *const kinds[] = {KINDS(ADDRESS)};

struct findings {
    const struct summary *summary;
    const struct finding_kind *kind; // that is being detected
    json_t *list;
    size_t leading_count; // of the findings that come first
    bool is_explained[ACTIVITY_COUNT];
};

static json_t *finding_form(const struct summary *summary, const struct finding_kind *kind,
                            const struct finding *finding)
{
    const struct db_metric *metric = finding->metric ?: summary->query->metrics[0];
    json_t *place = place_form(summary, finding->context, finding->profiles);
    json_object_set_new(place, "item", json_form_text(finding->item));
    json_object_set_new(place, "metric", json_form_text(metric->name));
    json_object_set_new(place, "view", json_form_text(kind->view));
    json_object_set_new(place, "by", json_form_text(kind->by));
    json_t *form = json_pack(
        "{s:s, s:n, s:n, s:o, s:o, s:o}", "kind", kind->name, "text", "remedy", "saving_seconds",
        json_form_number(finding->saving_seconds > 0 ? finding->saving_seconds : NAN), "place",
        place, "evidence", finding->evidence ?: json_object());

    g_autoptr(GString) text = g_string_new(NULL);
    struct wording wording = {text, kind->remedy};
    kind->word(form, &wording);
    json_object_set_new(form, "text", json_form_text(text->str));
    json_object_set_new(form, "remedy", json_form_text(wording.remedy));
    return form;
}

void findings_add(struct findings *findings, struct finding finding)
{
    size_t at = findings->leading_count;
    if (findings->kind->comes_first)
        findings->leading_count++;
    else
        while (at < json_array_size(findings->list) &&
               number_in(json_array_get(findings->list, at), "saving_seconds") >=
                   finding.saving_seconds)
            at++;
    json_array_insert_new(findings->list, at,
                          finding_form(findings->summary, findings->kind, &finding));
    findings->is_explained[finding.explains] = true;
}

bool findings_explain(const struct findings *findings, enum activity activity)
{
    return findings->is_explained[activity];
}

bool findings_write(struct summary *summary, struct error *err)
{
    struct findings findings = {summary, .list = json_object_get(summary->json, "findings")};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        findings.kind = kinds[i];
        if (!kinds[i]->detect(summary, &findings, err))
            return false;
    }
    return true;
}
