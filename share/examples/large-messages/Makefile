# The ranks swap their whole fields to get one row. `make compare ARGUMENTS=row` shows the cure.
PROGRAM := halves
LAUNCHER := mpirun -n 2
HPCRUN_FLAGS := -e MPI

halves: halves.c
	mpicc -O2 -g -o $@ $<

include ../hpclite.mk
