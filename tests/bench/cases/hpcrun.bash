# What hpcrun adds to a program's life, beside the peers.

# gperftools HZ: a prefix that samples a command by wall time, which no kernel tick limits.
gperftools() {
    echo "env LD_PRELOAD=$(gcc -print-file-name=libprofiler.so) CPUPROFILE=peer.prof" \
        "CPUPROFILE_REALTIME=1 CPUPROFILE_FREQUENCY=$1"
}

# race_life RUNS OPTIONS HZ COMMAND: HPCToolkit takes the same options as we do.
race_life() {
    local peers=()
    available "$(gcc -print-file-name=libprofiler.so)" && (($3 <= 4000)) && # its highest rate
        peers+=(gperftools "$(gperftools "$3") $4")
    available perf &&
        peers+=(perf "perf record -q -o peer.data -e task-clock -F $3 --call-graph dwarf $4")
    race -n "$1" -p 'rm -rf m peer.*' hpcrun "hpcrun -q -o m $2 $4" \
        HPCToolkit "\$HPCTOOLKIT/bin/hpcrun -o peer.m $2 $4" "${peers[@]}" alone "$4"
}

bench_startup() {
    title "start and exit, traced: /bin/true"
    race_life 15 -t 200 /bin/true
    title "start and exit, traced: a script that runs 200 programs"
    # shellcheck disable=SC2016 # The script expands it.
    echo 'for i in $(seq 200); do /bin/true; done' >script
    race_life 3 -t 200 'sh script'
}

bench_threads() {
    compile threads.c
    local work
    for work in 100 10000 '10000 100'; do
        title "threads created and joined: threads $work"
        race_life 15 '' 200 "./threads $work"
    done
}

bench_slowdown() {
    local rate program
    head -c 12000000 /dev/urandom | base64 >text
    printf '%s\n' 'def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)' 'fib(35)' >fib.py
    for program in 'gzip -kf text' '/usr/bin/python3 fib.py'; do
        for rate in 200 1000 10000; do
            title "whole-program slowdown at $rate Hz: $program"
            race_life 5 "-e REALTIME@$((1000000 / rate))" "$rate" "$program"
        done
    done
}
