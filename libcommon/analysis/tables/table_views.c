#include "libcommon/analysis/tables/table_views.h"

#include "libcommon/analysis/tables/instructions.h"
#include "libcommon/analysis/tables/io.h"
#include "libcommon/analysis/tables/lock_table.h"
#include "libcommon/analysis/tables/messages.h"
#include "libcommon/analysis/tables/peers.h"
#include "libcommon/analysis/tables/ranks.h"
#include "libcommon/analysis/tables/stacks.h"
#include "libcommon/analysis/views/messages.h"

const struct table_view table_views[] = {
    {"ranks", "Ranks", "each thread's work and waiting", ranks_fill, .has_data = ranks_has_data},
    {"io", "Files", "each file's calls, bytes and time", io_fill, .has_data = io_has_data,
     .ignores_metric = true},
    {"messages", "Messages", "MPI's calls, bytes and time", messages_fill, messages_were_counted,
     .groupings = {"line", "peer"}, .heat_map = peers_heat_map, .ignores_metric = true},
    // The viewer has them in its source view.
    {"instructions", .help = "the hot loops' machine code", .fill = instructions_fill},
    {"stacks", "Stacks", "where each thread is now, or was at the end", stacks_fill,
     .has_data = stacks_has_data, .ignores_metric = true},
    {"locks", "Locks", "the waiting for each lock, and its holder", lock_table_fill,
     .has_data = lock_table_has_data, .ignores_metric = true},
};

const size_t table_view_count = G_N_ELEMENTS(table_views);

struct data_table *table_view_compute(const struct table_view *view,
                                      const struct table_request *request, struct error *err)
{
    OWNED(data_table) table = data_table_new();
    return view->fill(table, request, err) ? g_steal_pointer(&table) : NULL;
}

bool table_request_check_whole_run(const struct table_request *request, enum metric_role role,
                                   const char *things, const char *event, struct error *err)
{
    if (!metric_with_role(request->costs->db, role))
        return error_set(err,
                         "this run did not record its %s; measure with hpcrun -e %s or --detailed",
                         things, event);
    return !request->costs->query->windowed ||
           error_set(err, "%s are recorded for the whole run; leave out the time window", things);
}

bool table_takes_row(struct data_table *table, const struct table_request *request, double share,
                     unsigned remaining)
{
    enum { USUAL_ROWS = 20 };
    bool is_left_out = request->min_percent < 0
                           ? !request->is_for_programs && data_table_row_count(table) == USUAL_ROWS
                           : 100 * share < request->min_percent;
    if (is_left_out)
        data_table_note(table, "%u more took less time each; --min-percent 0 lists them.",
                        remaining);
    return !is_left_out;
}
