# hpcreport's views and formats on a small and a large database, beside perf where it does the same job.

# race_views DATABASE OPTION...
race_views() {
    local database=$1 view format racers=()
    shift
    for view in summary top-down bottom-up flat loops hot-path source ranks; do
        racers+=("$view" "hpcreport $* --view $view $database")
    done
    race -n 5 "${racers[@]}" diff "hpcreport $* --diff $database $database"
    racers=()
    for format in csv json; do
        for view in top-down flat; do
            racers+=("$view as $format" "hpcreport $* --view $view --format $format $database")
        done
    done
    for format in folded pprof svg html; do
        racers+=("$format" "hpcreport $* --format $format -o export $database")
    done
    race -n 3 "${racers[@]}"
}

# race_perf VIEW PERF_ARGUMENTS
race_perf() {
    title "hpcreport $1, beside perf $2"
    race -n 3 hpcreport "hpcreport $1 db" perf "perf $2 -i perf.data"
}

bench_report_small() {
    local script='import json; [json.loads(json.dumps(list(range(1000)))) for _ in range(20000)]'
    available python3 || return 0
    hpcrun -q -t -o m python3 -c "$script"
    hpcmerge -o db m >/dev/null
    title "hpcreport: a Python program ($(du -sh db | cut -f 1))"
    race_views db

    available perf || return 0
    # With stacks as deep as perf can copy, so that it too reaches main.
    perf record -q -F 200 --call-graph dwarf,65528 -o perf.data python3 -c "$script" || return 0
    race_perf '--view flat' 'report --stdio --no-children -g none'
    race_perf '--view top-down' 'report --stdio --children -g caller'
    race_perf '--view bottom-up' 'report --stdio --no-children -g callee'
    race_perf '--format folded' 'report --stdio --no-children -g folded'
}

bench_report_swarm() {
    compile swarm.c
    hpcrun -q -e IO -o m ./swarm
    hpcmerge -o db m >/dev/null
    title "hpcreport's summary of swarm ($(du -sh db | cut -f 1)), beside its merge"
    race -n 3 -p 'rm -rf again' summary 'hpcreport db' hpcmerge 'hpcmerge -o again m'
    title "hpcreport: swarm"
    race_views db
}
