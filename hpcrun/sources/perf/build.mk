# The launcher tries what each thread will open.
CHECK_SOURCES += hpcrun/sources/perf/attr.c
UNIT_TESTED += hpcrun/settings/ranks.c hpcrun/settings/variables.c
UNIT_TESTED += $(addprefix hpcrun/sources/perf/,kernel_layout.c pace.c record.c)
