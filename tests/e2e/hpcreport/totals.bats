#!/usr/bin/env bats
# One set of numbers: the same threads and total in every view, format and time window.
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr.
load report

micros() {
    ask '.total * 1e6 | round' "$@"
}

@test "every view and format leaves out the same idle threads, says so, and can keep them" {
    need_mpi
    COMPILER=mpicc compile report/uneven_ranks.c
    ranks 2 hpcrun -q -t -o db -e REALTIME ./uneven_ranks 200 100
    local total all view
    total=$(micros db) all=$(micros --all-threads db)
    between -2 "$(ask "(.total + .left_out) * 1e6 - $all" db)" 2
    ((all > total * 11 / 10))
    for view in summary top-down bottom-up flat loops hot-path source ranks; do
        same "$(micros --view $view db)" "$total"
        same "$(micros --view $view --all-threads db)" "$all"
        hpcreport --view $view db | tr '\n' ' ' | grep -E 'without [0-9]+ idle .*--all-threads'
    done
    run -0 --separate-stderr hpcreport --format folded db
    between -500 $(($(cost . <<<"$output") - total)) 500
    [[ $stderr == *'idle threads'*--all-threads* ]]
    between -2 $(($(micros --rank 0 db) + $(micros --rank 1 db) - total)) 2
    between -2 $(($(micros --time :0.2 db) + $(micros --time 0.2: db) - total)) 2
}

@test "a window is in the run's metric on a shared core, and may count from the end" {
    compile report/phases.c
    local core
    core=$(taskset -pc $$ | sed 's/.*[ ,-]//')
    profile db -t taskset -c "$core" sh -c './phases 100 100 0 & ./phases 100 100 0; wait'
    same "$(ask .metric.name --time 0: db)" "$(ask .metric.name db)"
    same "$(hpcreport --format folded --time 0: db | sort)" "$(hpcreport --format folded db | sort)"
    between -2 $(($(micros --time :-0.1 db) + $(micros --time -100ms: db) - $(micros db))) 2
    same "$(hpcreport --format folded --time -20ms: db | cost first)" 0
    same "$(micros --time -1h: db)" "$(micros db)"
    run -2 hpcreport --time -0.01:-0.02 db
    [[ $output == *'is empty'* ]]
}

@test "a window of long traces is the same on one thread and on several" {
    weave db 3 1 1500000
    OMP_NUM_THREADS=1 hpcreport --time 10:20 --view top-down --format json db >one
    OMP_NUM_THREADS=3 hpcreport --time 10:20 --view top-down --format json db | cmp - one
    between 29 "$(jq .total one)" 30.001
}

# Few threads are read from profile.db, and many from cct.db.
@test "most threads together cost on each call path what they cost one by one" {
    compile ../bench/swarm.c
    profile db -e IO ./swarm 1 12 20
    folded() { hpcreport --metric Written --format folded --thread "$1" db; }
    same "$(folded 1-10 | sort)" "$(for thread in {1..10}; do folded "$thread"; done |
        awk '{ count = $NF; sub(/ [0-9]+$/, ""); sum[$0] += count } END { for (path in sum) print path, sum[path] }' | sort)"
    same "$(folded 1-10 | cost .)" 200
}

@test "min, mean and max stand with the first metric, whose spread they are" {
    compile ../bench/swarm.c
    profile db -e IO ./swarm 1 2 20
    hpcreport --view flat --metric Written --metric 'twice=2*written' db >report
    grep -E 'excl[.] +min +mean +max +incl[.] +excl[.]$' report
    grep -E ' 40 +100.0% .* 20 +80 +[0-9]+ +step_00' report
}
