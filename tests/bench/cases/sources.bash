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

bench_memleak_recursion() {
    compile recursion.c
    title 'ten times the depth: MEMLEAK, with an allocation at every level of a recursion'
    race -n 3 -p 'rm -rf m' 4000 'hpcrun -q -o m -e MEMLEAK ./recursion 4000' \
        40000 'hpcrun -q -o m -e MEMLEAK ./recursion 40000' alone './recursion 40000'
}

bench_io() {
    compile churn.c
    local work
    for work in 'write 10000' 'write 1000000'; do
        race_source IO "$work" HPCToolkit "$(hpctoolkit_with IO)"
    done
}

# Names are bounded, so ten times the files take ten times as long, in the same space.
bench_io_files() {
    PROGRAMS=$ROOT/tests/programs compile sources/files.c
    local count
    for count in 100000 1000000; do
        title "hpcrun -e IO: an open of each of $count files"
        race -n 3 -p 'rm -rf m' hpcrun "hpcrun -q -o m -e IO ./files numbered $count" alone "./files numbered $count"
        hpcrun -q -o "m$count" -e IO ./files numbered $count
        figure stored "$(du -k "m$count"/*.hpcrun | cut -f1) KiB"
        race -n 3 -p "rm -rf m$count-database" 'io view' "hpcreport --view io m$count"
    done
}

# nanoseconds THREADS COMMAND...: of a lock and an unlock, the median of five runs.
nanoseconds() {
    for _ in 1 2 3 4 5; do
        rm -rf m peer.*
        "${@:2}" 2>/dev/null | sed -n "s/^threads=$1 ns_per_pair=//p"
    done | median
}

bench_locks() {
    compile contended.c
    local threads rounds
    for rounds in 500000 5000000; do
        for threads in 1 2; do
            title "a lock and unlock in contended $rounds, $threads threads"
            figure hpcrun "$(nanoseconds $threads hpcrun -q -o m -e PTHREAD_WAIT ./contended $rounds) ns"
            if have_hpctoolkit; then
                figure HPCToolkit "$(nanoseconds $threads "$HPCTOOLKIT/bin/hpcrun" -o peer.m -e PTHREAD_WAIT ./contended $rounds) ns"
            fi
            figure alone "$(nanoseconds $threads ./contended $rounds) ns"
        done
    done
}

bench_page_faults() {
    compile churn.c
    compile event_floor.c -shared -fPIC -o floor.so
    local count
    for count in 2000 50000; do
        race_source page-faults:u@1 "fault $count" "$FLOOR" 'env LD_PRELOAD=./floor.so' \
            perf "$(perf_with -e page-faults:u -c 1)" HPCToolkit "$(hpctoolkit_with perf::PAGE-FAULTS@1)"
        race_source DATACENTRIC "fault $count" perf "$(perf_with -e page-faults -c 1 -d)"
    done
}

# HPCToolkit stays out of the kernel unless perf_event_paranoid is below 2, whoever runs it.
bench_perf_events() {
    compile churn.c
    local count
    for count in 20000 500000; do
        race_source task-clock:u@f1000 "spin $count" perf "$(perf_with -e task-clock:u -F 1000)" \
            HPCToolkit "$(hpctoolkit_with perf::TASK-CLOCK@f1000)"
    done
    for count in 500 10000; do
        race_source BLOCKTIME "block $count" perf "$(perf_with -e cs -c 1 --switch-events)"
    done
    title "saving the kernel's symbols, once for each job"
    race -n 5 -p 'rm -rf m peer.*' hpcrun 'hpcrun -q -o m -e task-clock true' \
        'without them' 'hpcrun -q -o m -e task-clock:u true' 'reading them' 'cat /proc/kallsyms'
}

bench_perf_threads() {
    compile churn.c
    local count
    for count in 100 5000; do
        title "hpcrun -e task-clock:u: $count threads created and joined"
        race -n 5 -p 'rm -rf m peer.*' hpcrun "hpcrun -q -o m -e task-clock:u ./churn thread $count" \
            HPCToolkit "$(hpctoolkit_with perf::TASK-CLOCK) ./churn thread $count" \
            'an event opened and closed' "./churn thread-with-event $count" alone "./churn thread $count"
    done
}

# spellings COUNT: that many names of one event, which differ in case.
spellings() {
    printf '%s\n' {m,M}{i,I}{n,N}{o,O}{r,R}-{f,F}aults | head -n "$1" | paste -sd,
}

bench_event_count() {
    compile churn.c
    title 'ten times the metrics: groups of 6 and of 60 perf events, churn fault 50000'
    race -n 3 -p 'rm -rf m' \
        6 "hpcrun -q -o m -e '{$(spellings 6)}@5' ./churn fault 50000" \
        60 "hpcrun -q -o m -e '{$(spellings 60)}@5' ./churn fault 50000" alone './churn fault 50000'
    local count
    for count in 6 60; do
        hpcrun -q -o "m$count" -e "{$(spellings $count)}@5" ./churn fault 50000
        figure "stored for $count" "$(du -sk "m$count"/*.hpcrun | cut -f1) KiB"
    done
    title 'merging those'
    race -n 3 -p 'rm -rf db' 6 'hpcmerge -o db m6' 60 'hpcmerge -o db m60'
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

total_of() {
    hpcreport --format json --metric "$1" m | jq .total
}

# heaptrack does not see memalign, which FFTW uses.
compare_with_heaptrack() {
    available heaptrack || return 0
    race -n 3 -p 'rm -rf m' MEMLEAK "hpcrun -q -o m -e MEMLEAK $1" heaptrack "heaptrack -o peer.heap $1" \
        alone "$1"
    eval "hpcrun -q -o m -e MEMLEAK $1" &>log
    heaptrack_print -H sizes peer.heap.* >log
    figure 'bytes allocated' \
        "$(total_of 'Bytes Allocated'); heaptrack $(awk '{ sum += $1 * $2 } END { printf "%.0f", sum }' sizes)"
    figure 'bytes at the peak' "$(total_of 'Bytes At Peak'); heaptrack $(sed -n 's/^peak heap memory consumption: //p' log)"
}

# strace also sees the dynamic loader's reads.
compare_with_strace() {
    available strace || return 0
    rm -rf m
    eval "hpcrun -q -o m -e IO $1 && strace -ff -o calls -e trace=read,readv,pread64,write,writev,pwrite64 $1" &>log
    hpcreport --view io --format json m >files.json
    figure 'bytes read' "$(jq '[.rows[].bytes_read] | add' files.json); strace $(cat calls.* | cost '^p?read.* = [0-9]+$')"
    figure 'bytes written' "$(jq '[.rows[].bytes_written] | add' files.json); strace $(cat calls.* | cost '^p?write.* = [0-9]+$')"
}

# every_source_on NAME COMMAND
every_source_on() {
    local racers=() events
    export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$BUILD/libpfm
    title "every source on $1"
    for events in IO DATACENTRIC task-clock:u BLOCKTIME papi::perf::TASK-CLOCK CPUTIME,sde:::any::counter; do
        if hpcrun -q -o m -e $events true 2>/dev/null; then racers+=("$events" "hpcrun -q -o m -e $events $2"); fi
    done
    race -n 3 -p 'rm -rf m' alone "$2" "${racers[@]}"
    compare_with_heaptrack "$2"
    compare_with_strace "$2"
}

bench_sources_compiler() {
    every_source_on cc1plus "$(prepare_compiler <"$ROOT/tests/programs/call_paths/containers.cpp")"
}

bench_sources_hpcc() {
    available hpcc || return 0
    prepare_hpcc 1 600
    every_source_on 'hpcc, one rank' hpcc
}

bench_sources_gromacs() {
    available gmx || return 0
    prepare_gromacs 100
    OMP_WAIT_POLICY=passive every_source_on gromacs 'gmx -quiet -nobackup mdrun -ntmpi 1 -ntomp 2 -pin off'
}
