# hpcreport's views and formats on small and large databases, beside the peers that do the same job.

REPORT_VIEWS=(summary top-down bottom-up flat loops hot-path source ranks)

# race_views RUNS DATABASE: every view as text, csv and json, and every export. Nothing is kept, so
# that the disk is not what is timed.
race_views() {
    local runs=$1 database=$2 view format racers=()
    for format in text csv json; do
        for view in "${REPORT_VIEWS[@]}"; do
            racers+=("$view as $format" "hpcreport --view $view --format $format -o /dev/null $database")
        done
        race -n "$runs" "${racers[@]}"
        racers=()
    done
    racers+=(diff "hpcreport --diff $database $database")
    for format in folded pprof svg html perfetto; do
        [[ $format == perfetto && ! -e $database/trace.db ]] ||
            racers+=("$format" "hpcreport --format $format -o /dev/null $database")
    done
    race -n "$runs" "${racers[@]}"
}

# race_perf RUNS VIEW PERF_ARGUMENTS: perf at its fastest; with inlined calls it takes minutes.
race_perf() {
    title "hpcreport $2, from the database and from measurements, beside perf $3"
    race -n "$1" -p 'rm -rf cold* && cp -al unmerged cold' database "hpcreport $2 db" \
        measurements "hpcreport $2 cold" perf "perf $3 --no-inline -i perf.data"
}

# report_compiler RUNS SAMPLES_A_SECOND: g++ at work on <regex>.
report_compiler() {
    local runs=$1 rate=$2 compiler
    read -ra compiler < <(prepare_compiler <<<'#include <regex>
bool match(const char *a, const char *b) { return std::regex_match(a, std::regex(b)); }')
    hpcrun -q -t -e "REALTIME@$((1000000 / rate))" -o m "${compiler[@]}"
    cp -a m unmerged
    hpcmerge -o db m >/dev/null
    title "hpcreport: a compiler, $(hpcreport --format json db | jq .run.samples) samples ($(du -sh db | cut -f 1))"
    race_views "$runs" db

    if available hpcproftt; then
        title "every context's values as text, beside hpcproftt"
        race -n "$runs" hpcreport 'hpcreport --view top-down --format csv db' \
            hpcproftt 'hpcproftt db/meta.db db/profile.db'
    fi
    available perf || return 0
    # With stacks as deep as perf can copy, so that it too reaches main.
    perf record -q -F "$rate" --call-graph dwarf,65528 -o perf.data "${compiler[@]}" || return 0
    race_perf "$runs" '--view flat' 'report --stdio --no-children -g none'
    race_perf "$runs" '--view top-down' 'report --stdio --children -g caller'
    race_perf "$runs" '--view bottom-up' 'report --stdio --no-children -g callee'
    race_perf "$runs" '--format folded' 'report --stdio --no-children -g folded'
}

bench_report_small() {
    report_compiler 3 200
}

bench_report_large() {
    report_compiler 1 2000
}

bench_report_swarm() {
    compile swarm.c
    hpcrun -q -e IO -o m ./swarm
    hpcmerge -o db m >/dev/null
    title "hpcreport's summary of swarm ($(du -sh db | cut -f 1)), beside its merge"
    race -n 3 -p 'rm -rf again' summary 'hpcreport db' hpcmerge 'hpcmerge -o again m'
    title "hpcreport: swarm"
    race_views 1 db
}

# race_tenfold WHAT SMALL LARGE: each of the two is the arguments of hpcreport.
race_tenfold() {
    title "hpcreport, every view as text and csv and the exports in turn: $1"
    race -n 3 once "bash every-view $2" tenfold "bash every-view $3"
}

bench_report_tenfold() {
    cat >every-view <<END
set -e
for view in ${REPORT_VIEWS[*]}; do
    hpcreport --view \$view -o /dev/null "\$@"
    hpcreport --view \$view --format csv -o /dev/null "\$@"
done
for format in \$EXPORTS; do
    hpcreport --format \$format -o /dev/null "\$@"
done
END
    local size
    local -x EXPORTS='folded pprof svg html'
    compile descent.c
    compile swarm.c
    for size in 1 10; do
        hpcrun -q -r -e IO -o m$size ./descent $((size * 10000))
        hpcrun -q -e IO -o n$size ./swarm 1 1 $((size == 1 ? 300 : 5000))
        hpcmerge -o deep$size m$size >/dev/null
        hpcmerge -o wide$size n$size >/dev/null
        weave many$size $((size * 1000)) 2 20
        weave long$size 8 2 $((size * 10000))
    done
    race_tenfold '10,000 and 100,000 frames deep' deep1 deep10
    race_tenfold "$(for size in 1 10; do hpcreport --view top-down --format csv wide$size | wc -l; done |
        paste -sd /) rows of the tree" wide1 wide10
    EXPORTS+=' perfetto'
    race_tenfold '2,000 and 20,000 threads' many1 many10
    race_tenfold 'a window of 160,000 and 1,600,000 trace records' '--time : long1' '--time : long10'

    hpcrun -q -e IO -e MEMLEAK -o metrics.m ./swarm 1 1 400
    hpcmerge -o metrics metrics.m >/dev/null
    EXPORTS=
    race_tenfold '1 metric, and 5 metrics with 5 formulas' '-m written metrics' \
        "$(printf -- '-m %s ' written read allocated freed leaked {a,b,c,d,e}=written/allocated) metrics"
}

# GROMACS prints the wall time of each phase of its time steps.
bench_report_gromacs() {
    available gmx || return 0
    prepare_gromacs 8000 4
    hpcrun -q -e REALTIME@1000 -o m gmx mdrun -ntmpi 1 -ntomp 2 &>gmx.log
    title "seconds in GROMACS's phases on the main thread, by hpcreport and by its own timers"
    local phase
    for phase in 'PME mesh/gmx_pme_do' 'PME 3D-FFT/gmx_parallel_3dfft_execute' 'PME spread/spread_on_grid'; do
        figure "${phase%/*}" "$(hpcreport --thread 0 --focus "^${phase#*/}\$" --format json m |
            jq '.in_focus * 1000 | round / 1000') $(gromacs_seconds "${phase%/*}")"
    done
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
