load ../helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile merge/stall.c -shared -fPIC -o stall.so
    compile merge/writes.c
    hpcrun -q -e IO -o m ./writes
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR/m" .
}

teardown() {
    touch go
}

# stalled TOOL FILE COMMAND: starts the command on a terminal, which `screen` records.
stalled() {
    rm -rf go screen m/structs m-database
    STALLED_TOOL=$1 STALLED_FILE=$2 ASAN_OPTIONS=verify_asan_link_order=0 SHELL=/bin/sh timeout 100 \
        script -qfec "LD_PRELOAD='$BATS_FILE_TMPDIR/stall.so' $3" /dev/null </dev/null >screen 3>&- &
}

# shows TOOL FILE PATTERN: the wait there draws such a line, and the report begins on a clean one.
shows() {
    stalled "$1" "$2" 'hpcreport --view flat m'
    eventually grep -qs "$3" screen
    touch go
    wait $!
    grep -q $'\r\033\\[K[^\r]*writes, flat' screen
    run ! grep -q ' s)' <(sed '1,/writes, flat/d' screen)
}

@test "every stage that hpcreport runs shows its progress on a terminal, also while it is held up" {
    shows hpcmerge .hpcrun 'measurements.* s)'
    shows hpcstruct-lite .hpcrun 'finding the sampled code \[ *\] *0% ([0-9]* s)'
    shows hpcstruct-lite .dwp 'analysing \[[# ]*\] *[0-9]*% ([0-9]* s)'
    shows hpcmerge .hpcstruct 'finding structure ([0-9]* s)'
    shows hpcreport m-database/meta.db 'reading the database ([0-9]* s)'
}

@test "the report's own wait shows, with the time that has passed" {
    mkfifo report
    stalled none none 'hpcreport -o report m'
    eventually grep -qs 'making the report ([1-9][0-9]* s)' screen
    grep -q writes report
    wait $!
}

@test "there is no progress without a terminal, or under hpcmerge -q" {
    stalled hpcstruct-lite .dwp 'hpcmerge -q m'
    sleep 0.6 # Twice what a line would wait for.
    touch go
    wait $!
    [[ $(<screen) == m-database$'\r' ]]
    stalled hpcstruct-lite .dwp 'hpcreport m 2>messages'
    sleep 0.6 # Twice what a line would wait for.
    touch go
    wait $!
    grep -q writes screen
    run ! grep -q $'\r' messages
}
