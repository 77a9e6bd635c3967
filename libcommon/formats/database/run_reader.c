// Steps over the outer object and its lists, and has Jansson decode one record at a time: the whole
// document would take ten times the memory.
#include "libcommon/base/io/mapped_file.h"
#include "libcommon/formats/database/layout.h"
#include "libcommon/formats/database/run_schema.h"
#include "libcommon/primitives/cursor.h"

#include <errno.h>
#include <jansson.h>

enum { MAX_RECORD_BYTES = 1 << 20, MAX_RECORDS = 1 << 24 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// Takes `mark` if it comes next.
static bool take_mark(struct cursor *in, char mark)
{
    while (cursor_left(in) && g_ascii_isspace(in->bytes[in->offset]))
        in->offset++;
    return cursor_left(in) && in->bytes[in->offset] == (uint8_t)mark && cursor_take(in, 1);
}

static bool expect_mark(struct cursor *in, char mark, struct error *err)
{
    return take_mark(in, mark) || error_set(err, "expected '%c' at byte %zu", mark, in->offset);
}

static json_t *take_value(struct cursor *in, struct error *err)
{
    json_error_t outcome;
    json_t *value =
        json_loadb((const char *)in->bytes + in->offset, MIN(cursor_left(in), MAX_RECORD_BYTES),
                   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &outcome);
    cursor_take(in, outcome.position);
    if (!value && outcome.position >= MAX_RECORD_BYTES)
        error_set(err, "a record is larger than %d MiB", MAX_RECORD_BYTES >> 20);
    else if (!value)
        error_set(err, "%s at byte %zu", outcome.text, in->offset);
    return value;
}

static bool read_word(const struct run_field *field, const json_t *value, unsigned *place)
{
    for (*place = 0; value && field->words[*place]; ++*place)
        if (g_strcmp0(field->words[*place], json_string_value(value)) == 0)
            return true;
    return !value;
}

// `value` is NULL for a field that was left out.
static bool read_field(struct run *run, const struct run_field *field, const json_t *value,
                       void *place)
{
    int64_t integer = value ? json_integer_value(value) : field->absent;
    bool is_integer = !value || json_is_integer(value);
    switch (field->type) {
    case FIELD_TEXT:
        *(const char **)place = g_string_chunk_insert_const(
            run->strings, json_is_string(value) ? json_string_value(value) : "");
        return !value || json_is_string(value);
    case FIELD_WORD:
        return read_word(field, value, place);
    case FIELD_U32:
        return (*(uint32_t *)place = (uint32_t)integer) == integer && is_integer;
    case FIELD_I32:
        return (*(int32_t *)place = (int32_t)integer) == integer && is_integer;
    case FIELD_I64:
        *(int64_t *)place = integer;
        return is_integer;
    case FIELD_REAL:
        *(double *)place = json_number_value(value);
        return !value || json_is_number(value);
    }
    return false;
}

static bool read_record(struct run *run, const struct run_list *list, struct cursor *in,
                        struct error *err)
{
    g_autoptr(json_t) record = take_value(in, err);
    if (!record)
        return false;
    if (!json_is_object(record))
        return error_set(err, "expected an object before byte %zu", in->offset);
    size_t index = *run_list_count(run, list);
    char **items = run_list_items(run, list);
    if ((index & (index - 1)) == 0)
        *items = g_realloc_n(*items, MAX(1, 2 * index), list->item_size);
    char *item = memset(*items + index * list->item_size, 0, list->item_size);
    for (const struct run_field *field = list->fields; field->key; field++)
        if (!read_field(run, field, json_object_get(record, field->key), item + field->offset))
            return error_set(err, "invalid \"%s\" before byte %zu", field->key, in->offset);
    *run_list_count(run, list) = index + 1;
    return true;
}

// Counts the objects up to the end of a list, which is far quicker than reading them.
static size_t count_records(struct cursor in)
{
    size_t count = 0;
    bool is_in_text = false;
    for (size_t at = in.offset, depth = 1; at < in.size && depth; at++) {
        uint8_t byte = in.bytes[at];
        is_in_text ^= byte == '"';
        at += byte == '\\';
        if (!is_in_text) {
            count += byte == '{' && depth == 1;
            depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
        }
    }
    return count;
}

static bool read_list(struct run *run, const struct run_list *list, struct cursor *in,
                      struct error *err)
{
    if (!expect_mark(in, '[', err))
        return false;
    if (take_mark(in, ']'))
        return true;
    size_t room = MAX_RECORDS - *run_list_count(run, list);
    if (cursor_left(in) / strlen("{}") > room && count_records(*in) > room)
        return error_set(err, "it has more than %d %s", MAX_RECORDS, list->key);
    do {
        if (!read_record(run, list, in, err))
            return false;
    } while (take_mark(in, ','));
    return expect_mark(in, ']', err);
}

static bool read_member(struct run *run, struct cursor *in, bool *has_version, struct error *err)
{
    g_autoptr(json_t) key = take_value(in, err);
    if (!key || !expect_mark(in, ':', err))
        return false;
    for (const struct run_list *list = run_lists; list->key; list++)
        if (g_strcmp0(json_string_value(key), list->key) == 0)
            return read_list(run, list, in, err);
    g_autoptr(json_t) value = take_value(in, err);
    if (!value || g_strcmp0(json_string_value(key), RUN_VERSION_KEY) != 0)
        return value != NULL;
    *has_version = true;
    return json_integer_value(value) == RUN_VERSION ||
           error_set(err, "it has version %lld, and this hpclite reads version %d",
                     json_integer_value(value), RUN_VERSION);
}

static bool read_document(struct run *run, struct cursor *in, struct error *err)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (in->size >= strlen(byte_order_mark) &&
        memcmp(in->bytes, byte_order_mark, strlen(byte_order_mark)) == 0)
        cursor_take(in, strlen(byte_order_mark));
    bool has_version = false;
    if (!expect_mark(in, '{', err))
        return false;
    do {
        if (!read_member(run, in, &has_version, err))
            return false;
    } while (take_mark(in, ','));
    return expect_mark(in, '}', err) && (has_version || error_set(err, "it states no version"));
}

static bool check_references(const struct run *run, struct error *err)
{
    for (size_t i = 0; i < run->profile_count; i++)
        if (run->profiles[i].process >= run->process_count)
            return error_set(err, "profile %zu belongs to no process", i + 1);
    uint32_t previous = 1;
    for (size_t i = 0; i < run->creation_count; i++) {
        const struct run_creation *creation = &run->creations[i];
        if (creation->profile < previous || creation->profile > run->profile_count ||
            creation->facts.creator == 0 || creation->facts.creator > run->profile_count)
            return error_set(err, "creation %zu is out of order or names no profile", i + 1);
        previous = creation->profile;
    }
    return true;
}

struct run *run_parse(const char *text, size_t size, struct error *err)
{
    OWNED(run) run = g_new0(struct run, 1);
    run->strings = g_string_chunk_new(1 << 12);
    struct cursor in = cursor_over(text, size);
    bool valid = read_document(run, &in, err) && check_references(run, err);
    return valid ? g_steal_pointer(&run) : NULL;
}

struct run *run_load(const char *database, struct error *err)
{
    g_autofree char *path = g_build_filename(database, DB_RUN_FILE, NULL);
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return g_new0(struct run, 1);
    AUTO(mapped_file_close) struct mapped_file file = {0};
    if (!mapped_file_open(&file, path, err))
        return NULL;
    struct run *run = run_parse((const char *)file.bytes, file.size, err);
    if (!run)
        error_add_context(err, "reading %s", path);
    return run;
}
