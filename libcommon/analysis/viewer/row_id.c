#include "libcommon/analysis/viewer/row_id.h"

static uint32_t costliest_context(const struct costs *costs, const struct row *row)
{
    const double *inclusive = costs->columns[0].inclusive;
    uint32_t most = row->members[0].context;
    for (uint32_t i = 1; i < row->member_count; i++) {
        if (inclusive[row->members[i].context] > inclusive[most])
            most = row->members[i].context;
    }
    return most;
}

uint32_t row_id(const struct view *view, const struct row *row)
{
    if (view_is_tree(view))
        return costliest_context(view_costs(view), row);
    const uint64_t parts[] = {row->kind,
                              row->function ? row->function->index + 1 : 0,
                              row->module ? g_str_hash(row->module->path) : 0,
                              row->file ? row->file->index + 1 : 0,
                              row->line,
                              row->call_file ? row->call_file->index + 1 : 0,
                              row->call_line,
                              row->elf_addr};
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        hash = (hash ^ hash >> 32 ^ parts[i]) * 0x9e3779b97f4a7c15;
    return hash >> 32;
}

struct row *row_id_find(struct view *view, const char *text, struct error *err)
{
    g_auto(GStrv) ids = g_strsplit(text, ".", view_is_tree(view) ? 1 : -1);
    uint32_t most = view_is_tree(view) ? view_costs(view)->context_count - 1 : UINT32_MAX;
    struct row *row = view_root(view);
    for (char **each = ids; *each; each++) {
        guint64 id;
        if (!g_ascii_string_to_unsigned(*each, 10, 0, most, &id, NULL)) {
            error_set(err, "no row has the id %.200s", text);
            return NULL;
        }
        if (view_is_tree(view))
            return view_locate(view, id);
        // A level that is missing may be a library's frame, which is hidden now.
        view_open(view, row);
        for (uint32_t i = 0; i < row->child_count; i++) {
            if (row_id(view, &row->children[i]) == id) {
                row = &row->children[i];
                break;
            }
        }
    }
    return row;
}
