# `make report` leads with the array from new_field(): the main thread touched all its pages first.
PROGRAM := fields
CFLAGS := -O2 -g -fopenmp
HPCRUN_FLAGS := -e DATACENTRIC
export OMP_NUM_THREADS ?= 4

fields: fields.c

include ../hpclite.mk
