// How the cost of a run of several programs, such as a build or a script, is shared among them.
#include "libcommon/analysis/findings/parts/part.h"

enum { MAX_NAMED = 5 };
static const double MIN_PERCENT = 0.5;

struct program {
    const char *name;
    double cost;
};

static int by_cost(const void *left, const void *right)
{
    const struct program *a = left, *b = right;
    return (a->cost < b->cost) - (a->cost > b->cost);
}

static GArray *sum_programs(const struct summary *summary)
{
    GArray *programs = g_array_new(false, false, sizeof(struct program));
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal); // from 1
    for (uint32_t p = 0; p < summary->db->profile_count; p++) {
        const struct process_facts *process = summary->db->profiles[p].process;
        if (!process || !summary->costs->query->selected[p])
            continue;
        unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, process->program));
        if (!number) {
            number = g_array_append_val(programs, ((struct program){process->program, 0}))->len;
            g_hash_table_insert(numbers, (char *)process->program, GUINT_TO_POINTER(number));
        }
        g_array_index(programs, struct program, number - 1).cost +=
            summary->threads->threads[p].total;
    }
    g_array_sort(programs, by_cost);
    return programs;
}

static bool write_programs(struct summary *summary, G_GNUC_UNUSED struct error *err)
{
    g_autoptr(GArray) programs = sum_programs(summary);
    for (unsigned i = 0; programs->len > 1 && i < MIN(programs->len, SUMMARY_LIST_LENGTH); i++) {
        const struct program *program = &g_array_index(programs, struct program, i);
        if (program->cost > 0)
            summary_append(
                summary, "programs",
                json_pack("{s:s, s:o, s:o}", "name", program->name, "value",
                          json_form_number(program->cost), "percent",
                          json_form_number(json_form_percent(summary->costs, program->cost))));
    }
    return true;
}

static void word(const json_t *document, GString *line)
{
    const json_t *programs = json_object_get(document, "programs"),
                 *top = json_array_get(programs, 0);
    bool is_evident =
        number_in(top, "percent") > 100 - MIN_PERCENT &&
        strstr(text_in(json_object_get(document, "run"), "command"), text_in(top, "name"));
    for (size_t i = 0; i < MAX_NAMED && !is_evident; i++) {
        const json_t *program = json_array_get(programs, i);
        if (number_in(program, "percent") >= MIN_PERCENT)
            g_string_append_printf(line, "%s%s %.0f%%", i ? ", " : "", text_in(program, "name"),
                                   number_in(program, "percent"));
    }
}

const struct part programs_part = {
    .write = write_programs,
    .member = "programs",
    .title = "Programs",
    .word = word,
};
