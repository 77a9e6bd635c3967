# `make report` names track.txt and the line that flushes it for every particle.
PROGRAM := tracks
CFLAGS := -O2 -g
HPCRUN_FLAGS := --detailed

tracks: tracks.c

include ../hpclite.mk
