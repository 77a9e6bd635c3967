// A table of records, streamed as csv or as the "rows" of a json object.
#pragma once

#include "hpcmerge/report/common/report.h"

#include <jansson.h>

enum records_syntax { RECORDS_CSV, RECORDS_JSON };

struct records {
    const struct report *report;
    enum records_syntax syntax;
    FILE *out;
    GPtrArray *labels;              // what goes before each field's value
    GHashTable *encoded;            // by text
    struct printed_number *numbers; // by hash, the latest
    GString *line;
    unsigned next_field;
    uint64_t count;
};

void records_open(struct records *records, const struct report *report, enum records_syntax syntax,
                  FILE *out);
void records_clear(struct records *records);

// Names the fields. A list ends with NULL.
void records_add_fields(struct records *records, const char *const *names);
// Prints the header. Takes `more`, which may be NULL: members for the json object.
void records_begin(struct records *records, json_t *more);
void records_end(struct records *records);

// Each sets the next field, and the last field ends its record. NULL and NAN are missing values.
void records_text(struct records *records, const char *text);
void records_number(struct records *records, double number);
void records_flag(struct records *records, bool flag);
// Two fields: the file's path and the line.
void records_place(struct records *records, const struct db_file *file, uint32_t line);

// Prints a whole json document.
void records_print_json(const json_t *document, FILE *out);
