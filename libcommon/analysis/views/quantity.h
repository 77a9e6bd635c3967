// Costs, and lists of facts, as people read them.
#pragma once

#include "libcommon/formats/database/database.h"

#include <glib.h>

struct quantity {
    char text[48];
};

// For a sentence, to three digits and with its unit: "1.21 s", "350 ms", "4.00 MiB", "12.5 M".
struct quantity quantity_brief(enum metric_unit unit, double value);
// How long something lasted: "350 ms", "12 min", "3.5 h".
struct quantity quantity_duration(double seconds);
// For a column, without a unit: counts are whole, and times have the decimals that suit `total`.
struct quantity quantity_in_column(enum metric_unit unit, double value, double total);
// The value of a formula, whose unit is not known: four digits, or all before the point.
struct quantity quantity_derived(double value);

// "seconds", "bytes" or "count"
const char *quantity_unit_name(enum metric_unit unit);

// "0,4-7", as --rank and --thread take it, or NULL without any. Sorts the int32_t. Free with
// g_free.
char *number_ranges(GArray *numbers);
// Such a list, or as much as fits and how many it holds in all. Free with g_free.
char *list_cut(const char *list, size_t width, unsigned count);

// "1 rank", "2 ranks"; appended to a comma-separated list.
void list_append_count(GString *list, double count, const char *one, const char *many);
PRINTF_LIKE(2) void list_append(GString *list, const char *format, ...);
