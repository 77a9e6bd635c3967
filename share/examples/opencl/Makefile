# `make report` finds that the device waits for next_frame(), and that a table which never changes is
# copied to it for every frame. It needs an OpenCL runtime; PoCL runs on the CPU.
PROGRAM := frames
CFLAGS := -O2 -g
LDLIBS := -lOpenCL -lm
HPCRUN_FLAGS := --detailed

frames: frames.c

include ../hpclite.mk
