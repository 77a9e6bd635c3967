// An inner loop jumps through memory while a loop around it steps by one element.
#include "libcommon/analysis/findings/common/own_code.h"
#include "libcommon/analysis/findings/kinds/finding.h"

// The line of the loop so many levels out, or 0.
static uint32_t outer_line(const struct summary *summary, uint32_t context, uint32_t levels)
{
    const struct db_context *contexts = summary->costs->contexts, *loop = &contexts[context];
    while (levels && contexts[context].kind != CONTEXT_CALL && context != ROOT_CONTEXT) {
        context = contexts[context].parent;
        levels -= contexts[context].kind == CONTEXT_LOOP;
    }
    return levels == 0 && contexts[context].frame == loop->frame ? contexts[context].line : 0;
}

static bool detect(const struct summary *summary, struct findings *findings,
                   G_GNUC_UNUSED struct error *err)
{
    for (guint i = 0; i < summary->hot_loops->len; i++) {
        const struct hot_loop *loop = &g_array_index(summary->hot_loops, struct hot_loop, i);
        const struct loop_facts *facts = &loop->profile.main->facts;
        // Where the calls cost most, the jumps do not.
        if (!(facts->flags & LOOP_IS_MISNESTED) || loop->profile.own < 0.75 * loop->cost)
            continue;
        uint32_t line = outer_line(summary, loop->profile.context, facts->swap_levels);
        json_t *evidence = own_code_evidence(summary, loop);
        json_object_set_new(evidence, "outer_line", line ? json_integer(line) : json_null());
        findings_add(findings, (struct finding){.evidence = evidence,
                                                .saving_seconds = loop->seconds / 2,
                                                .context = loop->profile.context});
    }
    return true;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    g_autofree char *loop = own_code_loop_text(finding);
    if (number_in(evidence, "stride_run_time") > 0)
        g_string_printf(wording->text, "%s jumps through memory", loop);
    else
        g_string_printf(wording->text, "%s jumps %.0f bytes at each step", loop,
                        number_in(evidence, "stride_bytes"));
    if (number_in(evidence, "outer_line") > 0)
        g_string_append_printf(wording->text, ", while the loop at line %.0f",
                               number_in(evidence, "outer_line"));
    else
        g_string_append(wording->text, ", while a loop around it");
    g_string_append(wording->text, " steps by one element.");
}

const struct finding_kind stride_finding = {
    .name = "stride",
    .view = "instructions",
    .remedy = "Swap the two loops.",
    .detect = detect,
    .word = word,
};
