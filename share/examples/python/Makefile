# `make report` shows how the time divides between a loop in Python and LAPACK.
# It needs numpy. PYTHON may be any CPython from 3.9 on.
PYTHON ?= python3
PROGRAM := $(shell command -v $(PYTHON))
ARGUMENTS := solve.py
INPUTS := solve.py

include ../hpclite.mk
