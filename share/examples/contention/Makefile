# `make report` names add_cluster(), which computes while it holds the histogram's lock.
PROGRAM := histogram
CFLAGS := -O2 -g -pthread
LDLIBS := -lm
HPCRUN_FLAGS := --detailed

histogram: histogram.c

include ../hpclite.mk
