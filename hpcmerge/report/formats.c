#include "hpcmerge/report/formats.h"

#include "hpcmerge/report/data/data.h"
#include "hpcmerge/report/exports/flame.h"
#include "hpcmerge/report/exports/perfetto.h"
#include "hpcmerge/report/exports/pprof.h"
#include "hpcmerge/report/folded.h"
#include "hpcmerge/report/html/page.h"
#include "hpcmerge/report/text/text.h"
#include "libcommon/base/optional.h"

const struct format formats[] = {
    {.name = "text",
     .write = text_write,
     .compares = true,
     .derives = true,
     .has_views = true,
     .tells_choices = true},
    {.name = "csv", .write = csv_write, .compares = true, .derives = true, .has_views = true},
    {.name = "json",
     .write = json_write,
     .compares = true,
     .derives = true,
     .has_views = true,
     .tells_choices = true},
    {.name = "folded", .write = folded_write, .compares = true},
#if HAVE_PROTOBUF
    {.name = "pprof", .write = pprof_write, .derives = true, .binary = true},
#else
    {.name = "pprof", .left_out = "--format pprof" NEEDS_LIBRARY("protobuf-c")},
#endif
    {.name = "svg", .write = flame_write, .compares = true},
    {.name = "perfetto", .write = perfetto_write},
    {.name = "html", .write = html_write, .tells_choices = true, .binary = true},
};

const size_t format_count = G_N_ELEMENTS(formats);
