# No function stands out in `make report`, but `make report REPORT_FLAGS='--view top-down --depth 4'`
# shows that chemistry() takes three quarters of the time.
PROGRAM := climate
CFLAGS := -O2 -g

climate: climate.c

include ../hpclite.mk
