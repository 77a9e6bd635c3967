#!/usr/bin/env bats
load ../hpcreport/report
load sources

MIB=1048576

@test "every run has its peak of resident memory, and says which rank had it" {
    known peaks.c
    # shellcheck disable=SC2016 # That shell expands it.
    local command='[ "$PMI_RANK" = 1 ] && exec ./peaks blocks; exec ./peaks'
    for rank in 0 1 2; do
        PMI_RANK=$rank PMI_SIZE=3 hpcrun -q -o m sh -c "$command"
    done
    between $((48 * MIB)) "$(ask .run.peak_resident_bytes m)" $((60 * MIB))
    hpcreport m | grep 'Memory: .* MiB resident at the peak, in rank 1'
    between 1 "$(ask .run.peak_resident_bytes --rank 2 m)" $((12 * MIB))
}

@test "a program's peak is not that of the one before its exec" {
    known peaks.c
    profile db ./peaks exec
    between $((40 * MIB)) "$(jq '.processes[] | select(.program == "peaks").peak_resident_bytes' db/run.json)" 1e9
    between 1 "$(jq '.processes[] | select(.program == "true").peak_resident_bytes' db/run.json)" $((12 * MIB))
}

@test "a process that grew until it was killed is told from one that was only killed" {
    known peaks.c
    hpcrun -q -o level -e REALTIME ./peaks level &
    run -137 hpcrun -q -o m -e REALTIME -e MEMLEAK ./peaks grows
    wait $! || true
    between $((79 * MIB)) "$(ask .run.peak_resident_bytes m)" $((95 * MIB))
    [[ $(ask '.doubts[] | select(.kind == "memory").text' m) == *"grew steadily until it was killed"* ]]
    is $((80 * MIB)) 'Bytes At Peak' makes_the_peak
    same "$(ask '[.doubts[].kind | select(. == "memory" or . == "ending")]' level)" '["ending"]'
}

@test "Bytes At Peak holds what was live at the high-water mark, and the finding leads with it" {
    known peaks.c
    hpcrun -q -o m -e MEMLEAK ./peaks blocks
    is $((40 * MIB)) 'Bytes At Peak' makes_the_peak
    is $((8 * MIB)) 'Bytes At Peak' stays
    is $((48 * MIB)) 'Bytes At Peak' .
    [[ $(ask '.findings[0] | .kind + .text' m) == "peak memory"*"40.0 MiB from makes_the_peak (peaks.c:"*stays* ]]
}

@test "anonymous mappings count for as much as is still mapped, and reserved addresses do not" {
    known peaks.c
    hpcrun -q -o m -e MEMLEAK ./peaks mappings
    is $((13 * MIB)) 'Bytes At Peak' ';maps[; ]'
    is $((3 * MIB)) 'Bytes At Peak' remaps
    is $((24 * MIB)) 'Bytes At Peak' .
    is 0 'Bytes Leaked' .
}

@test "a mapping with MAP_NORESERVE counts for the pages that were touched" {
    known peaks.c
    for ending in '' unmapped; do
        rm -rf m m-database
        hpcrun -q -o m -e MEMLEAK ./peaks reservations $ending
        is $((40 * MIB)) 'Bytes At Peak' reserves_too
        is $((48 * MIB)) 'Bytes At Peak' .
    done
}

# bats test_tags=racy
@test "a forked child may free and unmap before hpcrun's handler has run in it" {
    known peaks.c
    timeout -s KILL 60 hpcrun -q -o m -e MEMLEAK ./peaks forks
    is $MIB 'Bytes Leaked' stays
    is 0 'Bytes Freed' stays
}

# bats test_tags=racy
@test "the peak of several threads is right within a percent" {
    known peaks.c
    hpcrun -q -o m -e MEMLEAK ./peaks threads
    between 7920000 "$(total 'Bytes At Peak' makes_the_peak --all-threads)" 8000000
    between 0 "$(total 'Bytes At Peak' churns --all-threads)" 256
}

@test "the peak of a real program is within 2% of Massif's" {
    need_program valgrind
    # shellcheck disable=SC2016 # These are Perl's.
    local command=(perl -e 'my %seen = map { $_ => "x" x ($_ % 300) } 1 .. 8000')
    valgrind -q --tool=massif --depth=1 --peak-inaccuracy=0 --massif-out-file=massif "${command[@]}"
    hpcrun -q -o m -e MEMLEAK "${command[@]}"
    peak=$(sed -n 's/^mem_heap_B=//p' massif | sort -n | tail -n 1)
    between $((peak * 98 / 100)) "$(total 'Bytes At Peak' .)" $((peak * 102 / 100))
}
