# The exported files, opened from disk, and the served viewer in Firefox. The steps of each test are
# in scenarios.js.
load ../helpers
load ../../viewer

export BATS_TEST_TIMEOUT=300 # A browser is slow on a busy machine.

find_firefox() {
    FIREFOX=$(command -v "${FIREFOX:-firefox-esr}") && [[ -d $ROOT/tests/node_modules/puppeteer-core ]]
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need firefox find_firefox
}

teardown() {
    stop_viewer
}

drive() {
    FIREFOX=$FIREFOX timeout -k 5 280 node "$BATS_TEST_DIRNAME/scenarios.js" "$@"
}

@test "a flame graph zooms, and can be searched again and again" {
    weave db 4 2 500
    hpcreport --format svg -o flame.svg db
    drive flame "file://$PWD/flame.svg" "$(hpcreport --format folded db | percent MPI_Allreduce)"
}

@test "an exported page has every kind of result, and answers as the server does" {
    measure_every_result m
    hpcreport --format html -o page.html m
    (($(stat -c %s page.html) < 2000000))
    start_viewer hpctraceserver m
    drive results "file://$PWD/page.html" "$URL"
}

@test "an exported page counts idle threads and hides libraries, also within a time window" {
    need_mpi
    COMPILER=mpicc compile report/uneven_ranks.c
    ranks 2 hpcrun -q -o m --detailed ./uneven_ranks 200 100
    hpcreport --format html -o page.html m
    hpcreport --format html --time 0.1: -o window.html m
    start_viewer hpctraceserver m
    drive switches "file://$PWD/page.html" "$URL" "file://$PWD/window.html" 0.1:
}

@test "findings lead to their evidence, in an exported page and in the served viewer" {
    for plot in first hang; do
        "$BUILD/tests/bench/tools/made_up_job" $plot $plot 4 1 8 307000
        hpcreport --format html -o $plot.html $plot
    done
    start_viewer hpctraceserver first
    drive findings "file://$PWD/first.html" "$URL" "file://$PWD/hang.html"
}
