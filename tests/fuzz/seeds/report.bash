seeds_formula() {
    printf '%s' 'CPI = cycles / instructions' >"$1/ratio"
    printf '%s' '-(CPUTIME (sec) + 1.5e3) * task-clock - leaked' >"$1/names"
    printf '%s\n' 'void std::vector<int, A<é> >::operator()<B>(int) const [clone .isra.0]' \
        'void std::vector<int, A<e> >::operator()<B>(int) const' >"$1/functions"
}

# pack_database DATABASE SEED
pack_database() {
    local name
    for name in meta.db profile.db cct.db trace.db run.json keyed_values.bin loops.bin; do
        cat "$1/$name" 2>/dev/null || true
        printf '<next file>'
    done >"$2"
}

seeds_database() {
    compile report/ledger.c
    compile report/uneven_threads.c -fopenmp
    hpcrun -q -o exact -e IO -e MEMLEAK ./ledger
    hpcrun -q -o timed -t -e CPUTIME -e DATACENTRIC ./uneven_threads 40 80 10
    "$BUILD/tests/bench/tools/made_up_job" hung hang 4 2 3 307000
    measure_every_result results
    compile sources/mutex_kinds.c
    hpcrun -q -o locked --detailed ./mutex_kinds deadlock || true
    local name
    for name in exact timed hung results locked; do
        pack_database "$(hpcmerge "$name")" "$1/$name"
    done
    pack_database "$ROOT/tests/stored/2/records-database" "$1/records"
    for name in small ping-pong; do
        [[ ! -d $SAMPLES ]] || pack_database "$SAMPLES/$name/database" "$1/$name"
    done
}
