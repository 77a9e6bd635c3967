# Each event source beside the peers that record the same thing with whole call paths.

FLOOR='an empty handler'

# race_source EVENTS WORK [LABEL PEER]...: the program alone comes last.
race_source() {
    local events=$1 program="./churn $2" racers=()
    title "hpcrun -e $events: churn $2"
    hpcrun -q -o m -e "$events" true || return 0
    while (($# > 2)); do
        if [[ $3 == HPCToolkit || $3 == "$FLOOR" ]] || available "$3"; then racers+=("$3" "$4 $program"); fi
        shift 2
    done
    race -n 3 -p 'rm -rf m peer.*' hpcrun "hpcrun -q -o m -e $events $program" "${racers[@]}" \
        alone "$program"
}

hpctoolkit_with() {
    echo "\$HPCTOOLKIT/bin/hpcrun -o peer.m -e $1"
}

perf_with() {
    echo "perf record -q -o peer.data --call-graph dwarf $*"
}

bench_memleak() {
    compile churn.c
    local work
    for work in 'malloc 20000' 'malloc 2000000'; do
        race_source MEMLEAK "$work" heaptrack 'heaptrack -o peer.heap' HPCToolkit "$(hpctoolkit_with MEMLEAK)"
    done
    # Many live blocks, and two threads.
    for work in 'malloc 1000000 500000' 'malloc 1000000 1000 2'; do
        race_source MEMLEAK "$work" heaptrack 'heaptrack -o peer.heap'
    done
}

bench_io() {
    compile churn.c
    local work
    for work in 'write 10000' 'write 1000000'; do
        race_source IO "$work" HPCToolkit "$(hpctoolkit_with IO)"
    done
}

bench_page_faults() {
    compile churn.c
    compile event_floor.c -shared -fPIC -o floor.so
    local count
    for count in 2000 50000; do
        race_source page-faults:u@1 "fault $count" "$FLOOR" 'env LD_PRELOAD=./floor.so' \
            perf "$(perf_with -e page-faults:u -c 1)" HPCToolkit "$(hpctoolkit_with perf::PAGE-FAULTS@1)"
    done
    race_source DATACENTRIC "fault $count" perf "$(perf_with -e page-faults -c 1 -d)"
}

# HPCToolkit stays out of the kernel unless perf_event_paranoid is below 2, whoever runs it.
bench_perf_events() {
    compile churn.c
    local count
    for count in 20000 500000; do
        race_source task-clock:u@f1000 "spin $count" perf "$(perf_with -e task-clock:u -F 1000)" \
            HPCToolkit "$(hpctoolkit_with perf::TASK-CLOCK@f1000)"
    done
    race_source task-clock@f1000 'spin 20000' perf "$(perf_with -e task-clock -F 1000)"
    race_source BLOCKTIME 'block 10000' perf "$(perf_with -e cs -c 1 --switch-events)"
}

bench_papi() {
    export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$BUILD/libpfm # if .ci/run has made it
    compile churn.c
    [[ -e $BUILD/lib/hpclite/libhpcrun_papi.so ]] || return 0
    compile event_floor.c -shared -fPIC -o floor.so -DPAPI_EVENT='"perf::TASK-CLOCK"' -DPERIOD=200000 -lpapi
    local count event=papi::perf::TASK-CLOCK@200000
    for count in 20000 500000; do
        race_source $event "spin $count" "$FLOOR" 'env LD_PRELOAD=./floor.so' HPCToolkit "$(hpctoolkit_with $event)"
        race_source CPUTIME,sde:::any::counter "spin $count"
    done
}
