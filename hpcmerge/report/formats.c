#include "hpcmerge/report/formats.h"

#include "hpcmerge/report/data/data.h"
#include "hpcmerge/report/folded.h"
#include "hpcmerge/report/html/page.h"
#include "hpcmerge/report/text/text.h"

const struct format formats[] = {
    {.name = "text", .write = text_write, .compares = true, .derives = true},
    {.name = "csv", .write = csv_write, .compares = true, .derives = true},
    {.name = "json", .write = json_write, .compares = true, .derives = true},
    {.name = "folded", .write = folded_write, .compares = true},
    {.name = "html", .write = html_write, .binary = true},
};

const size_t format_count = G_N_ELEMENTS(formats);
