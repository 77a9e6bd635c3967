// The syntax of derived metrics, and the folding of names.
#include "libcommon/analysis/views/formula.h"
#include "libcommon/analysis/views/names.h"
#include "tests/fuzz/fuzz.h"

#include <glib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char *const names[] = {"cycles",
                                        "instructions",
                                        "CPUTIME (sec)",
                                        "perf::task-clock",
                                        "Bytes Leaked",
                                        "a",
                                        "b",
                                        "c",
                                        "d",
                                        ""};
    static const double columns[MAX_METRICS] = {1, 0, 3, 1e99};
    g_autofree char *text = g_strndup((const char *)bytes, size);
    struct formula_metrics metrics = {.names = names, .name_count = G_N_ELEMENTS(names)};
    struct error err;
    struct formula *formula = text ? formula_parse(text, &metrics, &err) : NULL;
    if (formula)
        formula_evaluate(formula, columns);
    formula_free(formula);

    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", 3);
    const size_t widths[] = {24, 24, 8};
    g_auto(GStrv) folded =
        names_fold_apart((const char *const *)lines, widths, g_strv_length(lines));
    g_free(name_brief(valid));
    for (char **name = folded; *name; name++) {
        if (!g_utf8_validate(*name, -1, NULL))
            abort();
    }
    return 0;
}
