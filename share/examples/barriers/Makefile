# `make report` shows the threads at the barrier that ends each row. Move the pragma up to the loop
# over the rows, and the program does more sweeps in its second.
PROGRAM := rows
CFLAGS := -O2 -g -fopenmp
export OMP_NUM_THREADS ?= 2

rows: rows.c

include ../hpclite.mk
