# `make report` names heat(), which one thread runs while the others idle. Give its loop the pragma
# that move() has, then `make compare`.
PROGRAM := gas
CFLAGS := -O2 -g -fopenmp
LDLIBS := -lm
export OMP_NUM_THREADS ?= 2

gas: gas.c

include ../hpclite.mk
