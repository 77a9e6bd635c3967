# `make report` says why the sum in overlap() is not vectorised. Put the line
# `#pragma omp simd reduction(+ : sum)` before its loop, then `make compare`.
PROGRAM := waves
CFLAGS := -O2 -g -fopenmp-simd

waves: waves.c

include ../hpclite.mk
