#!/usr/bin/env bats
# Findings as data, and what the summary must not claim. project/healthy.bats has the programs that
# must get no finding.
load report

ending() {
    ask '"\(.run.ended): \([.doubts[] | select(.kind == "ending").text] | join(""))"' db
}

# edit_run FILTER
edit_run() {
    jq "$1" db/run.json >edited && mv edited db/run.json
}

@test "findings come by their saving, three fit a small screen, and each has its place" {
    need_mpi
    compile report/uneven_threads.c -fopenmp
    # shellcheck disable=SC2016 # Each rank's shell expands it.
    ranks 2 bash -c 'work=("250 400 10" "0 1 1"); exec hpcrun -q -o m ./uneven_threads ${work[OMPI_COMM_WORLD_RANK]}'
    hpcmerge -o db m
    same "$(ask '[.findings[] | [.kind, .evidence.among, .place.ranks, .place.view]]' db)" \
        '[["imbalance","ranks","0","ranks"],["imbalance","threads","0","ranks"],["serial code",null,"0","top-down"]]'
    same "$(ask '[.findings[].saving_seconds] | . == (sort | reverse)' db)" true
    same "$(ask '.findings[2].place | [.function, .line, .threads, .metric, .context > 0]' db)" \
        "[\"spin\",$(line_of 'void spin(' ../life/scenario.h),\"0\",\"CPUTIME (sec)\",true]"
    between 0.22 "$(ask '.findings[2].evidence.serial_seconds' db)" 0.3
    hpcreport --format csv db | grep -E '^findings,serial code,.*,spin,.*parallel region'
    COLUMNS=80 LINES=24 hpcreport db >screen
    same "$(grep -cE '^(Imbalance|Serial code): ' screen)" 3
    grep -q '^Hot path' screen
    between 10 "$(wc -l <screen)" 23
}

@test "threads that run one routine are told when their work is uneven" {
    compile report/uneven_pool.c
    profile db ./uneven_pool
    same "$(ask '.findings[] | [.kind, .place.threads, .evidence.idlest.name]' db)" '["imbalance","2","thread 1"]'
    between 0.12 "$(ask '.findings[0].saving_seconds' db)" 0.18
}

@test "a thread that exists only for a short region is not said to lack work" {
    compile report/growing_team.c -fopenmp
    profile db ./growing_team
    same "$(ask '[.findings[] | select(.kind == "imbalance" and .evidence.idlest.name == "thread 2")]' db)" '[]'
}

@test "a window of a few samples gets no finding" {
    need_mpi
    COMPILER=mpicc compile report/uneven_ranks.c
    ranks 2 hpcrun -q -t -o m -e REALTIME ./uneven_ranks 400 1
    hpcmerge -o db m
    local from
    for from in $(ask '.run.wall_seconds * (0.1, 0.5, 0.7, 0.8)' db); do
        same "$(ask '.findings' --time "$from:$(jq -n "$from + 0.01")" db)" '[]'
    done
}

@test "work that was not measured is not called even, and the remedy is to count the messages" {
    need_samples
    same "$(ask '.findings[] | [.kind, (.text | test("even"))]' "$SAMPLES/ping-pong/database")" \
        '["communication",false]'
    [[ $(ask '.findings[0].remedy' "$SAMPLES/cpi/database") == *'hpcrun -e MPI'* ]]
}

@test "a worker's termination is normal if its parent ends normally, and a running one has not failed" {
    compile report/phases.c
    profile db sh -c 'env false; ./phases 60 0 0; ./phases 60 0 0; ./phases 60 0 0; true'
    local workers='(.processes[] | select(.program == "phases"))' shell='(.processes[] | select(.program == "sh"))'
    edit_run "$workers |= (.end = \"signal\" | .status = 15)"
    same "$(ending)" 'normally: '
    edit_run "$shell.status = 124"
    [[ $(ending) == 'abnormally: '*'exit status 124, and 3 more of '*' did not end normally.' ]]
    edit_run "$shell.status = 0 | $workers.status = 11"
    [[ $(ending) == 'abnormally: '*'signal 11'* ]]
    edit_run "$workers.end = \"running\""
    [[ $(ending) == 'not yet: '*'was still running, and so were 2 more of '* ]]
    edit_run "$shell.status = 1"
    [[ $(ending) == 'abnormally: '*'exit status 1; 3 were still running.' ]]
}

@test "work is the same in the summary as in the ranks view, with blocked time within it" {
    compile report/phases.c
    profile db -e REALTIME ./phases 30 0 100
    same "$(ask '.time[] | select(.activity == "work").seconds' db)" "$(ask '.rows[0].work' --view ranks db)"
    [[ $(hpcreport db) == *'Time: work '*'(100%), within these blocked '* ]]
}

@test "empty traces give no wall time" {
    compile report/phases.c
    profile db -t ./phases 30 0 0
    rm db/run.json
    python3 -c 'import struct
with open("db/trace.db", "r+b") as file:
    data = bytearray(file.read())
    header, = struct.unpack_from("<Q", data, 24)
    trace, = struct.unpack_from("<Q", data, header)
    struct.pack_into("<QQ", data, header + 16, 0, 1)
    data[trace + 16:trace + 24] = data[trace + 8:trace + 16]
    file.seek(0)
    file.write(data)'
    run -0 hpcreport db
    [[ $output == *CPUTIME* && $output != *'wall time'* && $output != *warning* ]]
}

@test "idle workers that HPCToolkit files with the partial paths are not partial" {
    compile call_paths/stacks.c -fno-builtin -Dsmash=smash_stack
    profile db ./stacks smashed
    [[ $(hpcreport db) == *'lies on partial call paths'* ]]
    LC_ALL=C sed -i 's/smash_stack\x00/<omp idle>\x00\x00/' db/meta.db
    [[ $(hpcreport db) != *'lies on partial call paths'* ]]
    hpcreport --format folded db | grep -F '<omp idle>' | grep -v partial
}

@test "a timer is the default metric, beside HPCToolkit's GPU times too" {
    need_samples
    cp -r "$SAMPLES/loops-cuda/measurements" gpu
    chmod -R u+w gpu
    compile report/phases.c
    hpcrun -q -o host -e REALTIME ./phases 30 0 0
    hpcmerge -o db gpu host
    same "$(ask .metric.name db)" 'REALTIME (sec)'
    same "$(ask .metric.name gpu)" 'GPUOP (sec)'
}

@test "a database of the format before version 4 is refused as that" {
    mkdir old
    echo '<HPCToolkitExperiment version="2.2"/>' >old/experiment.xml
    local command
    for command in 'hpcreport old' 'hpcreport old/experiment.xml' 'hpcmerge old'; do
        # shellcheck disable=SC2086 # It holds several words.
        run -1 $command
        [[ $output == *"older format (experiment.xml)"*'version 4'* ]]
    done
}
