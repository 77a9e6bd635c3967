# The job is killed after two seconds, as a scheduler would at its time limit.
# `make report` says so, and shows the loop in solve() that never ended.
PROGRAM := solver
CFLAGS := -O2 -g
LAUNCHER := timeout --foreground --signal=KILL 2

solver: solver.c

include ../hpclite.mk
