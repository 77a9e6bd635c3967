// A loop of the user's spends much of its time getting memory and giving it back.
#include "libcommon/analysis/findings/common/own_code.h"
#include "libcommon/analysis/findings/common/place.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/activity.h"
#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/statement.h"

static const double LEAST_OF_LOOP = 0.25;

// What a loop spends in the allocator, outside its inner loops.
struct spending {
    double all, freeing;
    double most;           // at one line that allocates
    uint32_t line, callee; // contexts
};

enum allocator { NOT_ALLOCATOR, ALLOCATES, FREES };

static enum allocator classify(const struct db_function *function)
{
    static const char *const getting[] = {"malloc",
                                          "calloc",
                                          "posix_memalign",
                                          "aligned_alloc",
                                          "memalign",
                                          "_gfortran_internal_pack",
                                          NULL};
    static const char *const giving[] = {"free", "cfree", "_gfortran_internal_unpack", NULL};
    const char *name = function->name;
    if (g_strv_contains(getting, name) || g_str_has_prefix(name, "operator new"))
        return ALLOCATES;
    return g_strv_contains(giving, name) || g_str_has_prefix(name, "operator delete")
               ? FREES
               : NOT_ALLOCATOR;
}

// The nearest line of the user's above `context`, and the nearest loop. Only templates may stand
// between the line and the allocator: what a library allocates is its own affair.
static bool find_caller(const struct summary *summary, uint32_t context, uint32_t *line,
                        uint32_t *loop)
{
    const struct db_context *contexts = summary->costs->contexts;
    *line = contexts[context].parent;
    const struct db_module *module = *line ? contexts[*line].function->module : NULL;
    for (; !own_code_holds(summary, *line); *line = contexts[*line].parent)
        if (*line == ROOT_CONTEXT || contexts[*line].function->module != module)
            return false;
    for (*loop = *line; contexts[*loop].kind != CONTEXT_LOOP; *loop = contexts[*loop].parent)
        if (*loop == ROOT_CONTEXT)
            return false;
    return own_code_holds(summary, *loop);
}

static GHashTable *gather_spending(const struct summary *summary)
{
    const struct costs *costs = summary->costs;
    GHashTable *by_loop = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autofree uint8_t *kinds = g_new(uint8_t, costs->function_count);
    for (uint32_t i = 0; i < costs->function_count; i++)
        kinds[i] = classify(summary->db->functions[i]);
    for (uint32_t c = 1, line, loop; c < costs->context_count; c++) {
        const struct db_context *context = &costs->contexts[c];
        double cost = costs->columns[0].inclusive[c];
        if (context->kind != CONTEXT_CALL || !kinds[context->function->index])
            continue;
        if (cost > 0 && find_caller(summary, c, &line, &loop)) {
            struct spending *spending = g_hash_table_lookup(by_loop, GUINT_TO_POINTER(loop));
            if (!spending)
                g_hash_table_insert(by_loop, GUINT_TO_POINTER(loop),
                                    spending = g_new0(struct spending, 1));
            spending->all += cost;
            if (kinds[context->function->index] == FREES)
                spending->freeing += cost;
            else if (cost > spending->most)
                *spending = (struct spending){spending->all, spending->freeing, cost, line, c};
        }
        c = context->end - 1;
    }
    return by_loop;
}

// Fortran allocates without being asked to.
static bool is_temporary(const struct summary *summary, const struct db_context *line)
{
    const char *suffix = line->file ? strrchr(line->file->name, '.') : NULL;
    if (!suffix || g_ascii_tolower(suffix[1]) != 'f')
        return false;
    g_autofree char *text = statement_text(summary->db, line->file, line->line);
    return text && !strcasestr(text, "allocate");
}

static bool detect(const struct summary *summary, struct findings *findings,
                   G_GNUC_UNUSED struct error *err)
{
    const struct costs *costs = summary->costs;
    g_autoptr(GHashTable) by_loop = gather_spending(summary);
    for (uint32_t loop = 1; g_hash_table_size(by_loop) && loop < costs->context_count; loop++) {
        const struct spending *spending = costs->contexts[loop].kind == CONTEXT_LOOP
                                              ? g_hash_table_lookup(by_loop, GUINT_TO_POINTER(loop))
                                              : NULL;
        if (!spending || !spending->line ||
            spending->all < LEAST_OF_LOOP * costs->columns[0].inclusive[loop])
            continue;
        const char *name = costs->contexts[spending->callee].function->name;
        double seconds = own_code_seconds(summary, spending->all);
        // A loop that never frees is building something, and needs its memory.
        if (seconds == 0 || (spending->freeing == 0 && !strstr(name, "pack")))
            continue;
        g_autofree char *callee = name_brief(name);
        json_t *evidence =
            json_pack("{s:o, s:o, s:o, s:b, s:o}", "percent",
                      json_form_number(costs_percent(costs, spending->all)), "percent_of_loop",
                      json_form_number(100 * spending->all / costs->columns[0].inclusive[loop]),
                      "callee", json_form_text(callee), "is_temporary",
                      is_temporary(summary, &costs->contexts[spending->line]), "loop",
                      place_form(summary, loop, NULL));
        findings_add(findings, (struct finding){.evidence = evidence,
                                                .saving_seconds = seconds,
                                                .context = spending->line});
    }
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    g_autofree char *place = place_text(json_object_get(finding, "place"));
    bool is_temporary = flag_in(evidence, "is_temporary");
    g_string_printf(wording->text,
                    "%s %s %s in a loop; with the freeing, that takes %.0f%% of the time.", place,
                    is_temporary ? "makes" : "calls",
                    is_temporary ? "a temporary array" : text_in(evidence, "callee"),
                    number_in(evidence, "percent"));
    if (is_temporary)
        wording->remedy = "Use a work array from outside the loop, or write the statement as a "
                          "loop; gfortran -Warray-temporaries lists them.";
}

const struct finding_kind allocation_finding = {
    .name = "allocation",
    .view = "source",
    .remedy = "Allocate once, before the loop, and use that memory again.",
    .detect = detect,
    .word = word,
};
