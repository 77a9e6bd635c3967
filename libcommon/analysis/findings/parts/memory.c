// The peak of resident memory, with a warning if a process grew until it was killed.
#include "libcommon/analysis/findings/parts/part.h"

#include "libcommon/analysis/views/resident.h"

// Growth is steady if each quarter of a life after the first adds this share of the peak.
static const double QUARTERS_GROWTH = 0.05;
static const double NOTABLE_BYTES = 32 << 20;
enum { QUARTERS = 4, FEWEST_POINTS = 8, TRIED_PROCESSES = 16 };

static bool grew_steadily(const GArray *series)
{
    if (series->len < FEWEST_POINTS)
        return false;
    const struct resident_point *points = (const void *)series->data,
                                *last = points + series->len - 1, *point = points;
    double before = 0;
    for (int quarter = 1; quarter <= QUARTERS; quarter++) {
        while (point < last && point[1].time_ns <= last->time_ns * quarter / QUARTERS)
            point++;
        if (quarter > 1 && point->bytes - before < QUARTERS_GROWTH * last->bytes)
            return false;
        before = point->bytes;
    }
    return last->bytes >= NOTABLE_BYTES;
}

static bool warn_of_growth(struct summary *summary, const GPtrArray *processes, struct error *err)
{
    OWNED(keyed_values) keyed = NULL;
    for (unsigned i = 0, tried = 0; i < processes->len && tried < TRIED_PROCESSES; i++) {
        const struct process_facts *process = processes->pdata[i];
        if (process->end != END_UNRECORDED && process->end != END_SIGNAL)
            continue;
        tried++;
        if (!keyed && !(keyed = keyed_values_open(summary->db, err)))
            return false;
        g_autoptr(GArray) series = resident_series(summary->db, keyed, process);
        if (!grew_steadily(series))
            continue;
        const struct resident_point *points = (const void *)series->data,
                                    *last = points + series->len - 1;
        g_autofree char *name = process_name(process);
        summary_warn(summary, "memory",
                     metric_with_role(summary->db, METRIC_AT_PEAK)
                         ? NULL
                         : "Measure with hpcrun -e MEMLEAK to see what filled it.",
                     "The memory of %s grew steadily until it was killed, from %s to %s in %s.",
                     name, quantity_brief(UNIT_BYTES, points->bytes).text,
                     quantity_brief(UNIT_BYTES, last->bytes).text,
                     seconds_text((last->time_ns - points->time_ns) / 1e9).text);
        break;
    }
    return true;
}

static bool write_memory(struct summary *summary, struct error *err)
{
    g_autoptr(GPtrArray) processes = resident_processes(summary->db, summary->query->selected);
    const struct process_facts *largest = processes->len ? processes->pdata[0] : NULL;
    json_t *run = json_object_get(summary->json, "run");
    json_object_set_new(run, "peak_resident_bytes",
                        largest ? json_integer(largest->peak_resident_bytes) : json_null());
    json_object_set_new(run, "peak_resident_rank",
                        largest && largest->rank != NO_RANK ? json_integer(largest->rank)
                                                            : json_null());
    json_object_set_new(run, "peak_resident_program",
                        json_form_text(largest ? largest->program : NULL));
    return !largest || warn_of_growth(summary, processes, err);
}

static void word(const json_t *document, GString *line)
{
    const json_t *run = json_object_get(document, "run");
    if (number_in(run, "peak_resident_bytes") <= 0)
        return;
    g_string_printf(line, "%s resident at the peak",
                    quantity_brief(UNIT_BYTES, number_in(run, "peak_resident_bytes")).text);
    if (json_is_integer(json_object_get(run, "peak_resident_rank")))
        g_string_append_printf(line, ", in rank %.0f", number_in(run, "peak_resident_rank"));
    else if (number_in(run, "processes") > 1)
        g_string_append_printf(line, ", in %s", text_in(run, "peak_resident_program"));
}

const struct part memory_part = {
    .write = write_memory,
    .member = "run",
    .title = "Memory",
    .word = word,
};
