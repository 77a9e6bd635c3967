# `make report` shows the threads queueing for a critical section. Replace it with a reduction, then
# `make compare`.
PROGRAM := orbits
CFLAGS := -O2 -g -fopenmp
LDLIBS := -lm
export OMP_NUM_THREADS ?= 2

orbits: orbits.c

include ../hpclite.mk
