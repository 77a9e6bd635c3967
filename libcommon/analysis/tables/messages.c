#include "libcommon/analysis/tables/messages.h"

#include "libcommon/analysis/tables/peers.h"
#include "libcommon/analysis/views/blame.h"
#include "libcommon/analysis/views/messages.h"
#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/quantity.h"

enum { BY_LINE, BY_PEER };
enum { ALWAYS_LISTED = 12 };
static const double MIN_PERCENT = 1;

static void add_columns(struct data_table *table, const struct message_line *total)
{
    const struct data_column columns[] = {
        {NULL, "line", .type = CELL_TEXT},
        {"call", "call", .type = CELL_TEXT},
        {"function", .type = CELL_TEXT},
        {"file", .type = CELL_TEXT},
        {"line", .type = CELL_NUMBER},
        {"calls", "calls", .type = CELL_NUMBER},
        {"messages", .type = CELL_NUMBER},
        {"bytes_sent", "sent (B)", CELL_NUMBER, .unit = UNIT_BYTES},
        {"bytes_received", "received (B)", CELL_NUMBER, .unit = UNIT_BYTES},
        {"smallest_bytes", .type = CELL_NUMBER},
        {"mean_bytes", .type = CELL_NUMBER},
        {"largest_bytes", .type = CELL_NUMBER},
        {NULL, "size", .type = CELL_TEXT},
        {"seconds", isnan(total->seconds) ? NULL : "time (s)", CELL_NUMBER, .unit = UNIT_SECONDS},
        {"late_seconds", isnan(total->late_seconds) ? NULL : "late (s)", CELL_NUMBER,
         .unit = UNIT_SECONDS},
    };
    data_table_add_columns(table, columns, G_N_ELEMENTS(columns));
}

static char *describe_sizes(const struct message_line *line)
{
    struct quantity smallest = quantity_brief(UNIT_BYTES, round(line->smallest)),
                    largest = quantity_brief(UNIT_BYTES, round(line->largest));
    if (line->smallest == line->largest)
        return g_strdup(line->messages ? largest.text : "");
    return g_strdup_printf("%s to %s", smallest.text, largest.text);
}

static void add_line(struct data_table *table, const struct database *db,
                     const struct message_line *line)
{
    const struct db_context *site = &db->contexts[line->site];
    bool has_line = site->file && site->line;
    g_autofree char *place = has_line ? g_strdup_printf("%s:%u", site->file->name, site->line)
                                      : name_brief(site->function->name);
    g_autoptr(GString) calls = g_string_new(NULL);
    for (unsigned i = 0; i < line->names->len; i++)
        list_append(calls, "%s", (const char *)line->names->pdata[i]);
    g_autofree char *sizes = describe_sizes(line);
    double if_counted = line->calls ? 1 : NAN, if_moved = line->messages ? 1 : NAN;
    data_table_text(table, place);
    data_table_link(table, line->site);
    data_table_text(table, calls->str);
    data_table_text(table, site->function->name);
    data_table_text(table, has_line ? site->file->path : NULL);
    data_table_number(table, has_line ? (double)site->line : NAN);
    data_table_number(table, if_counted * line->calls);
    data_table_number(table, if_counted * line->messages);
    data_table_number(table, if_counted * line->sent);
    data_table_number(table, if_counted * line->received);
    data_table_number(table, if_moved * line->smallest);
    data_table_number(table, if_moved * line->bytes / line->messages);
    data_table_number(table, if_moved * line->largest);
    data_table_text(table, sizes);
    data_table_number(table, line->seconds);
    data_table_number(table, line->late_seconds);
}

static bool reaches(double part, double whole, double percent)
{
    return whole > 0 && 100 * part >= percent * whole;
}

static bool is_listed(const struct table_request *request, unsigned position,
                      const struct message_line *line, const struct message_line *total)
{
    double percent = request->min_percent < 0 ? MIN_PERCENT : request->min_percent;
    return request->is_for_programs || (request->min_percent < 0 && position < ALWAYS_LISTED) ||
           reaches(line->seconds, total->seconds, percent) ||
           reaches(line->calls, total->calls, percent) ||
           reaches(line->bytes, total->bytes, percent);
}

static bool fill_lines(struct data_table *table, const struct table_request *request,
                       struct error *err)
{
    g_autoptr(GArray) array = message_lines_of(request->costs->query, err);
    if (!array)
        return false;
    const struct message_line *lines = (const struct message_line *)array->data;
    struct message_line total = {0};
    for (unsigned i = 0; i < array->len; i++) {
        total.calls += lines[i].calls;
        total.bytes += lines[i].bytes;
        total.seconds += lines[i].seconds;
        total.late_seconds += lines[i].late_seconds;
    }
    add_columns(table, &total);
    for (unsigned i = 0; i < array->len; i++)
        if (is_listed(request, i, &lines[i], &total))
            add_line(table, request->costs->db, &lines[i]);
    data_table_note(table, "Calls and bytes are exact, and times are sampled. %s",
                    isnan(total.late_seconds)
                        ? "This run does not tell how much was waiting for a late rank."
                        : "Late is the part spent waiting for a rank that was still working.");
    const char *caveat = blame_caveat(request->costs->db, 0, 0);
    if (caveat)
        data_table_note(table, "Here, do not rely on that part. %s", caveat);
    unsigned unlisted = array->len - data_table_row_count(table);
    if (unlisted)
        data_table_note(table, "%u smaller %s not listed; --min-percent 0 lists all.", unlisted,
                        unlisted == 1 ? "line is" : "lines are");
    return true;
}

bool messages_fill(struct data_table *table, const struct table_request *request, struct error *err)
{
    const struct query *query = request->costs->query;
    if (!messages_were_counted(query->db))
        return error_set(err,
                         "no messages were counted in this run; that needs hpcrun -e MPI or "
                         "--detailed, and Open MPI or one of MPICH's family as a shared library");
    if (query->windowed && request->is_for_programs)
        return error_set(err, "messages are counted over the whole run, so --time does not apply");
    if (query->windowed)
        data_table_note(table, "This is the whole run, since messages are not counted by time.");
    return (request->grouping == BY_PEER ? peers_fill : fill_lines)(table, request, err);
}
