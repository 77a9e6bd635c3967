# The viewer in a real browser. The steps of each test are in scenarios.js.
load ../helpers
load ../../viewer

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    "$BUILD/tests/bench/tools/weave" woven 4 2 500
    compile two_loops.c
    hpcrun -o measured ./two_loops
    hpcmerge -o untraced measured
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    find_browser >reason || skip "$(<reason)"
    WOVEN=$BATS_FILE_TMPDIR/woven
}

teardown() {
    stop_viewer
}

drive() {
    timeout -k 5 100 node "$BATS_TEST_DIRNAME/scenarios.js" "$@"
}

pair_percent() {
    printf '%.1f' "$(hpcreport --format folded "$WOVEN" | percent pair_energy)"
}

@test "the timeline colours, zooms, pans and filters, and its stack leads to the profile" {
    start_viewer hpctraceserver "$WOVEN"
    drive timeline "$URL"
}

@test "the tables and the flame graph work from the keyboard, and agree with hpcreport" {
    start_viewer hpctraceserver "$WOVEN"
    drive tables "$URL" "$(pair_percent)"
}

@test "the URL restores the view, Back undoes a step, and markup in a name stays text" {
    start_viewer hpctraceserver "$WOVEN"
    drive url,names "$URL"
}

@test "a database without traces opens, with its source as text" {
    start_viewer hpctraceserver "$BATS_FILE_TMPDIR/untraced"
    drive source "$URL"
}

@test "an exported page works from its file alone" {
    hpcreport --format html -o woven.html "$WOVEN"
    drive names,tables,exported "file://$PWD/woven.html" "$(pair_percent)"
    hpcreport --format html -o untraced.html "$BATS_FILE_TMPDIR/untraced"
    drive source "file://$PWD/untraced.html"
}
