// Allocation sites: all of them, those that were live at the peak, and those that leak.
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

static bool write_peak(struct summary *summary, struct error *err)
{
    return hotspots_write_sites(summary, "peak", metric_with_role(summary->db, METRIC_AT_PEAK),
                                err);
}

const struct part peak_part = {
    .write = write_peak,
    .member = "peak",
    .title = "At the peak",
    .note = "bytes live at each process's high-water mark, by allocation site",
};
