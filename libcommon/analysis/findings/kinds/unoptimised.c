// Hot code of the user's was built for debugging: without optimisation, or with checks.
#include "libcommon/analysis/findings/common/own_code.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/names.h"

static const struct cause {
    uint32_t flag;
    const char *name, *text, *remedy;
} causes[] = {
    {LOOP_IS_UNOPTIMISED, "-O0", "without optimisation (-O0)",
     "Build with -O2 or -O3, and keep -g."},
    {LOOP_IS_SANITIZED, "sanitizer", "with a sanitizer", "Build without -fsanitize."},
    {LOOP_CHECKS_BOUNDS, "bounds checks", "with bounds checks",
     "Build without -fcheck=bounds or -D_GLIBCXX_ASSERTIONS."},
};

// Where the user's code with this flag is that a context's cost is due to; by context, else 0.
// The templates that such code calls share its fate, and a sanitizer's runtime is its doing.
static uint32_t *find_origins(const struct summary *summary, uint32_t flag)
{
    static const char *const runtimes[] = {"libasan", "libtsan", "libubsan", "libclang_rt", NULL};
    const struct costs *costs = summary->costs;
    const struct loop_costs *loops = summary->loops;
    uint32_t *origins = g_new0(uint32_t, costs->context_count);
    for (uint32_t c = 1; c < costs->context_count; c++) {
        const struct db_context *context = &costs->contexts[c];
        const struct db_module *module = context->function->module;
        uint32_t record = loops->record[c], above = origins[context->parent];
        bool has_flag = record != NO_RECORD && (loops->file->loops[record].facts.flags & flag);
        if (has_flag && own_code_holds(summary, c))
            origins[c] = c;
        else if (!above || !module)
            origins[c] = 0;
        else if (module != costs->contexts[above].function->module)
            origins[c] = name_has_any_prefix(module->name, runtimes) ? above : 0;
        else if (context->kind == CONTEXT_LOOP || context->kind == CONTEXT_CALL)
            origins[c] =
                has_flag || (context->kind == CONTEXT_CALL && costs->hidden[c]) ? above : 0;
        else
            origins[c] = above;
    }
    return origins;
}

static bool any_has(const struct loop_file *file, uint32_t flag)
{
    for (uint32_t i = 0; i < file->loop_count; i++)
        if (file->loops[i].facts.flags & flag)
            return true;
    return false;
}

static void detect_cause(const struct summary *summary, const struct cause *cause,
                         struct findings *findings)
{
    const struct costs *costs = summary->costs;
    g_autofree uint32_t *origins = find_origins(summary, cause->flag);
    g_autofree double *by_origin = g_new0(double, costs->context_count);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    double sum = 0;
    uint32_t costliest = ROOT_CONTEXT;
    for (uint32_t c = 1; c < costs->context_count; c++) {
        if (!origins[c] || summary->loops->own[c] == 0)
            continue;
        sum += summary->loops->own[c];
        by_origin[origins[c]] += summary->loops->own[c];
        costliest = by_origin[origins[c]] > by_origin[costliest] ? origins[c] : costliest;
        g_hash_table_add(files, (void *)costs->contexts[origins[c]].function->file);
    }
    double seconds = own_code_seconds(summary, sum);
    if (seconds == 0)
        return;
    json_t *evidence =
        json_pack("{s:s, s:o, s:i}", "cause", cause->name, "percent",
                  json_form_number(costs_percent(costs, sum)), "files", g_hash_table_size(files));
    findings_add(findings, (struct finding){.evidence = evidence,
                                            .saving_seconds = seconds / 2,
                                            .context = costliest});
}

static bool detect(const struct summary *summary, struct findings *findings,
                   G_GNUC_UNUSED struct error *err)
{
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (any_has(summary->loops->file, causes[i].flag))
            detect_cause(summary, &causes[i], findings);
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    const json_t *place = json_object_get(finding, "place");
    const struct cause *cause = causes;
    while (!g_str_equal(cause->name, text_in(evidence, "cause")))
        cause++;
    g_autofree char *name = *text_in(place, "file") ? g_path_get_basename(text_in(place, "file"))
                                                    : name_brief(text_in(place, "function"));
    double others = number_in(evidence, "files") - 1;
    g_string_printf(wording->text, "%.0f%% of the time is in code built %s, in %s",
                    number_in(evidence, "percent"), cause->text, name);
    if (others > 0)
        g_string_append_printf(wording->text, " and %.0f more file%s", others,
                               others > 1 ? "s" : "");
    g_string_append_c(wording->text, '.');
    wording->remedy = cause->remedy;
}

const struct finding_kind unoptimised_finding = {
    .name = "unoptimised",
    .view = "loops",
    .detect = detect,
    .word = word,
};
