# The ranks send their border one value at a time. `make compare ARGUMENTS=packed` shows the cure.
PROGRAM := border
LAUNCHER := mpirun -n 2
HPCRUN_FLAGS := -e MPI

border: border.c
	mpicc -O2 -g -o $@ $<

include ../hpclite.mk
