#!/usr/bin/env bats
load ../helpers
load sources

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need_perf software
    need 4-KiB-pages test "$(getconf PAGESIZE)" = 4096
    known variables.c -DLIBRARY -shared -fPIC -o libtable.so
}

# measure [FLAG...]
measure() {
    known variables.c "$@" -L. -ltable -Wl,-rpath,"$PWD"
    hpcrun -q -o m -e DATACENTRIC ./variables
}

BY_VARIABLE='FAULTS (by variable)'
ACCESS='<memory access call-path>'

statics_are_named() {
    is 300 "$BY_VARIABLE" "<datacentric>;<static variable>;program_grid[^;]*;$ACCESS;main;touch"
    is 200 "$BY_VARIABLE" "<static variable>;library_table[^;]*;$ACCESS;main;touch"
}

@test "first touches go to static variables, heap blocks and the unknown" {
    measure -fPIE -pie
    statics_are_named
    is 1000 "$BY_VARIABLE" "<datacentric>;<heap allocation>;main;allocate_matrix;$ACCESS;"
    is 70 "$BY_VARIABLE" "<unknown attribute>;$ACCESS;main;touch_mapping;touch"
    is 50 "$BY_VARIABLE" "allocate_first;$ACCESS"
    is 80 "$BY_VARIABLE" "allocate_second;$ACCESS"
    is $((1000 * 4096)) 'Size (byte)' allocate_matrix
}

@test "DATACENTRIC_MIN_BYTES sets the least size of a variable, and must be a number" {
    DATACENTRIC_MIN_BYTES=$((2000 * 4096)) measure
    is 0 "$BY_VARIABLE" "(allocate_matrix|program_grid[^;]*);$ACCESS"
    is 80 "$BY_VARIABLE" "allocate_second;$ACCESS"
    DATACENTRIC_MIN_BYTES=4k run -1 hpcrun -o m -e DATACENTRIC true
    [[ $output == *"DATACENTRIC_MIN_BYTES is '4k', and must be a number"* ]]
}

@test "variables are named in a program at a fixed address" {
    measure -fno-PIE -no-pie
    statics_are_named
}

@test "each thread shows the part of an array that it touched first" {
    measure
    is 400 "$BY_VARIABLE" "allocate_matrix;$ACCESS;main;touch" --thread 0
    is 600 "$BY_VARIABLE" "allocate_matrix;$ACCESS;worker;touch" --thread 1
    is 0 "$BY_VARIABLE" "allocate_matrix;$ACCESS;main" --thread 1
}

@test "no total doubles" {
    measure
    is "$(total FAULTS .)" "$BY_VARIABLE" '<datacentric>'
    is 0 FAULTS '<datacentric>'
    between 1700 "$(total FAULTS ';touch ')" 1705
}

@test "the size of variables is never the metric that a report starts with" {
    known variables.c -L. -ltable -Wl,-rpath,"$PWD"
    hpcrun -q -o m -e DATACENTRIC -e IO -e MEMLEAK ./variables
    hpcreport --view flat m >report
    grep -E 'total (FAULTS|Bytes Allocated)' report
}

@test "loads and stores are sampled by variable where the hardware can" {
    need_perf hardware
    need perf-memory-events compgen -G '/sys/bus/event_source/devices/cpu*/events/mem-loads'
    measure
    hpcreport --format json m | grep -q 'MEM-Load (by variable)'
}
