#!/usr/bin/env bats
load ../helpers
load sources

counts_every_call() {
    known io_calls.c "$@"
    printf '%050d' 7 | hpcrun -q -o m -e IO ./io_calls >out
    each_is 10 'IO Bytes Written' io_calls.c writes_
    each_is 10 'IO Bytes Read' io_calls.c reads_
    is 210 'IO Bytes Written' .
    is 200 'IO Bytes Read' .
    [[ $(sort -u out) == 123456789 && $(wc -c <data) == 170 ]]
}

@test "IO counts every kind of call exactly" {
    counts_every_call -O0 -U_FORTIFY_SOURCE
}

@test "IO counts the fortified and the 64-bit forms too" {
    counts_every_call -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64
    nm -D io_calls | grep -q __fread_chk
}

@test "fgets counts the whole of a line that holds a NUL" {
    known lines.c
    printf 'a\0bc\n\0\nlonger\0than the room\nend' >input
    hpcrun -q -o m -e IO ./lines <input
    is "$(wc -c <input)" 'IO Bytes Read' .
}

@test "scanf behaves as it does alone, and every byte of a pipe is counted" {
    known scans.c
    { seq -f '%g.5e3 word' 3000 && printf '1e+ %0280d 1e999 x 12' 3; } >input
    local unbuffered
    for unbuffered in '' yes; do
        rm -rf m
        ./scans ${unbuffered:+yes} <input >alone
        # shellcheck disable=SC2002 # A pipe has no position.
        cat input | hpcrun -q -o m -e IO ./scans ${unbuffered:+yes} >measured
        cmp alone measured
        is "$(wc -c <input)" 'IO Bytes Read' .
        is "$(wc -c <alone)" 'IO Bytes Written' .
    done
}

@test "IO follows threads, fork and exec, and stops during a pause" {
    known workloads.c
    hpcrun -q -o m -e IO ./workloads write_100 stop write_100 start fork write_100 exec threads write_100
    is 400 'IO Bytes Written' .
    is 400 'IO Bytes Written' ';write_100'
}

# bats test_tags=racy
@test "a signal handler's bytes count, and so does all that follows if it jumps away" {
    known interrupted_io.c
    local how
    for how in returns jumps; do
        rm -rf m
        timeout 60 hpcrun -q -o m -e IO -e REALTIME@200 ./interrupted_io $how
        is 200 'IO Bytes Written' on_alarm
        is 1000 'IO Bytes Written' afterwards
    done
}
