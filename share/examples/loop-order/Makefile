# `make report` says to swap the two inner loops of multiply(). Do so, then `make compare`.
PROGRAM := matrix
CFLAGS := -O2 -g

matrix: matrix.c

include ../hpclite.mk
