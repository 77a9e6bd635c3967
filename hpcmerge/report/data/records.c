#include "hpcmerge/report/data/records.h"

#include "hpcmerge/report/common/printable.h"
#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/primitives/hash.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// ASCII, so that no name can drive a terminal that the output is shown on.
#define JSON_STYLE (JSON_ENSURE_ASCII | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12))

enum { NUMBER_BITS = 12 };

struct printed_number {
    double number;
    char text[24];
};

static char *encode_csv(const char *text)
{
    GString *field = g_string_new(NULL);
    printable_append(field, text);
    char first = field->str[strspn(field->str, " ")];
    if (first && strchr("=+-@", first)) // A spreadsheet would take it for a formula.
        g_string_prepend_c(field, '\'');
    if (!strpbrk(field->str, ",\";"))
        return g_string_free(field, false);
    g_auto(GStrv) parts = g_strsplit(field->str, "\"", -1);
    g_autofree char *doubled = g_strjoinv("\"\"", parts);
    g_string_free(field, true);
    return g_strdup_printf("\"%s\"", doubled);
}

static char *encode_json(const char *text)
{
    json_auto_t *string = json_string(text);
    return json_dumps(string, JSON_STYLE);
}

// The same few names fill most rows.
static const char *encode(struct records *records, const char *text)
{
    char *encoded = g_hash_table_lookup(records->encoded, text);
    if (!encoded) {
        g_autofree char *valid = g_utf8_make_valid(text, -1);
        encoded = records->syntax == RECORDS_CSV ? encode_csv(valid) : encode_json(valid);
        g_hash_table_insert(records->encoded, g_strdup(text), encoded);
    }
    return encoded;
}

void records_open(struct records *records, const struct report *report, enum records_syntax syntax,
                  FILE *out)
{
    *records = (struct records){
        .report = report,
        .syntax = syntax,
        .out = out,
        .labels = g_ptr_array_new_with_free_func(g_free),
        .encoded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .numbers = g_new0(struct printed_number, 1 << NUMBER_BITS),
        .line = g_string_new(NULL),
    };
}

void records_clear(struct records *records)
{
    g_ptr_array_unref(records->labels);
    g_hash_table_unref(records->encoded);
    g_free(records->numbers);
    g_string_free(records->line, true);
}

void records_add_fields(struct records *records, const char *const *names)
{
    for (; *names; names++) {
        bool is_first = records->labels->len == 0;
        const char *name = encode(records, *names);
        if (records->syntax == RECORDS_CSV)
            g_string_append_printf(records->line, "%s%s", is_first ? "" : ",", name);
        g_ptr_array_add(records->labels,
                        records->syntax == RECORDS_CSV
                            ? g_strdup(is_first ? "" : ",")
                            : g_strdup_printf("%s%s: ", is_first ? "\n{" : ", ", name));
    }
}

void records_begin(struct records *records, json_t *more)
{
    const struct report *report = records->report;
    json_auto_t *header = json_form_header(report->costs, report->view.name);
    json_object_update(header, more);
    json_decref(more);
    if (records->syntax == RECORDS_CSV) {
        fprintf(records->out, "%s\n", records->line->str);
        g_string_truncate(records->line, 0);
        return;
    }
    g_autofree char *text = json_dumps(header, JSON_STYLE);
    fprintf(records->out, "%.*s, \"rows\": [", (int)strlen(text) - 1, text);
}

void records_end(struct records *records)
{
    if (records->syntax == RECORDS_JSON)
        fputs("\n]}\n", records->out);
}

static void set_field(struct records *records, const char *value)
{
    GString *line = records->line;
    bool is_json = records->syntax == RECORDS_JSON;
    if (records->next_field == 0 && records->count++ && is_json)
        g_string_append_c(line, ',');
    g_string_append(line, records->labels->pdata[records->next_field++]);
    g_string_append(line, value ? value : is_json ? "null" : "");
    if (records->next_field == records->labels->len) {
        g_string_append_c(line, is_json ? '}' : '\n');
        fwrite(line->str, 1, line->len, records->out);
        g_string_truncate(line, 0);
        records->next_field = 0;
    }
}

void records_text(struct records *records, const char *text)
{
    set_field(records, text ? encode(records, text) : NULL);
}

// Printing is most of the time, and sampled costs are few different numbers.
void records_number(struct records *records, double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    struct printed_number *known = &records->numbers[hash_mix(0, bits) >> (64 - NUMBER_BITS)];
    if (isfinite(number) && (known->number != number || !*known->text)) {
        known->number = number;
        if (fabs(number) < 0x1p63 && number == floor(number))
            snprintf(known->text, sizeof known->text, "%" PRId64, (int64_t)number);
        else
            snprintf(known->text, sizeof known->text, "%.12g", number);
    }
    set_field(records, isfinite(number) ? known->text : NULL);
}

void records_flag(struct records *records, bool flag)
{
    set_field(records, flag ? "true" : "false");
}

void records_place(struct records *records, const struct db_file *file, uint32_t line)
{
    records_text(records, file ? file->path : NULL);
    records_number(records, line ? (double)line : NAN);
}

void records_print_json(const json_t *document, FILE *out)
{
    json_dumpf(document, out, JSON_STYLE | JSON_INDENT(2));
    fputc('\n', out);
}
