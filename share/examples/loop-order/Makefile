# `make report` puts the inner loop of multiply() on top. Swap its two inner loops, then `make compare`.
PROGRAM := matrix
CFLAGS := -O2 -g

matrix: matrix.c

include ../hpclite.mk
