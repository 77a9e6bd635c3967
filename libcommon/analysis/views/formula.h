// A derived metric: numbers and metrics joined by + - * / and parentheses, as in
// "CPI = cycles / instructions". A metric is its whole name, or a word that choice_find accepts.
#pragma once

#include "libcommon/messages/error.h"

#include <stddef.h>

enum { MAX_METRICS = 8 }; // in one query, and as many formulas
enum { MAX_FORMULA_STEPS = 128 };

// The metrics on offer, and which of them are in use as columns.
struct formula_metrics {
    const char *const *names;
    size_t name_count;
    size_t used[MAX_METRICS];
    unsigned used_count;
};

// The column of the metric with that index among the names, which is added if it is new.
bool formula_metrics_use(struct formula_metrics *metrics, size_t index, unsigned *column,
                         struct error *err);

struct formula;
struct formula *formula_parse(const char *text, struct formula_metrics *metrics, struct error *err);
void formula_free(struct formula *formula);

// What stood before the '=', or else the whole text.
const char *formula_name(const struct formula *formula);
// `columns` are the values of the metrics in use. NAN after a division by zero.
double formula_evaluate(const struct formula *formula, const double *columns);
