// A hot floating-point loop that could use vectors, or much wider ones, and whose code shows why it
// does not. A loop with branches or irregular accesses would gain little, and is passed over.
#include "libcommon/analysis/findings/common/own_code.h"
#include "libcommon/analysis/findings/kinds/finding.h"
#include "libcommon/analysis/views/loop_words.h"
#include "libcommon/binary/math_library.h"
#include "libcommon/formats/database/run.h"

enum { NARROW_BITS = 128, WIDE_BITS = 512 };
enum { FEWEST_OPERATIONS = 3 }; // with fewer, a loop waits for memory and not for its arithmetic

enum reason {
    NO_REASON,
    MATH_CALL,
    ROOT_CALL,
    OWN_CALL,
    DEPENDENCE,
    REDUCTION,
    FLAGS,
    ALIASING,
    WIDTH,
    REASON_COUNT
};

static const struct {
    const char *name, *text, *remedy;
} reasons[REASON_COUNT] = {
    [MATH_CALL] =
        {"call", "it calls",
         "Build with -O3 -ffast-math (Clang: also -fveclib=libmvec), which lets it call a "
         "vector version."},
    [ROOT_CALL] = {"call", "to set errno, it may call", "Build with -O3 -fno-math-errno."},
    [OWN_CALL] = {"call", "it calls",
                  "Let the compiler inline that function, in the same file or with -flto, at -O3."},
    [DEPENDENCE] = {"dependence", "each iteration waits for an earlier one's result",
                    "If the outer loop's iterations are independent, run several side by side in "
                    "the inner loop."},
    [REDUCTION] = {"reduction", "its reduction must keep its order",
                   "Allow another order, with `omp simd reduction` on a local variable and "
                   "-fopenmp-simd, or with -O3 -ffast-math."},
    [FLAGS] = {"flags", "its compiler flags leave such loops alone",
               "Build with -O3 -march=native."},
    [ALIASING] = {"aliasing", "its arrays may overlap",
                  "If they never do, say so with `restrict` or `omp simd`, and keep constants in "
                  "local variables."},
    [WIDTH] = {"width", NULL, "Build with -march=native."},
};

// Whether the loop's calls lead straight to scalar arithmetic of the user's.
static bool calls_small_function(const struct summary *summary, uint32_t loop)
{
    const struct costs *costs = summary->costs;
    double small = 0;
    for (uint32_t c = loop + 1; c < costs->contexts[loop].end; c++) {
        uint32_t record = summary->loops->record[c];
        if (costs->contexts[c].kind != CONTEXT_CALL || record == NO_RECORD)
            continue;
        const struct loop_facts *facts = &summary->loops->file->loops[record].facts;
        if (!facts->branches && !facts->calls && own_code_holds(summary, c))
            small += loop_costs_split(summary->loops, c).scalar;
    }
    double in_calls = costs->columns[0].inclusive[loop] - summary->loops->own[loop];
    return small > 0 && small >= 0.9 * in_calls;
}

static enum reason call_reason(const struct summary *summary, const struct hot_loop *loop)
{
    const struct stored_loop *main = loop->profile.main;
    const char *callee = summary->loops->file->texts + main->callee;
    if (math_function_is(callee, "sqrt"))
        return main->facts.branches <= 1 + main->facts.calls ? ROOT_CALL : NO_REASON;
    if (main->facts.branches > 1)
        return NO_REASON;
    if (math_function_has_vector_version(callee))
        return main->facts.flags & LOOP_HAS_STRIDES ? MATH_CALL : NO_REASON;
    return *callee && calls_small_function(summary, loop->profile.context) ? OWN_CALL : NO_REASON;
}

// The least of all processes, or 0 if it is not known.
static int64_t processor_bits(const struct run *run)
{
    int64_t least = run && run->process_count ? INT64_MAX : 0;
    for (size_t i = 0; run && i < run->process_count; i++)
        least = MIN(least, run->processes[i].vector_bits);
    return least;
}

static bool is_regular(const struct loop_facts *facts)
{
    if (facts->gathers ||
        (facts->flags & (LOOP_IS_UNOPTIMISED | LOOP_IS_SANITIZED | LOOP_CHECKS_BOUNDS |
                         LOOP_LOADS_INTEGERS | LOOP_USES_X87)))
        return false;
    // One that only writes is often the first to touch its pages, and spends its time on that.
    return !(facts->flags & LOOP_HAS_STRIDES) ||
           ((facts->flags & LOOP_READS_ARRAYS) && !facts->strides[STRIDE_CONSTANT] &&
            !facts->strides[STRIDE_RUN_TIME] && !facts->strides[STRIDE_INDIRECT]);
}

static enum reason find_reason(const struct summary *summary, const struct hot_loop *loop)
{
    const struct loop_facts *facts = &loop->profile.main->facts;
    bool is_busy = facts->scalar + facts->vector >= FEWEST_OPERATIONS || facts->divisions;
    if (!is_regular(facts))
        return NO_REASON;
    if (loop_vector_share(facts) >= 0.5)
        return facts->vector && is_busy && !facts->calls && facts->branches == 1 &&
                       facts->vector_bits == NARROW_BITS && (facts->flags & LOOP_IS_BASELINE) &&
                       !(facts->flags & LOOP_RECURS) && !facts->divisions && !facts->square_roots &&
                       processor_bits(summary->db->run) >= WIDE_BITS
                   ? WIDTH
                   : NO_REASON;
    // A copy with vectors exists, so this one is its remainder, or runs where that cannot.
    if (loop->profile.has_vector_copy && !(loop_vector_share(facts) > 0))
        return NO_REASON;
    if (facts->flags & LOOP_RECURS)
        return facts->scalar && facts->branches == 1 && !facts->calls &&
                       (facts->flags & LOOP_HAS_ROWS)
                   ? DEPENDENCE
                   : NO_REASON;
    if (facts->calls)
        return call_reason(summary, loop);
    if (facts->branches > 1 || !facts->scalar)
        return NO_REASON;
    if (facts->flags & LOOP_REDUCES)
        return REDUCTION;
    if (!is_busy)
        return NO_REASON;
    if (facts->flags & LOOP_FLAGS_FORBID_VECTORS)
        return FLAGS;
    return (facts->flags & LOOP_MAY_ALIAS) && !(facts->flags & LOOP_IS_FORTRAN) ? ALIASING
                                                                                : NO_REASON;
}

static bool detect(const struct summary *summary, struct findings *findings,
                   G_GNUC_UNUSED struct error *err)
{
    for (guint i = 0; i < summary->hot_loops->len; i++) {
        const struct hot_loop *loop = &g_array_index(summary->hot_loops, struct hot_loop, i);
        enum reason reason = find_reason(summary, loop);
        if (reason == NO_REASON)
            continue;
        g_autofree char *callee =
            loop_callee_name(summary->loops->file->texts + loop->profile.main->callee);
        json_t *evidence = own_code_evidence(summary, loop);
        json_object_set_new(evidence, "reason", json_string(reasons[reason].name));
        json_object_set_new(evidence, "callee", json_form_text(*callee ? callee : NULL));
        json_object_set_new(evidence, "processor_bits",
                            json_integer(processor_bits(summary->db->run)));
        json_object_set_new(evidence, "calls_own_code", json_boolean(reason == OWN_CALL));
        findings_add(findings, (struct finding){.evidence = evidence,
                                                .saving_seconds = loop->seconds / 3,
                                                .context = loop->profile.context});
    }
    return true;
}

static enum reason reason_in(const json_t *evidence)
{
    enum reason reason = MATH_CALL;
    while (!g_str_equal(reasons[reason].name, text_in(evidence, "reason")))
        reason++;
    if (reason == MATH_CALL && flag_in(evidence, "calls_own_code"))
        return OWN_CALL;
    return g_str_has_prefix(text_in(evidence, "callee"), "sqrt") ? ROOT_CALL : reason;
}

static void word(const json_t *finding, struct wording *wording)
{
    const json_t *evidence = json_object_get(finding, "evidence");
    g_autofree char *loop = own_code_loop_text(finding);
    enum reason reason = reason_in(evidence);
    const char *callee = text_in(evidence, "callee");
    wording->remedy = reasons[reason].remedy;
    if (reason == WIDTH)
        g_string_printf(wording->text, "%s uses %d-bit vectors on a CPU that has %.0f.", loop,
                        NARROW_BITS, number_in(evidence, "processor_bits"));
    else
        g_string_printf(wording->text, "%s is %s: %s%s%s.", loop,
                        flag_in(evidence, "vectorised") ? "mostly scalar" : "not vectorised",
                        reasons[reason].text, *callee ? " " : "", callee);
}

const struct finding_kind scalar_loop_finding = {
    .name = "scalar loop",
    .view = "instructions",
    .detect = detect,
    .word = word,
};
