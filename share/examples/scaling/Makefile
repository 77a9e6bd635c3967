# `make scaling` runs on 1 rank and on 4, and shows that build_table() does not get faster.
PROGRAM := integrate
LAUNCHER := mpirun -n 4

integrate: integrate.c
	mpicc -O2 -g -o $@ $< -lm

.PHONY: scaling
scaling: profile
	@$(MAKE) --no-print-directory profile LAUNCHER='mpirun -n 1' PROFILES=profiles-1
	@hpcreport --scaling profiles-1/latest/database $(REPORT_FLAGS) profiles/latest/database

include ../hpclite.mk
