# What version 2 of the measurements holds besides threads and machine code.
load merge

every_record() {
    "$BUILD/tests/bench/tools/every_record" "$@"
}

record_ranks() {
    mkdir m
    for rank in 0 1 2; do every_record m/$rank.hpcrun $rank; done
}

@test "units, logical frames, streams and keyed values reach the database" {
    record_ranks
    run -0 hpcmerge -o db m
    [ "$output" = db ]
    audit check db
    every_record db | diff - <(
        cat <<'END'
Ticking: unit 1 role 3
Sent (sec) cycles: unit 2 role 1
<module> in python at /nowhere/app.py:1
Solver.step in python at /nowhere/app.py:10
axpy(float*) in gpu at :0
copy_ in gpu at :0
rank 0 thread 0: kind 0, process CPU 40
rank 1 thread 0: kind 0, process CPU 41
rank 1 thread 1: kind 0, process CPU 41
rank 1 gpucontext 2 gpustream 5: kind 1, process CPU 41
rank 2 thread 0: kind 0, process CPU 42
rank 1 gpucontext 2 gpustream 5: axpy(float*):0 from 100
rank 1 gpucontext 2 gpustream 5: copy_:0 from 200
rank 1 gpucontext 2 gpustream 5: axpy(float*):0 from 250
rank 1 gpucontext 2 gpustream 5: root:0 from 500
rank 1 gpucontext 2 gpustream 5: copy_:0 from 901
rank 1 gpucontext 2 gpustream 5: root:0 from 903
rank 0 thread 0: <module>:30 kind 3 key /out/größe.0: 2 10 14
rank 0 thread 0: Solver.step:14 kind 1 key 1: 2 300 14
rank 1 thread 0: <module>:30 kind 3 key /out/größe.1: 2 10 14
rank 1 thread 0: Solver.step:14 kind 1 key 2: 2 300 14
rank 2 thread 0: root:0 kind 5 key table_lock: 1 0 7
rank 2 thread 0: <module>:30 kind 3 key /out/größe.0: 2 10 14
rank 2 thread 0: Solver.step:14 kind 1 key 0: 2 300 14
END
    )
    [ "$(hpcreport --format folded db)" = '<module>;Solver.step 6000000' ]
    run -0 hpcstruct-lite m
    [ "$output" = m ]
}

@test "they are the same for any number of threads and ranks" {
    need_mpi
    record_ranks
    hpcmerge -j1 -o one m
    ranks 3 hpcmerge -j2 -o many m
    diff -r one many
}

@test "keyed values belong to their database, and damage to them is named" {
    record_ranks
    database=$(hpcmerge m)
    truncate -s -1 "$database/keyed_values.bin"
    run -1 every_record "$database"
    [[ $output = *'keyed_values.bin is damaged'* ]]
    every_record "$(hpcmerge m)"
    hpcmerge -o without "$ROOT/tests/stored/1/measurements"
    [ ! -e without/keyed_values.bin ]
}
