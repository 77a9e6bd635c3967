#!/usr/bin/env bats
load ../helpers

# enter EXAMPLE: works in a copy of it.
enter() {
    cp -r "$BUILD/share/hpclite/examples" .
    cd "examples/$1" || return
    unset MAKEFLAGS MAKELEVEL CC
}

# summary FILTER: a jq filter on the summary that `make report` prints.
summary() {
    make -s profile >&2
    make -s report REPORT_FLAGS='--format json' | jq -r "$1"
}

@test "the badly ordered loop tops its report, and make compare shows the fix" {
    enter loop-order
    [ "$(summary '.loops[0] | "\(.function) \(.line)"')" = "multiply 20" ]
    [ "$(summary '.findings[] | "\(.place.line) \(.remedy)"')" = "20 Swap the two loops." ]
    sed -i '19s/j/k/g; 20s/k/j/g' matrix.c
    run -0 make -s compare
    [[ $output =~ -[0-9.]+[^$'\n']*multiply && $output != *'is newer than'* ]]
}

@test "make measures again only when the program or its command changes, and keeps every run" {
    enter leak
    make profile
    make report
    [ "$(echo profiles/run-*)" = "profiles/run-1" ]
    make profile ARGUMENTS=again
    touch stepper.c
    make profile ARGUMENTS=again
    [ "$(echo profiles/run-*/database)" = "$(echo profiles/run-{1,2,3}/database)" ]
    [ "$(readlink profiles/previous)" = run-2 ]
}

@test "make stops when nothing could be measured, and tries again next time" {
    enter leak
    run ! make profile HPCRUN_FLAGS='-e NO_SUCH_EVENT'
    run ! make profile HPCRUN_FLAGS='-e NO_SUCH_EVENT'
    [[ $output == *"hpcrun: "*NO_SUCH_EVENT* ]]
}

@test "the stencil's report blames rank 0's relaxation for rank 1's wait" {
    need_mpi
    enter stencil
    [[ $(summary '.findings[0].text') == *"rank 1 waits"*"rank 0"*relax* ]]
}

@test "the table that every rank builds tops the scaling loss" {
    need_mpi
    enter scaling
    make -s scaling >&2
    [ "$(make -s scaling REPORT_FLAGS='--format json' | jq -r '.rows[0].name')" = build_table ]
}

@test "the border that is sent value by value is found as small messages" {
    need_mpi
    enter small-messages
    export OMPI_MCA_mpi_yield_when_idle=1 # On a busy machine, spinning would take minutes.
    [[ $(summary '.findings[] | select(.kind == "small messages").text') == *"border.c:16"*"2.00 M messages of 8 B"* ]]
}

@test "the leak tops its report, to the byte" {
    enter leak
    [ "$(summary '.leaks[0] | "\(.line) \(.value)"')" = "11 $((1000 * 1024 * 8))" ]
}

@test "the array that one thread touched first tops its report" {
    need_perf software
    enter first-touch
    [[ $(summary '.findings[0].text') == *"thread 0 alone"*"fields.c:10"* ]]
}

@test "the job that met its time limit is reported as killed, with the loop that it hung in" {
    enter time-limit
    [ "$(summary '.loops[0] | "\(.function) \(.line)"')" = "solve 8" ]
    [[ $(summary '.doubts[] | select(.kind == "ending").text') == *killed* ]]
}

@test "the snapshots that fill the memory lead the report, and not the scratch arrays" {
    enter peak-memory
    [[ $(summary '.findings[0] | .kind + .text') == "peak memory"*": 99.0 MiB from save_snapshot (snapshots.c:11)." ]]
}

@test "the file that is flushed at every line is named, with that line" {
    enter slow-file
    [[ $(summary '.findings[0] | .kind + .text') == "slow file"*"/track.txt "*"400000 writes"*"(tracks.c:9)." ]]
}

@test "the Python loop that fills the matrix stands beside numpy's solver" {
    enter python
    export PYTHON=/usr/bin/python3 OPENBLAS_NUM_THREADS=1
    [[ $(summary '[.lines[] | "\(.function) \(.callee)"] | join(";")') == *Model.fill* ]]
    [[ $(summary '.lines[] | select(.line == 16).callee') == numpy.linalg.solve ]]
}

@test "the function that ranks take turns in is blamed beyond its share of the work" {
    need_mpi
    enter turns
    make -s profile >&2
    share() { hpcreport --format folded "$@" profiles/latest/database | grep -E 'advance|refine' | percent refine; }
    between "$(share)" "$(share --metric Waiting)" 100
}

@test "the ring that hangs is reported as stuck, with the line of each rank" {
    need_mpi
    enter hang
    [[ $(summary '.findings[0].text') == 'ranks 0-1 in MPI_Barrier (ring.c:23) for '*'; rank 2 in MPI_Recv (ring.c:10) for '* ]]
}

@test "the function that computes while it holds the lock is named" {
    enter contention
    [[ $(summary '.findings[] | select(.kind == "contention").text') == "add_cluster (histogram.c:15) holds histogram_lock "*add_hit* ]]
}

# cause KIND: the function that the finding of that kind names.
cause() {
    summary ".findings[] | select(.kind == \"$1\").place.function"
}

@test "the allocation for each cell and the ordered sum are named" {
    enter allocation
    [[ $(summary '.findings[0].text') == 'main (cells.c:17) calls malloc in a loop; '*'% of the time.' ]]
    cd ../scalar-loop
    [ "$(cause 'scalar loop')" = overlap ]
}

@test "the Python function that holds the GIL is named, and the suggested view shows its lines" {
    enter gil
    [ "$(PYTHON=/usr/bin/python3 cause contention)" = count_primes ]
    hpcreport profiles/latest/database | tr -s ' \n' ' ' | grep -F "See --view source --metric 'GIL Wait Caused (sec)'."
}

@test "the fields that the ranks swap are found as a transfer, with each byte counted once" {
    need_mpi
    enter large-messages
    [[ $(OMPI_MCA_mpi_yield_when_idle=1 summary '.findings[] | select(.kind == "transfer").text') == *"(halves.c:11) moves 3.12 GiB in messages of 8.00 MiB."* ]]
}

# What these find depends on having cores to themselves, or on chance, so other tests pin the findings.
@test "the examples of serial code, barriers, a critical section and a flat profile build" {
    enter flat
    local example
    for example in serial-code barriers critical flat; do
        make -s -C "../$example" CC='cc -Wall -Werror'
    done
}

@test "the table that is copied to the device for every frame tops the copies" {
    need pocl test -e /etc/OpenCL/vendors/pocl.icd
    enter opencl
    export OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=$PWD/cache POCL_MAX_PTHREAD_COUNT=2
    [ "$(summary '.copies[0] | "\(.line) \(.count) \(.bytes)"')" = "47 100 $((100 * 96 << 20))" ]
}
