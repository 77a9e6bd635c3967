# How right blame and the imbalance finding are.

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
