# Blame and the stacks view: how right they are, and how fast for large jobs.

bind_two() {
    ranks 2 --bind-to core "$@"
}

bench_blame() {
    COMPILER=mpicc compile ../programs/report/late_ranks.c
    title "two ranks take turns at being late: the blame that falls on the right function"
    local event step
    for event in CPUTIME REALTIME; do
        for step in 103 2.1 0.21; do
            rm -rf m m-database
            bind_two hpcrun -q -o m -e $event ./late_ranks $step 3000 turns
            figure "$event, $step ms steps" "$(hpcreport --metric Waiting -f folded m | percent extra)%"
        done
    done
}

# check_prediction LABEL UNEVEN EVEN: each is the rest of a command line.
check_prediction() {
    rm -rf {un,}even{,-database}
    # shellcheck disable=SC2086 # They hold several words.
    bind_two hpcrun -q -o uneven $2 >/dev/null && bind_two hpcrun -q -o even $3 >/dev/null
    figure "$1" "$(hpcreport -f json uneven | jq -r --argjson even "$(hpcreport -f json even | jq .run.wall_seconds)" '
        def brief: . * 100 | round / 100;
        first(.findings[] | select(.kind == "imbalance")) // error("no imbalance was found") |
        .evidence.prediction as $time | "\($time.now_seconds | brief) s; predicted \($time.most_seconds | brief) s, " +
        "balanced \($even | brief) s; \(.place.function)"')"
}

bench_balance() {
    COMPILER=mpicc compile ../programs/report/late_ranks.c
    title "the imbalance finding's prediction, and the run once it is balanced"
    check_prediction 'ranks take turns' './late_ranks 2.1 3000 turns' './late_ranks 2.1 3000 none'
    check_prediction 'one rank is late' './late_ranks 2.1 3000 first' './late_ranks 2.1 3000 none'
    available lmp || return 0
    cp "$BENCH/slab.lmp" .
    check_prediction LAMMPS 'lmp -log none -in slab.lmp' 'lmp -log none -in slab.lmp -var balanced 1'
}

# time_large_job TITLE: of the measurements in m.
time_large_job() {
    trap stop_viewer EXIT
    title "$1: $(du -shL m | cut -f1) in"
    race -n 1 -p 'rm -rf db' hpcmerge 'hpcmerge -o db m' 'without traces' 'hpcmerge --no-traces -o db m' \
        '2 ranks' 'mpirun -n 2 hpcmerge -j1 -o db m' 'copying the input' 'cp -r m db'
    hpcmerge -q --force -o kept m >/dev/null
    race -n 3 stacks 'hpcreport --view stacks kept' summary 'hpcreport kept' \
        'blame as json' 'hpcreport --metric Waiting --view top-down -f json kept' \
        'page' 'hpcreport -f html -o page.html kept'
    local started query
    started=$(date +%s%N)
    start_viewer hpctraceserver kept
    fetch run >/dev/null && fetch summary >/dev/null
    figure "the viewer's first page" "$((($(date +%s%N) - started) / 1000000)) ms"
    for query in blame 'table?view=stacks'; do time_request "$query"; done
    stop_viewer
    rm -rf m db kept
}

bench_blame_ranks() {
    COMPILER=mpicc compile ../programs/report/late_ranks.c
    bind_two hpcrun -q -o real ./late_ranks 2.1 2000 turns
    hpcstruct-lite real >/dev/null
    local count
    for count in 1000 10000; do
        cp -r real m && rm m/*.hpcrun
        "$BENCH_TOOLS/many_ranks" m $count 100 real/*.hpcrun
        time_large_job "$count ranks, copied from a real run of 2 s"
    done
}

bench_stuck_ranks() {
    local count
    for count in 1000 10000; do
        "$BENCH_TOOLS/made_up_job" m hang $count $((count / 100)) 80000 211
        time_large_job "$count made-up ranks with full timelines, which hang after 11 hours"
    done
}
