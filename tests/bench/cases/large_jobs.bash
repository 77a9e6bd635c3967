# Jobs of 1,000 and 10,000 ranks, with messages and blame.
# shellcheck source=../server.bash
source "$BENCH/server.bash"

# time_large_job TITLE [LABEL COMMAND...]: of the measurements in m, whose database is db.
time_large_job() {
    title "$1: $(du -shL m | cut -f1) in"
    race -n 1 -p 'rm -rf db' hpcmerge 'hpcmerge -q -o db m'
    figure 'the database' "$(du -sh db | cut -f1)"
    race -n 3 summary 'hpcreport db' stacks 'hpcreport --view stacks db' \
        'blame as json' 'hpcreport --metric Waiting --view top-down -f json db' "${@:2}"
    race -n 1 html 'hpcreport -f html -o /dev/null db'
    figure "the viewer's first page" "$(first_page db) ms"
    figure '  and the timeline' "$(first_page db 'tile?rows=1000&width=2000' blame) ms"
    rm -rf m db
}

bench_many_ranks() {
    available lmp || return 0
    sed 's/^run .*/run 500/' "$BENCH/slab.lmp" >in.slab
    ranks 2 --bind-to core hpcrun -q --detailed -o real lmp -in in.slab -log none >/dev/null
    hpcstruct-lite real >/dev/null
    local count
    for count in 1000 10000; do
        cp -r real m && rm m/*.hpcrun
        "$BENCH_TOOLS/many_ranks" m $count 100 real/*.hpcrun
        time_large_job "$count ranks, copied from an uneven run of LAMMPS under --detailed" \
            messages 'hpcreport --view messages db' 'peers as json' 'hpcreport --view messages --by peer -f json db'
    done
}

bench_stuck_ranks() {
    local count
    for count in 1000 10000; do
        "$BENCH_TOOLS/made_up_job" m hang $count $((count / 100)) 80000 211
        time_large_job "$count made-up ranks with full timelines, which hang after 11 hours"
    done
}
