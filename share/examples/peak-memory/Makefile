# `make report` leads with save_snapshot(), whose copies fill the memory although none of them leaks.
PROGRAM := snapshots
CFLAGS := -O2 -g
HPCRUN_FLAGS := -t -e CPUTIME -e MEMLEAK

snapshots: snapshots.c

include ../hpclite.mk
