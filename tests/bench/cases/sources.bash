# Each event source beside the peers that record the same thing with whole call paths.

# race_source EVENTS WORK [LABEL PEER]...: the program alone comes last.
race_source() {
    local events=$1 program="./churn $2" racers=()
    title "hpcrun -e $events: churn $2"
    hpcrun -q -o m -e "$events" true || return 0
    while (($# > 2)); do
        if [[ $3 == HPCToolkit ]] || available "$3"; then racers+=("$3" "$4 $program"); fi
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
    for work in 'malloc 20000' 'malloc 2000000' 'malloc 2000000 1000000' 'malloc 2000000 1000 2'; do
        race_source MEMLEAK "$work" heaptrack 'heaptrack -o peer.heap' HPCToolkit "$(hpctoolkit_with MEMLEAK)"
    done
}

bench_io() {
    compile churn.c
    local work
    for work in 'write 10000' 'write 1000000'; do
        race_source IO "$work" HPCToolkit "$(hpctoolkit_with IO)"
    done
}

bench_perf_events() {
    compile churn.c
    local count
    for count in 2000 100000; do
        race_source page-faults@1 "fault $count" perf "$(perf_with -e page-faults -c 1)" \
            HPCToolkit "$(hpctoolkit_with perf::PAGE-FAULTS@1)"
        race_source DATACENTRIC "fault $count" perf "$(perf_with -e page-faults -c 1 -d)"
        race_source BLOCKTIME "block $((count / 10))" perf "$(perf_with -e cs -c 1 --switch-events)"
        race_source task-clock@f1000 "spin $((count * 10))" perf "$(perf_with -e task-clock -F 1000)" \
            HPCToolkit "$(hpctoolkit_with perf::TASK-CLOCK@f1000)"
    done
}

bench_papi() {
    compile churn.c
    local count
    for count in 20000 1000000; do
        race_source papi::perf::TASK-CLOCK@1000000 "spin $count" \
            HPCToolkit "$(hpctoolkit_with papi::perf::TASK-CLOCK@1000000)"
        race_source CPUTIME,sde:::any::counter "spin $count"
    done
}
