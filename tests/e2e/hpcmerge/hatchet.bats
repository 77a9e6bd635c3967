#!/usr/bin/env bats
# Our databases in a reader that is not ours: LLNL's Hatchet, which .ci/run installs where it can.
load ../helpers

HATCHET=$BUILD/hatchet/bin/python3
EXAMPLES=$ROOT/share/examples

setup() {
    need hatchet "$HATCHET" -c 'import hatchet'
    cd "$BATS_TEST_TMPDIR" || return
}

# agree FUNCTION METRIC...: the function has a cost in each metric, and both readers give the same.
# Hatchet sees it only if it is on the main thread and has time.
agree() {
    local metric column ours
    "$HATCHET" "$PROGRAMS/merge/hatchet_cost.py" "$(hpcmerge m)" "$1" >theirs
    for metric in "${@:2}"; do
        column=${metric% (*} column=${column,,} column=${column/realtime/time}
        ours=$(hpcreport --all-threads --view flat --format json --metric "$metric" m |
            jq --arg name "$1" '[.rows[] | select(.name == $name).inclusive] | add')
        echo "$1 has $ours of $metric"
        jq -e --arg column "$column (inc)" --argjson ours "$ours" \
            '$ours > 0 and (.[$column] - $ours | fabs) < 1e-8' theirs
    done
}

@test "Hatchet gives hpcreport's blame and MPI counts" {
    need_mpi
    mpicc -O2 -g -o front "$EXAMPLES/turns/front.c" -lm
    ranks 2 hpcrun --detailed -o m ./front
    agree refine 'REALTIME (sec)' 'Waiting Caused (sec)'
    agree main 'MPI Late Wait (sec)' 'MPI Calls' 'MPI Bytes Sent' 'MPI Bytes Received'
}

@test "Hatchet gives hpcreport's costs of locks and files" {
    gcc -O2 -g -pthread -o histogram "$EXAMPLES/contention/histogram.c" -lm
    gcc -O2 -g -o tracks "$EXAMPLES/slow-file/tracks.c"
    hpcrun --detailed -o m sh -c './histogram && ./tracks'
    agree add_cluster 'Lock Wait Caused (sec)'
    agree log_position 'IO Calls' 'IO Bytes Written' 'IO Time (sec)'
}

@test "Hatchet gives hpcreport's time in a Python function" {
    hpcrun -e REALTIME -o m /usr/bin/python3 "$PROGRAMS/python/work.py" burn
    agree burn 'REALTIME (sec)'
}

@test "Hatchet gives hpcreport's work on a GPU stream" {
    need pocl test -e /etc/OpenCL/vendors/pocl.icd
    compile gpu/opencl.c -lOpenCL
    OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=$PWD/cache hpcrun -e gpu=opencl -e REALTIME -o m ./opencl exact
    agree exact 'GKER (sec)' GKER:COUNT 'GXCOPY:H2D (B)' 'GSYNC (sec)'
}
