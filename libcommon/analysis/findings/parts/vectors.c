// How the run's work divides into vector arithmetic, scalar arithmetic and the rest.
#include "libcommon/analysis/findings/parts/part.h"

#include "libcommon/analysis/views/activity.h"

static const double MIN_SHOWN_PERCENT = 10;

static bool write_vectors(struct summary *summary, G_GNUC_UNUSED struct error *err)
{
    const struct loop_costs *loops = summary->loops;
    if (loops->fault)
        summary_note(summary, "loop facts", "Copy it again, or run hpcmerge again.", "%s.",
                     loops->fault);
    if (summary->seconds_per_unit == 0 || loops->file->loop_count == 0)
        return true;
    g_autofree uint8_t *activities = activity_classify(summary->db);
    double work = 0;
    struct work_split sum = {0};
    for (uint32_t c = 1; c < summary->costs->context_count; c++) {
        if (activities[c] != ACTIVITY_WORK)
            continue;
        struct work_split split = loop_costs_split(loops, c);
        work += loops->own[c];
        sum.vector += split.vector;
        sum.scalar += split.scalar;
    }
    if (work > 0)
        json_object_set_new(
            summary->json, "work",
            json_pack(
                "{s:o, s:o, s:o}", "vector_percent", json_form_number(100 * sum.vector / work),
                "scalar_percent", json_form_number(100 * sum.scalar / work), "other_percent",
                json_form_number(100 * cost_difference(work, sum.vector + sum.scalar) / work)));
    return true;
}

// A program that hardly computes with floats or vectors is spared the line.
static void word(const json_t *document, GString *line)
{
    const json_t *work = json_object_get(document, "work");
    if (number_in(work, "other_percent") <= 100 - MIN_SHOWN_PERCENT)
        g_string_printf(line, "vector %.0f%%, scalar %.0f%%, other %.0f%%",
                        number_in(work, "vector_percent"), number_in(work, "scalar_percent"),
                        number_in(work, "other_percent"));
}

const struct part vectors_part = {
    .write = write_vectors, .member = "work", .title = "Work", .word = word};
