// The allocation sites that were live when the process with the largest heap reached its peak.
#include "libcommon/analysis/findings/common/place.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/places.h"
#include "libcommon/analysis/views/resident.h"
#include "libcommon/formats/database/run.h"
#include "libcommon/formats/database/values.h"

// Allocated and resident: memory that is never touched fills nothing.
static const double NOTABLE_BYTES = 32 << 20;
static const double NOTABLE_SHARE = 0.05;
enum { NAMED_SITES = 3 };

struct peaks {
    const struct summary *summary;
    double *by_process;
};

static void add_to_process(uint32_t profile, double bytes, void *closure)
{
    const struct peaks *peaks = closure;
    if (query_covers(peaks->summary->query, profile))
        peaks->by_process[peaks->summary->db->run->profiles[profile].process] += bytes;
}

static json_t *list_sites(const struct summary *summary, const struct costs *costs)
{
    json_t *list = json_array();
    g_autoptr(GArray) sites = places_by_cost(costs, costs->columns[0].own);
    for (unsigned i = 0; i < MIN(sites->len, NAMED_SITES); i++) {
        struct place_cost site = g_array_index(sites, struct place_cost, i);
        if (i > 0 && site.cost < NOTABLE_SHARE * costs->columns[0].total)
            break;
        json_t *form = place_form(summary, site.context, NULL);
        json_object_set_new(form, "bytes", json_form_number(site.cost));
        json_array_append_new(list, form);
    }
    return list;
}

static bool detect(const struct summary *summary, struct findings *findings, struct error *err)
{
    const struct database *db = summary->db;
    const struct db_metric *metric = metric_with_role(db, METRIC_AT_PEAK);
    if (!metric || !db->run || summary->query->windowed || metric->facts.sampling != SAMPLING_EXACT)
        return true;
    g_autofree double *peaks = g_new0(double, db->run->process_count);
    if (!values_visit_context(db, metric, ROOT_CONTEXT, add_to_process,
                              &(struct peaks){summary, peaks}, err))
        return false;
    size_t largest = 0;
    for (size_t i = 0; i < db->run->process_count; i++)
        largest = peaks[i] > peaks[largest] ? i : largest;
    const struct process_facts *process = &db->run->processes[largest];
    bool was_seen_to_end = process->end == END_EXIT || process->end == END_EXEC;
    if (peaks[largest] < NOTABLE_BYTES ||
        (was_seen_to_end && (double)process->peak_resident_bytes < NOTABLE_BYTES))
        return true;

    g_autofree bool *profiles = g_new(bool, db->profile_count);
    for (uint32_t p = 0; p < db->profile_count; p++)
        profiles[p] = db->run->profiles[p].process == largest && query_covers(summary->query, p);
    AUTO(variant_clear) struct variant variant = {0};
    if (!variant_compute(&variant, summary->query, metric, profiles,
                         summary_libraries(summary->query), err))
        return false;
    json_auto_t *sites = list_sites(summary, variant.costs);
    if (json_array_size(sites) == 0)
        return true;
    g_autofree char *name = db->run->process_count > 1 ? process_name(process) : NULL;
    json_t *evidence = json_pack("{s:o, s:o, s:I, s:O}", "process", json_form_text(name), "bytes",
                                 json_form_number(peaks[largest]), "resident_bytes",
                                 (json_int_t)process->peak_resident_bytes, "sites", sites);
    findings_add(findings, (struct finding){
                               .evidence = evidence,
                               .context = (uint32_t)number_in(json_array_get(sites, 0), "context"),
                               .profiles = profiles,
                               .metric = metric});
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence"), *site;
    g_autoptr(GString) sites = g_string_new(NULL);
    size_t i;
    json_array_foreach(json_object_get(evidence, "sites"), i, site)
    {
        g_autofree char *place = place_text(site);
        list_append(sites, "%s from %s", quantity_brief(UNIT_BYTES, number_in(site, "bytes")).text,
                    place);
    }
    g_string_printf(wording->text, "%s had %s allocated at its peak: %s.",
                    *text_in(evidence, "process") ? text_in(evidence, "process") : "the program",
                    quantity_brief(UNIT_BYTES, number_in(evidence, "bytes")).text, sites->str);
}

const struct finding_kind peak_memory_finding = {
    .name = "peak memory",
    .view = "bottom-up",
    .remedy = "Free those blocks sooner, or make them smaller.",
    .comes_first = true,
    .detect = detect,
    .word = word,
};
