#include "hpcmerge/report/data/data.h"

#include "hpcmerge/report/data/tables.h"

static bool write_records(const struct report *report, enum records_syntax syntax, FILE *out,
                          struct error *err)
{
    AUTO(records_clear) struct records records;
    records_open(&records, report, syntax, out);
    return (report->costs->comparison ? comparison_records : report->view.records)(&records, err);
}

bool csv_write(const struct report *report, FILE *out, struct error *err)
{
    return write_records(report, RECORDS_CSV, out, err);
}

bool json_write(const struct report *report, FILE *out, struct error *err)
{
    return write_records(report, RECORDS_JSON, out, err);
}
