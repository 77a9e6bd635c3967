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
