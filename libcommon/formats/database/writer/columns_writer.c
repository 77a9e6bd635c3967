#include "libcommon/formats/database/writer/columns_writer.h"

#include "libcommon/base/io/cleanup.h"
#include "libcommon/base/io/output.h"
#include "libcommon/formats/database/escape.h"

#include <glib.h>
#include <sys/stat.h>

// In a formula, @ and a digit stand for that statistic of the metric. The deviation has no column:
// hpcviewer squares the sum of squares again, and would show a wrong number.
static const struct variant {
    const char *name, *render, *formula;
    enum statistic needs;
} variants[] = {
    {"Sum", "number, percent", "@0", STAT_SUM},
    {"Mean", "number", "{/: [@0, @1]}", STAT_THREADS},
    {"Min", "number", "@3", STAT_MIN},
    {"Max", "number", "@4", STAT_MAX},
};

// For use between double quotes.
static char *yaml_text(const char *text)
{
    g_autofree char *ascii = name_escape(text);
    return g_strescape(ascii, NULL);
}

static void write_inputs(const struct metric_list *metrics, uint32_t metric, FILE *out)
{
    g_autofree char *name = yaml_text(metrics->entries[metric].name);
    for (int statistic = 0; statistic < STAT_COUNT; statistic++) {
        if (!metric_list_has(metrics, statistic) || statistic == STAT_SQUARES)
            continue;
        for (int scope = VALUE_EXECUTION; scope > VALUE_POINT; scope--)
            fprintf(out,
                    "  - &m%u-%d-%s\n    metric: \"%s\"\n    scope: %s\n    formula: \"%s\"\n"
                    "    combine: %s\n",
                    metric, statistic, value_scope_names[scope], name, value_scope_names[scope],
                    statistic_definitions[statistic].formula,
                    statistic_definitions[statistic].combine_name);
    }
}

static void write_formula(const char *key, const char *formula, uint32_t metric,
                          enum value_scope scope, FILE *out)
{
    fprintf(out, "            %s: ", key);
    for (const char *at = formula; *at; at++) {
        if (*at == '@')
            fprintf(out, "*m%u-%c-%s", metric, *++at, value_scope_names[scope]);
        else
            fputc(*at, out);
    }
    fputc('\n', out);
}

static void write_root(const struct metric_list *metrics, uint32_t metric, FILE *out)
{
    const struct metric_entry *entry = &metrics->entries[metric];
    g_autofree char *name = yaml_text(entry->name);
    g_autofree char *description = yaml_text(entry->description);
    fprintf(out, "  - name: \"%s\"\n    description: \"%s\"\n%s    variants:\n", name, description,
            entry->hidden ? "    visible by default: false\n" : "");
    for (const struct variant *v = variants; v < variants + G_N_ELEMENTS(variants); v++) {
        if (!metric_list_has(metrics, v->needs))
            continue;
        fprintf(out, "      %s:\n        render: [%s]\n        formula:\n", v->name, v->render);
        fputs("          inclusive:\n", out);
        write_formula("standard", v->formula, metric, VALUE_EXECUTION, out);
        fputs("          exclusive:\n", out);
        write_formula("custom", v->formula, metric, VALUE_LEX_AWARE, out);
        write_formula("standard", v->formula, metric, VALUE_FUNCTION, out);
    }
}

bool columns_write(const struct metric_list *metrics, const char *database, struct error *err)
{
    g_autofree char *path = g_build_filename(database, DB_COLUMNS_FILE, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    if (mkdir(folder, 0777) != 0)
        return error_from_errno(err, "cannot write %s", folder);
    AUTO(output_close) struct output out = {0};
    if (!output_open(&out, path, err))
        return false;
    fputs("version: 0\ninputs:\n", out.stream);
    for (uint32_t metric = 0; metric < metrics->count; metric++)
        write_inputs(metrics, metric, out.stream);
    fputs("roots:\n", out.stream);
    for (uint32_t metric = 0; metric < metrics->count; metric++)
        write_root(metrics, metric, out.stream);
    return output_commit(&out, err);
}
