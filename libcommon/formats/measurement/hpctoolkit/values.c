// The metrics and the values of an .hpcrun file.
#include "libcommon/formats/measurement/common/metric_guess.h"
#include "libcommon/formats/measurement/hpctoolkit/reading.h"

#include <math.h>

enum { MIN_METRIC_BYTES = 60, FLAG_BYTES = 16, VALUE_BYTES = 10, INDEX_BYTES = 12 };
enum { FLAG_TYPE = 2, TYPE_REAL = 2, FLAG_SHOW = 6, SHOW_LATER = 0, SHOW_NEVER = 4 };
enum { MAX_STORED_METRICS = 4096, MAX_TERMS = 8, MAX_FORMULAS_PER_METRIC = 8 };

struct stored_metric_record {
    struct measured_metric metric;
    const char *formula;
    double period;
    bool is_real;
};

static struct stored_metric_record take_metric(struct hpctoolkit_file *file, struct cursor *in)
{
    struct stored_metric_record record = {0};
    record.metric.name = hpctoolkit_take_string(file, in);
    record.metric.description = hpctoolkit_take_string(file, in);
    const uint8_t *flags = cursor_take(in, FLAG_BYTES);
    record.period = (double)cursor_be64(in);
    record.formula = hpctoolkit_take_string(file, in);
    cursor_take(in, cursor_be32(in)); // how to print it
    cursor_be16(in);                  // whether it was sampled by frequency
    record.metric.facts.multiplexed = cursor_be16(in);
    cursor_take(in, sizeof(double) + sizeof(uint64_t));
    if (in->overrun)
        return record;
    metric_guess(record.metric.name, &record.metric.facts);
    record.is_real = flags[FLAG_TYPE] == TYPE_REAL;
    record.metric.hidden = flags[FLAG_SHOW] == SHOW_LATER || flags[FLAG_SHOW] == SHOW_NEVER;
    if (record.period > 1) {
        record.metric.facts.sampling = SAMPLING_BY_PERIOD;
        record.metric.facts.rate = record.period;
    }
    return record;
}

static void contribute(struct stored_metric_use *use, size_t metric, double factor)
{
    use->contributions = g_renew(struct contribution, use->contributions, use->count + 1);
    use->contributions[use->count++] = (struct contribution){(uint32_t)metric, factor};
}

// A formula such as "#0-#1" holds at every context if it holds for each value, so its metric can
// have values of its own. No other kind can, and those are left out.
static bool derive_from_sum(struct hpctoolkit_file *file,
                            const struct stored_metric_record *records, size_t record_count,
                            const char *formula)
{
    struct contribution terms[MAX_TERMS]; // by the number of the stored metric
    size_t count = 0;
    for (char *at = (char *)formula; *at; count++) {
        double sign = *at == '-' ? -1 : 1;
        if (count == MAX_TERMS || (count && *at != '+' && *at != '-'))
            return false;
        at += count > 0;
        if (at[0] != '#' || !g_ascii_isdigit(at[1]))
            return false;
        uint64_t number = g_ascii_strtoull(at + 1, &at, 10);
        if (number >= record_count || *records[number].formula ||
            file->uses[number].count > MAX_FORMULAS_PER_METRIC)
            return false;
        terms[count] = (struct contribution){(uint32_t)number, sign * records[number].period};
    }
    for (size_t i = 0; i < count; i++)
        contribute(&file->uses[terms[i].metric], file->measurement.metric_count, terms[i].factor);
    return true;
}

void hpctoolkit_read_metrics(struct hpctoolkit_file *file, struct cursor *in)
{
    struct measurement *measurement = &file->measurement;
    uint32_t stated = cursor_be32(in);
    size_t count = MIN(MIN(stated, MAX_STORED_METRICS), cursor_left(in) / MIN_METRIC_BYTES);
    g_autofree struct stored_metric_record *records = g_new0(struct stored_metric_record, count);
    file->uses = g_new0(struct stored_metric_use, count);
    measurement->metrics = g_new(struct measured_metric, count);
    for (size_t i = 0; i < count; i++) {
        records[i] = take_metric(file, in);
        if (in->overrun)
            count = i;
    }
    file->use_count = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        file->uses[i].is_real = records[i].is_real;
        if (!*records[i].formula)
            contribute(&file->uses[i], measurement->metric_count, records[i].period);
        else if (!derive_from_sum(file, records, count, records[i].formula))
            continue;
        measurement->metrics[measurement->metric_count++] = records[i].metric;
    }
}

static bool take_value(const struct hpctoolkit_file *file, struct cursor *in, uint32_t node,
                       GArray *values)
{
    uint64_t bits = cursor_be64(in);
    uint16_t number = cursor_be16(in);
    if (number >= file->use_count)
        return false;
    const struct stored_metric_use *use = &file->uses[number];
    double stored = (double)bits;
    if (use->is_real)
        memcpy(&stored, &bits, sizeof stored);
    for (uint32_t i = 0; i < use->count; i++) {
        const struct contribution *to = &use->contributions[i];
        struct measured_value value = {node, to->metric, stored * to->factor};
        if (!isfinite(value.value))
            return false;
        g_array_append_val(values, value);
    }
    return true;
}

void hpctoolkit_read_values(struct hpctoolkit_file *file, struct cursor *in)
{
    uint64_t stated = cursor_be64(in), taken = 0;
    uint32_t run_count = cursor_be32(in);
    bool counted = !in->overrun;
    struct cursor stored = cursor_split(in, MIN(stated, UINT32_MAX) * VALUE_BYTES);
    GArray *values = g_array_sized_new(FALSE, FALSE, sizeof(struct measured_value),
                                       (guint)(stored.size / VALUE_BYTES));
    uint32_t id = cursor_be32(in);
    uint64_t first = cursor_be64(in);
    for (uint32_t run = 0; run < run_count && cursor_left(in) >= INDEX_BYTES; run++) {
        uint32_t node = hpctoolkit_node(file, id);
        id = cursor_be32(in);
        uint64_t end = cursor_be64(in);
        // Runs only go forward, so damage can never count a value twice.
        if (node != NO_KEY && first <= end && end <= stored.size / VALUE_BYTES &&
            first >= stored.offset / VALUE_BYTES) {
            cursor_seek(&stored, first * VALUE_BYTES);
            for (uint64_t i = first; i < end; i++)
                taken += take_value(file, &stored, node, values);
        }
        first = end;
    }
    if (!counted)
        hpctoolkit_note_damage(file, "all of its values are lost");
    else if (taken < stated || file->measurement.damage)
        hpctoolkit_note_damage(file, "%ju of its %ju values are lost", (uintmax_t)(stated - taken),
                               (uintmax_t)stated);
    file->profile.value_count = values->len;
    file->profile.values = (struct measured_value *)(void *)g_array_free(values, FALSE);
}
