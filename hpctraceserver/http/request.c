#include "hpctraceserver/http/request.h"

#include "libcommon/base/cli/choice.h"
#include "libcommon/base/cli/options.h"

bool request_check(const struct request *request, struct error *err)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, request->parameters);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        if (value && !g_utf8_validate(value, -1, NULL))
            return error_set(err, "a parameter is not UTF-8");
    }
    return true;
}

const char *request_text(const struct request *request, const char *name)
{
    const char *text = g_hash_table_lookup(request->parameters, name);
    return text && *text ? text : NULL;
}

bool request_number(const struct request *request, const char *name, long min, long max,
                    long *value, struct error *err)
{
    const char *text = request_text(request, name);
    return !text || options_parse_integer(name, text, min, max, value, err);
}

bool request_choice(const struct request *request, const char *name, const char *const *choices,
                    size_t count, size_t *index, struct error *err)
{
    const char *text = request_text(request, name);
    return !text || choice_find(name, text, choices, count, index, err);
}

bool request_says(const struct request *request, const char *name, const char *text)
{
    return g_strcmp0(request_text(request, name), text) == 0;
}

bool request_hides_libraries(const struct request *request)
{
    return request_says(request, "libraries", "hide");
}

struct row *request_row(const struct request *request, struct view *view, struct error *err)
{
    const char *address = request_text(request, "row");
    g_auto(GStrv) positions = g_strsplit(address ? address : "", ".", -1);
    struct row *row = view_root(view);
    for (char **text = positions; *text; text++) {
        if (row->depth == MAX_LISTED_DEPTH) {
            error_set(err, "this view shows %u levels at most", row->depth);
            return NULL;
        }
        guint64 position;
        view_open(view, row);
        if (row->child_count == 0 ||
            !g_ascii_string_to_unsigned(*text, 10, 0, row->child_count - 1, &position, NULL)) {
            error_set(err, "this view has no row %.200s", address);
            return NULL;
        }
        row = &row->children[position];
    }
    return row;
}
