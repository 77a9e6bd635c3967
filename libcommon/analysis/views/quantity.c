#include "libcommon/analysis/views/quantity.h"

#include <math.h>
#include <stdio.h>

static struct quantity with_decimals(double value, int decimals, const char *suffix)
{
    struct quantity quantity;
    if (fabs(value) < 1e20)
        snprintf(quantity.text, sizeof quantity.text, "%.*f%s", decimals, value, suffix);
    else
        snprintf(quantity.text, sizeof quantity.text, "%.3g%s", value, suffix);
    return quantity;
}

static struct quantity three_digits(double value, const char *suffix)
{
    return with_decimals(value, fabs(value) < 9.995 ? 2 : fabs(value) < 99.95 ? 1 : 0, suffix);
}

static struct quantity scaled(double value, double step, const char *const *suffixes)
{
    if (fabs(value) < 10 * step && value == floor(value))
        return with_decimals(value, 0, suffixes[0]);
    for (; fabs(value) >= step && suffixes[1]; suffixes++)
        value /= step;
    return three_digits(value, *suffixes);
}

struct quantity quantity_brief(enum metric_unit unit, double value)
{
    static const char *const bytes[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", NULL};
    static const char *const counts[] = {"", " k", " M", " G", " T", " P", NULL};
    if (unit != UNIT_SECONDS)
        return unit == UNIT_BYTES ? scaled(value, 1024, bytes) : scaled(value, 1000, counts);
    if (value == 0)
        return with_decimals(0, 0, " s");
    if (fabs(value) >= 0.095)
        return three_digits(value, " s");
    if (fabs(value) >= 0.00095)
        return with_decimals(value * 1e3, fabs(value) < 0.00995, " ms");
    return with_decimals(value * 1e6, 0, " us");
}

struct quantity quantity_duration(double seconds)
{
    if (seconds < 300)
        return quantity_brief(UNIT_SECONDS, seconds);
    return seconds < 7200 ? with_decimals(seconds / 60, 0, " min")
                          : with_decimals(seconds / 3600, 1, " h");
}

struct quantity quantity_in_column(enum metric_unit unit, double value, double total)
{
    if (unit != UNIT_SECONDS)
        return with_decimals(value, 0, "");
    return with_decimals(value, total >= 1000 ? 1 : total >= 100 ? 2 : total >= 0.05 ? 3 : 6, "");
}

struct quantity quantity_derived(double value)
{
    struct quantity quantity = with_decimals(value, 0, "");
    if (fabs(value) < 1000)
        snprintf(quantity.text, sizeof quantity.text, "%.4g", value);
    return quantity;
}

const char *quantity_unit_name(enum metric_unit unit)
{
    return unit == UNIT_SECONDS ? "seconds" : unit == UNIT_BYTES ? "bytes" : "count";
}

void list_append(GString *list, const char *format, ...)
{
    if (list->len)
        g_string_append(list, ", ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(list, format, arguments);
    va_end(arguments);
}

void list_append_count(GString *list, double count, const char *one, const char *many)
{
    list_append(list, "%.0f %s", count, count == 1 ? one : many);
}

static int ascending(const void *left, const void *right)
{
    int32_t a = *(const int32_t *)left, b = *(const int32_t *)right;
    return (a > b) - (a < b);
}

char *number_ranges(GArray *numbers)
{
    g_array_sort(numbers, ascending);
    const int32_t *sorted = (const int32_t *)numbers->data;
    GString *list = g_string_new(NULL);
    for (unsigned first = 0, end; first < numbers->len; first = end) {
        for (end = first + 1; end < numbers->len && sorted[end] - sorted[end - 1] <= 1;)
            end++;
        g_string_append_printf(list, "%s%d", first ? "," : "", sorted[first]);
        if (sorted[end - 1] > sorted[first])
            g_string_append_printf(list, "-%d", sorted[end - 1]);
    }
    return g_string_free(list, list->len == 0);
}

char *list_cut(const char *list, size_t width, unsigned count)
{
    const char *comma = strlen(list) > width ? g_strrstr_len(list, (gssize)width, ",") : NULL;
    return comma ? g_strdup_printf("%.*s,... (%u)", (int)(comma - list), list, count)
                 : g_strdup(list);
}
