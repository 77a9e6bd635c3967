# Both ranks have the same work in all, yet each waits for the other in every second step.
# `make report` names refine(), and says how long the run would take if they shared it.
PROGRAM := front
LAUNCHER := mpirun -n 2
HPCRUN_FLAGS :=

front: front.c
	mpicc -O2 -g -o $@ $< -lm

include ../hpclite.mk
