# `make report` names count_primes(), which holds the GIL while the other thread waits for it.
# Write ProcessPoolExecutor for ThreadPoolExecutor, then `make compare`.
PYTHON ?= python3
PROGRAM := $(shell command -v $(PYTHON))
ARGUMENTS := primes.py
INPUTS := primes.py

include ../hpclite.mk
