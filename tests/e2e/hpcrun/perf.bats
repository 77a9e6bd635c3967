#!/usr/bin/env bats
load ../helpers
load sources

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need_perf software
    known workloads.c
}

faults_are_right() {
    between 3000 "$(total page-faults touch_3000)" 3010
    between 1000 "$(total page-faults touch_1000)" 1010
}

# task-clock also counts the time that a hypervisor takes away, so only its lower bounds are tight.
times_are_right() {
    between 260000000 "$(total task-clock spin_300ms)" 900000000
    between 80000000 "$(total task-clock spin_100ms)" 600000000
    between 350000000 "$(total task-clock .)" 1200000000
}

weight_of_a_sample() {
    hpcreport --format json m | jq '.total / .run.samples'
}

@test "page faults are counted exactly by call path" {
    hpcrun -q -o m -e page-faults@1 ./workloads touch_3000 touch_1000
    faults_are_right
}

@test "a period from -c, a precision suffix and any case give the same totals" {
    hpcrun -q -o m -c 50 -e PAGE-FAULTS:P ./workloads touch_3000 touch_1000
    between 2800 "$(total PAGE-FAULTS touch_3000)" 3100
    between 850 "$(total PAGE-FAULTS touch_1000)" 1100
}

@test "the default frequency loses little of a burst" {
    hpcrun -q -o m -e page-faults ./workloads touch_3000 touch_1000
    between 2900 "$(total page-faults touch_3000)" 3050
    between 900 "$(total page-faults touch_1000)" 1100
}

@test "task-clock by frequency shows a known split, and can be traced" {
    hpcrun -q -t -o m -e task-clock@f1000 ./workloads spin_300ms spin_100ms
    times_are_right
    hpcmerge -o db m
    (($(stat -c %s db/trace.db) > 200 * 12))
}

@test "a group's other events are read at its leader's samples" {
    hpcrun -q -o m -e '{page-faults, minor-faults}@10' ./workloads touch_3000 touch_1000
    between 2900 "$(total minor-faults touch_3000)" 3030
    between 900 "$(total minor-faults touch_1000)" 1030
}

@test "events survive closed descriptors, fork and exec" {
    hpcrun -q -o m -e '{page-faults,minor-faults}@1' ./workloads close_all touch_3000 fork touch_1000 exec spin_100ms 3>&-
    faults_are_right
    between 3000 "$(total minor-faults touch_3000)" 3010
}

@test "each thread has its own events, and a pause counts nothing" {
    hpcrun -q -o m -e page-faults@1 ./workloads stop touch_3000 start threads touch_1000
    is 0 page-faults touch_3000
    between 2000 "$(total page-faults touch_1000)" 2020
}

@test "a new thread's events take no descriptor from the program, and need none" {
    known opens_among_threads.c
    hpcrun -q -o m -e '{page-faults,minor-faults}@1' ./opens_among_threads
    between 3000 "$(total page-faults touch_10)" 3100
    rm -r m
    hpcrun -q -o m -e page-faults@1 ./opens_among_threads full
    between 3000 "$(total page-faults touch_10)" 3100
}

@test "threads that are shorter than the period get their share, also of a group" {
    hpcrun -q -o m -e page-faults@25 ./workloads short_threads
    between 7600 "$(total page-faults touch_10)" 12400 # 10000, give or take 387
    rm -r m
    hpcrun -q -o m -e '{page-faults,minor-faults}@25' ./workloads short_threads
    between 10000 "$(total page-faults touch_10)" 10100
    between 8900 "$(total minor-faults touch_10)" 10100 # A sample comes before its fault is served.
}

@test "the program keeps its own SIGTRAP" {
    hpcrun -q -o m -e page-faults@1 ./workloads trap touch_3000
    faults_are_right
}

@test "a kernel that cannot defer the signal gives the same counts" {
    need changing-personality setarch --uname-2.6 true
    setarch --uname-2.6 hpcrun -q -o m -e page-faults@1 ./workloads close_all touch_3000 fork touch_1000 3>&-
    faults_are_right
}

@test "a kernel that cannot defer the signal cuts no transfer short" {
    need changing-personality setarch --uname-2.6 true
    compile life/waits.c
    ./waits transfers >alone
    timeout 60 setarch --uname-2.6 hpcrun -q -o m -e task-clock@f5000 ./waits transfers >measured
    diff alone measured
}

@test "a clock keeps to its least period, however the rate is written" {
    local rate
    for rate in 1 f90000; do
        rm -rf m
        timeout 60 hpcrun -q -o m -e task-clock@$rate ./workloads spin_300ms spin_100ms
        times_are_right
        between 97000 "$(weight_of_a_sample)" 1000000
    done
}

@test "a rate that the handler cannot keep up with backs off and stays rightly weighted" {
    timeout 60 hpcrun -q -o m -e task-clock@100000 ./workloads deep spin_300ms spin_100ms
    between 150000 "$(weight_of_a_sample)" 10000000
    between 200000000 "$(total task-clock spin_300ms)" 900000000
    between 70000000 "$(total task-clock spin_100ms)" 600000000
}

@test "faults within one system call are all counted, and do not cut it short" {
    need_perf kernel
    hpcrun -q -o m -e page-faults@1 ./workloads read_5000_pages touch_1000
    between 5000 "$(total page-faults read_5000_pages)" 5050
    between 1000 "$(total page-faults touch_1000)" 1010
}

@test "a thread that ends after one long system call has all of its faults" {
    need_perf kernel
    local rate
    for rate in 1 25 f300; do
        rm -rf m
        hpcrun -q -o m -e page-faults@$rate ./workloads threads read_5000_pages
        between 9900 "$(total page-faults read_5000_pages)" 10200
    done
}

@test "BLOCKTIME charges waiting to the call that waited, without waking it" {
    need_perf kernel
    hpcrun -q -o m -e BLOCKTIME ./workloads spin_100ms sleep_200ms
    between 195000 "$(total BLOCKTIME sleep_200ms)" 60000000
    between 10 "$(total CNTXT_SWTCH sleep_200ms)" 100
    is 0 BLOCKTIME spin_100ms
}

@test "BLOCKTIME is whole when one call blocks more often than the kernel can report" {
    need_perf kernel
    hpcrun -q -o m -e BLOCKTIME ./workloads write_slowly
    between 450000 "$(total BLOCKTIME 'write_slowly;[^;]*write')" 60000000
}

@test "kernel frames have names, and no real kernel address is saved" {
    need_perf kernel
    local address
    address=$(awk '$3 == "schedule" { print $1; exit }' /proc/kallsyms)
    need kernel-addresses test "${address//0/}"
    hpcrun -q -o m -e BLOCKTIME ./workloads sleep_200ms
    paths BLOCKTIME | grep -E 'sleep_200ms.*nanosleep \[vmlinux\];.*schedule \[vmlinux\]'
    run ! grep -r "$address" m/kernel_symbols
}

@test "without privileges, events of the kernel are refused instead of staying at 0" {
    need no-perf-kernel-events fails can_count kernel
    run -1 hpcrun -o m -e context-switches true
    [[ $output == *perf_event_paranoid* || $output == *"Linux 6.1"* ]]
    run -1 hpcrun -o m -e BLOCKTIME true
    [[ $output == *REALTIME* ]]
}

@test "cycles and instructions show a known split" {
    need_perf hardware
    hpcrun -q -o m -e '{cycles:P,instructions}@f1000' ./workloads spin_300ms spin_100ms
    between 60 "$(paths cycles | percent spin_300ms)" 90
    between 60 "$(paths instructions | percent spin_300ms)" 90
}
