// Writes one record a line, so that only one is ever held as JSON.
#include "libcommon/base/io/output.h"
#include "libcommon/formats/database/layout.h"
#include "libcommon/formats/database/run_schema.h"

#include <jansson.h>

static json_t *text_or_nothing(const char *text)
{
    if (!*text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string_nocheck(valid);
}

static json_t *integer_or_nothing(const struct run_field *field, int64_t value)
{
    return value == field->absent ? NULL : json_integer(value);
}

static json_t *field_value(const struct run_field *field, const void *place)
{
    switch (field->type) {
    case FIELD_TEXT:
        return text_or_nothing(*(const char *const *)place);
    case FIELD_WORD:
        return json_string(field->words[*(const unsigned *)place]);
    case FIELD_U32:
        return integer_or_nothing(field, *(const uint32_t *)place);
    case FIELD_I32:
        return integer_or_nothing(field, *(const int32_t *)place);
    case FIELD_I64:
        return integer_or_nothing(field, *(const int64_t *)place);
    case FIELD_REAL:
        return *(const double *)place == 0 ? NULL : json_real(*(const double *)place);
    }
    return NULL;
}

static void write_record(const struct run_field *fields, const char *item, FILE *stream)
{
    json_t *record = json_object();
    for (const struct run_field *field = fields; field->key; field++) {
        json_t *value = field_value(field, item + field->offset);
        if (value)
            json_object_set_new_nocheck(record, field->key, value);
    }
    json_dumpf(record, stream, JSON_COMPACT);
    json_decref(record);
}

bool run_write(const struct run *run, const char *database, struct error *err)
{
    g_autofree char *path = g_build_filename(database, DB_RUN_FILE, NULL);
    AUTO(output_close) struct output out = {0};
    if (!output_open(&out, path, err))
        return false;
    fprintf(out.stream, "{\"%s\":%d", RUN_VERSION_KEY, RUN_VERSION);
    for (const struct run_list *list = run_lists; list->key; list++) {
        fprintf(out.stream, ",\n\"%s\":[", list->key);
        for (size_t i = 0; i < *run_list_count(run, list); i++) {
            fputs(i ? ",\n" : "\n", out.stream);
            write_record(list->fields, *run_list_items(run, list) + i * list->item_size,
                         out.stream);
        }
        fputc(']', out.stream);
    }
    fputs("}\n", out.stream);
    return output_commit(&out, err);
}
