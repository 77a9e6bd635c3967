#!/usr/bin/env bats
# Healthy programs must get no finding of any kind. None has more than two busy threads, and those
# are bound to a CPU each, so that a busy machine neither unbalances them nor makes them share one.
load ../hpcreport/report
load ../../bench/inputs

setup_file() {
    # Every event of hpcrun's own that adds evidence, so that a new one is tried too. REALTIME on a
    # busy machine measures the neighbours, and the events of memory rank their sites in any run.
    EVENTS=$(hpcrun -L | sed -n "/^hpcrun's own/,/^\$/p" | awk '/^  [A-Z]/ { print "-e", $1 }' |
        grep -vwE 'REALTIME|BLOCKTIME|MEMLEAK|DATACENTRIC' | tr '\n' ' ')
    export EVENTS TEXT=$BATS_FILE_TMPDIR/text
    [[ $EVENTS == *CPUTIME*IO* ]]
    awk 'BEGIN { for (i = 0; i < 500000; i++) printf "%d word%d\n", rand() * 1e9, i % 977 }' >"$TEXT"
}

need_two_cpus() {
    need two-cpus test "$(nproc)" -ge 2
}

# build SOURCE [FLAG...]: as for production on this machine.
build() {
    compile "healthy/$1" -O3 -march=native -ffast-math "${@:2}"
}

measure() {
    # shellcheck disable=SC2086 # It holds several words.
    timeout 100 hpcrun -q -o m $EVENTS "$@" >/dev/null
}

measure_two_ranks() {
    need_mpi
    need_two_cpus
    # shellcheck disable=SC2086 # It holds several words.
    ranks 2 python3 -c 'import os, sys
cpus = sorted(os.sched_getaffinity(0))
os.sched_setaffinity(0, {cpus[int(os.environ["OMPI_COMM_WORLD_RANK"])]})
os.execvp(sys.argv[1], sys.argv[1:])' hpcrun -q -o m $EVENTS "$@" >/dev/null
}

is_healthy() {
    same "$(ask '[.findings[] | "\(.kind): \(.text)"], .run.ended' m)" $'[]\nnormally' &&
        between 10 "$(ask .run.samples m)" 1e9
}

healthy() {
    measure "$@"
    is_healthy
}

@test "an unhealthy program fails this check" {
    compile report/uneven_threads.c -fopenmp
    measure ./uneven_threads 0 400 20
    run -1 is_healthy
    [[ $output == *imbalance:* ]]
}

@test "a matrix product" {
    build product.c
    healthy ./product
}

@test "a stencil in Fortran" {
    build diffusion.f90
    healthy ./diffusion
}

@test "standard algorithms in C++" {
    build ranking.cpp
    healthy ./ranking
}

@test "FFTW and BLAS" {
    build libraries.c -l:libfftw3.so.3 -l:libblas.so.3
    OPENBLAS_NUM_THREADS=1 healthy ./libraries
}

@test "OpenMP regions, with GCC's runtime" {
    need_two_cpus
    build regions.c -fopenmp
    healthy ./regions
}

@test "OpenMP regions, with LLVM's runtime" {
    need_two_cpus
    COMPILER=clang build regions.c -fopenmp
    healthy ./regions
}

@test "two threads that each open regions of one thread" {
    need_two_cpus
    build two_teams.c -fopenmp
    healthy ./two_teams
}

@test "a main thread that works outside its worker's routine" {
    need_two_cpus
    build two_routines.c
    healthy ./two_routines
}

@test "a pool of threads with a mutex, beside a thread that logs" {
    need_two_cpus
    build pool.c
    healthy ./pool
}

@test "a halo exchange" {
    need_mpi
    COMPILER=mpicc build halo.c
    measure_two_ranks ./halo 12
    is_healthy
}

@test "ranks that do little beside starting MPI" {
    need_mpi
    COMPILER=mpicc build halo.c
    measure_two_ranks ./halo 2
    is_healthy
}

@test "Python's pool of processes" {
    need_two_cpus
    healthy /usr/bin/python3 "$PROGRAMS/healthy/pool.py"
}

@test "Python's interpreter" {
    healthy /usr/bin/python3 -c 'import time
while time.process_time() < 0.4: sum(i * i for i in range(100000))'
}

@test "Python's threads, which leave the GIL to each other" {
    need_two_cpus
    healthy /usr/bin/python3 "$PROGRAMS/healthy/hashing.py"
}

@test "numpy, beside a thread that mostly sleeps" {
    OPENBLAS_NUM_THREADS=1 healthy /usr/bin/python3 -c 'import numpy, threading, time
def watch():
    while True: time.sleep(0.05)
threading.Thread(target=watch, daemon=True).start()
a = numpy.random.rand(300, 300)
while time.process_time() < 0.6: numpy.linalg.solve(a, a)'
}

@test "gzip" {
    healthy gzip -c "$TEXT"
}

@test "bzip2" {
    healthy bzip2 -c "$TEXT"
}

@test "xz" {
    healthy xz -T1 -0 -c "$TEXT"
}

@test "sort" {
    LC_ALL=C healthy sort --parallel=1 -k 2,2 -k 1n "$TEXT"
}

@test "sha512sum" {
    # shellcheck disable=SC2046 # The file's name, many times.
    healthy sha512sum $(yes "$TEXT" | head -n 25)
}

@test "perl" {
    # shellcheck disable=SC2016 # Perl expands it.
    healthy perl -ne '$seen{$_}++ for /(\d\d)/g' "$TEXT"
}

@test "jq" {
    healthy jq -n '[range(1000000) | . % 7] | add'
}

@test "git" {
    git init -q
    healthy git -c core.compression=6 hash-object -w "$TEXT"
}

@test "a script that runs one program after another" {
    # shellcheck disable=SC2016 # That shell expands it.
    healthy sh -c 'gzip -1 <"$0" >packed && gzip -t packed && ! grep -q absent "$0" && cksum packed' "$TEXT"
}

@test "programs that allocate often but hold little, under MEMLEAK" {
    build ranking.cpp
    healthy -e MEMLEAK ./ranking
    rm -r m
    # shellcheck disable=SC2016 # Perl expands it.
    healthy -e MEMLEAK perl -ne '$seen{$_}++ for /(\d\d)/g' "$TEXT"
}

@test "a large buffer that is hardly touched, under MEMLEAK" {
    healthy -e MEMLEAK /usr/bin/python3 -c 'import mmap, time
buffer = mmap.mmap(-1, 1 << 28)
while time.process_time() < 1: [str(i) * 200 for i in range(1000)]'
}

@test "an OpenCL program that keeps its device fed" {
    need pocl test -e /etc/OpenCL/vendors/pocl.icd
    compile gpu/opencl.c -lOpenCL
    OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=cache POCL_MAX_PTHREAD_COUNT=1 healthy -e gpu=opencl ./opencl fed
    same "$(ask .run.streams m)" 1
}

@test "LAMMPS on two ranks" {
    need_program lmp
    sed 's/^run .*/run 300/' "$PROGRAMS/call_paths/melt.lmp" >melt.lmp
    measure_two_ranks lmp -log none -in melt.lmp
    is_healthy
}

@test "GROMACS with two threads as its ranks" {
    need_program gmx
    need_two_cpus
    prepare_gromacs 150
    healthy gmx -quiet mdrun -ntmpi 2 -ntomp 1 -pin on 2>gmx.log
}
