// How the time of a Python program divides between Python and native code.
#include "libcommon/analysis/findings/parts/part.h"

#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/python.h"

enum share { IN_PYTHON, IN_NATIVE_CODE, IN_SYSTEM, FOR_GIL, SHARE_COUNT };

// What the interpreter itself asks of the system, such as to sleep or to read, is neither.
static enum share share_of(enum python_code code, enum origin origin, enum share callers)
{
    if (python_is_bytecode(code) || code == PYTHON_INTERPRETER)
        return IN_PYTHON;
    bool is_system = origin == ORIGIN_SYSTEM && code != PYTHON_EXTENSION;
    return is_system && callers != IN_NATIVE_CODE ? IN_SYSTEM : IN_NATIVE_CODE;
}

static bool write_python(struct summary *summary, G_GNUC_UNUSED struct error *err)
{
    g_autofree uint8_t *codes = python_classify(summary->db);
    if (!codes || !summary->seconds_per_unit)
        return true;
    const struct costs *costs = summary->costs;
    const uint8_t *origins = origin_classify(summary->db);
    g_autofree uint8_t *by_context = g_new0(uint8_t, costs->context_count);
    double shares[SHARE_COUNT] = {0};
    for (uint32_t c = 1; c < costs->context_count; c++) {
        uint32_t parent = costs->contexts[c].parent, function = costs->contexts[c].function->index;
        by_context[c] = summary->threads->activities[c] == ACTIVITY_GIL
                            ? FOR_GIL
                            : share_of(codes[function], origins[function], by_context[parent]);
        shares[by_context[c]] += costs->columns[0].inclusive[c];
        if (parent != ROOT_CONTEXT)
            shares[by_context[parent]] -= costs->columns[0].inclusive[c];
    }
    json_t *percents[SHARE_COUNT];
    for (int i = 0; i < SHARE_COUNT; i++)
        percents[i] = json_form_number(json_form_percent(costs, MAX(shares[i], 0)));
    json_object_set_new(summary->json, "python",
                        json_pack("{s:o, s:o, s:o, s:o}", "python_percent", percents[IN_PYTHON],
                                  "native_percent", percents[IN_NATIVE_CODE], "system_percent",
                                  percents[IN_SYSTEM], "gil_wait_percent", percents[FOR_GIL]));
    return true;
}

static void word(const json_t *document, GString *line)
{
    const json_t *shares = json_object_get(document, "python");
    g_string_printf(line, "%.0f%% in Python code and its interpreter, %.0f%% in native code",
                    number_in(shares, "python_percent"), number_in(shares, "native_percent"));
    if (number_in(shares, "system_percent") >= 1)
        g_string_append_printf(line, ", %.0f%% in the C library",
                               number_in(shares, "system_percent"));
    if (number_in(shares, "gil_wait_percent") >= 1)
        g_string_append_printf(line, ", %.0f%% waiting for the GIL",
                               number_in(shares, "gil_wait_percent"));
}

const struct part python_part = {
    .write = write_python,
    .member = "python",
    .title = "Python",
    .word = word,
};
