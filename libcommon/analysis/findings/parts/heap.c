// Allocation sites and leaks.
#include "libcommon/analysis/findings/parts/part.h"

static bool write_heap(struct summary *summary, struct error *err)
{
    const struct database *db = summary->db;
    return hotspots_write_sites(summary, "leaks", metric_with_role(db, METRIC_LEAKED), err) &&
           hotspots_write_sites(summary, "allocations", metric_with_role(db, METRIC_ALLOCATED),
                                err);
}

const struct part heap_part = {
    .write = write_heap,
    .member = "leaks",
    .title = "Leaks",
    .note = "bytes never freed, by allocation site",
};
