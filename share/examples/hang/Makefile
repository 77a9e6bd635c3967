# The job hangs, and is killed after three seconds. `make report` says where each rank stands, and
# `make report REPORT_FLAGS='--view stacks'` shows their call paths.
PROGRAM := ring
LAUNCHER := mpirun -n 3 timeout --foreground --signal=KILL 3
HPCRUN_FLAGS :=

ring: ring.c
	mpicc -O2 -g -o $@ $<

include ../hpclite.mk
