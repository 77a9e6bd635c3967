# `make report` shows rank 1 waiting in MPI while rank 0 is still in relax().
PROGRAM := stencil
LAUNCHER := mpirun -n 2
export OMP_NUM_THREADS ?= 2

stencil: stencil.f90
	mpifort -O2 -g -fopenmp -o $@ $<

include ../hpclite.mk
