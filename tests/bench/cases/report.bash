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

# The summary's prediction for a run with most atoms on one rank, and the same run balanced.
bench_report_prediction() {
    available lmp || return 0
    cat >in.uneven <<'END'
units lj
processors 2 1 1
boundary f p p
lattice fcc 0.8442
region box block 0 40 0 12 0 12
create_box 1 box
region filled block 0.5 22.5 0 12 0 12
create_atoms 1 region filled
mass 1 1.0
velocity all create 0.7 87287
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0 2.5
neigh_modify every 20 delay 0 check no
fix 1 all nve
fix 2 all wall/reflect xlo EDGE xhi EDGE
if "${balanced} == 1" then "balance 1.0 shift x 20 1.0"
run 600
END
    local balanced
    for balanced in 0 1; do
        ranks 2 hpcrun -q -o "m$balanced" lmp -in in.uneven -var balanced $balanced -log none -screen none
    done
    title "hpcreport's prediction for LAMMPS on 2 ranks, beside its balance command"
    figure predicted "$(hpcreport --format json m0 | jq -r '.findings[].text')"
    local -a names=(uneven balanced)
    for balanced in 0 1; do
        figure "${names[balanced]}, wall time" \
            "$(hpcreport --format json "m$balanced" | jq '.run.wall_seconds * 100 | round / 100') s"
        figure "${names[balanced]}, most work" \
            "$(hpcreport --view ranks --format json "m$balanced" | jq '[.rows[].work] | max * 100 | round / 100') s"
    done
}
