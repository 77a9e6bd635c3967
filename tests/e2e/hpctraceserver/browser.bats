# The viewer in a real browser. The steps of each test are in scenarios.js.
load ../helpers
load http

export BATS_TEST_TIMEOUT=300 # A browser is slow on a busy machine.

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    weave "$DB" 4 2 500
    compile two_loops.c
    hpcrun -o measured ./two_loops
    hpcmerge --no-traces -o untraced measured
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need browser find_browser
}

drive() {
    timeout -k 5 280 node "$BATS_TEST_DIRNAME/scenarios.js" "$@"
}

pair_percent() {
    printf '%.1f' "$(hpcreport --format folded "$DB" | percent pair_energy)"
}

@test "the timeline colours, zooms, pans and filters, and its stack leads to the profile" {
    start_viewer hpctraceserver "$DB"
    drive timeline "$URL"
}

@test "a timeline of many lines is sketched before all of them have come" {
    weave many 100 1 500
    start_viewer hpctraceserver many
    drive sketch "$URL"
}

@test "the tables and the flame graph work from the keyboard, and agree with hpcreport" {
    start_viewer hpctraceserver "$DB"
    drive tables "$URL" "$(pair_percent)"
}

@test "the URL restores the view, Back undoes a step, and markup in a name stays text" {
    start_viewer hpctraceserver "$DB"
    drive url,names,ranks "$URL"
}

@test "a database without traces opens, with its source as text" {
    start_viewer hpctraceserver "$BATS_FILE_TMPDIR/untraced"
    drive source "$URL"
}

@test "an exported page works from its file alone" {
    hpcreport --format html -o woven.html "$DB"
    drive names,tables,exported,ranks "file://$PWD/woven.html" "$(pair_percent)"
    hpcreport --format html -o untraced.html "$BATS_FILE_TMPDIR/untraced"
    drive source "file://$PWD/untraced.html"
}

@test "resident memory is drawn with the timeline, served and exported" {
    compile sources/peaks.c
    run -137 hpcrun -q -o m -t -e REALTIME ./peaks grows
    start_viewer hpctraceserver m
    drive memory "$URL"
    hpcreport --format html -o grown.html m
    drive memory "file://$PWD/grown.html"
}

@test "the heat map shows who sends to whom, served and exported" {
    need_program mpicc
    COMPILER=mpicc compile mpi/patterns.c -w
    run -3 ranks 3 hpcrun -q -e MPI -o m ./patterns
    start_viewer hpctraceserver m
    drive messages "$URL"
    hpcreport --format html -o page.html m
    drive messages "file://$PWD/page.html"
}
