load ../helpers

# whole COMMAND...: under 0.1% of at least 1,000 samples are on partial paths.
whole() {
    timeout 100 hpcrun -q -o m -e REALTIME@200 "$@" >out
    are_whole
}

are_whole() {
    hpcmerge -o db m
    between 1000 "$(all_samples db)" 1e9
    between 0 "$(partial_samples db)" $(($(all_samples db) / 1000))
}

@test "paths in Python are whole" {
    whole /usr/bin/python3 -c '
import argparse, asyncio, decimal, json, time
while time.process_time() < 0.6:
    json.loads(json.dumps([str(decimal.Decimal(i).sqrt()) for i in range(500)]))'
}

@test "paths in gzip are whole" {
    seq 3000000 >numbers
    whole gzip -9 -c numbers
}

@test "paths in C++ and in Fortran, with their libraries, are whole" {
    compile call_paths/containers.cpp
    whole ./containers
    rm -r m db
    compile call_paths/arrays.f90
    whole ./arrays
}

@test "paths are whole, and skip no caller, while exceptions land" {
    need_x86
    for level in -O0 -O2; do
        rm -rf m db
        compile call_paths/throws.cpp $level
        whole ./throws
        hpcreport --format=folded db | grep -E '^main;.*_Unwind_(Raise|Resume)' >unwinding
        grep -vE '^main;recover[; ]' unwinding | diff /dev/null -
    done
}

@test "paths in LAMMPS are whole, on two ranks" {
    need_program lmp
    ranks 2 hpcrun -q -o m -e REALTIME@500 lmp -log none -in "$PROGRAMS/call_paths/melt.lmp" >out
    are_whole
}
