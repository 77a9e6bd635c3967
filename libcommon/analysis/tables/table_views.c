#include "libcommon/analysis/tables/table_views.h"

#include "libcommon/analysis/tables/ranks.h"

const struct table_view table_views[] = {
    {"ranks", "Ranks", "each thread's work and waiting", ranks_fill, ranks_has_data},
};

const size_t table_view_count = G_N_ELEMENTS(table_views);

struct data_table *table_view_compute(const struct table_view *view,
                                      const struct table_request *request, struct error *err)
{
    OWNED(data_table) table = data_table_new();
    return view->fill(table, request, err) ? g_steal_pointer(&table) : NULL;
}
