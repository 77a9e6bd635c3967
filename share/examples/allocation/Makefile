# `make report` names the line that allocates for every cell. Move the allocation and the free() out
# of the loop, then `make compare`.
PROGRAM := cells
CFLAGS := -O2 -g

cells: cells.c

include ../hpclite.mk
