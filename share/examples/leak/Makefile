# `make report` leads with the allocation in copy_history(), which is never freed for rejected steps.
PROGRAM := stepper
CFLAGS := -O2 -g
HPCRUN_FLAGS := -e MEMLEAK

stepper: stepper.c

include ../hpclite.mk
