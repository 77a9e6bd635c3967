UNIT_TESTED += hpcrun/callpath/python/line_table.c
