# What hpcrun adds to a program's life, beside the peers.

have_gperftools() {
    available "$(gcc -print-file-name=libprofiler.so)"
}

have_samply() {
    available samply || return
    (($(</proc/sys/kernel/perf_event_paranoid) <= 1)) ||
        { figure samply "needs kernel.perf_event_paranoid of 1 or less: left out" && false; }
}

# gperftools HZ: a prefix that samples a command by wall time, which no kernel tick limits.
gperftools() {
    echo "env LD_PRELOAD=$(gcc -print-file-name=libprofiler.so) CPUPROFILE=peer.prof" \
        "CPUPROFILE_REALTIME=1 CPUPROFILE_FREQUENCY=$1"
}

# perf_record HZ, samply_record HZ: the like. perf would wait a second for its BPF thread.
perf_record() {
    echo "perf record -q --no-bpf-event -o peer.data -e task-clock -F $1 --call-graph dwarf"
}

samply_record() {
    echo "samply record --save-only -o peer.json.gz --rate $1"
}

# race_life RUNS OPTIONS HZ COMMAND: HPCToolkit takes the same options as we do.
race_life() {
    local peers=()
    have_gperftools && (($3 <= 4000)) && peers+=(gperftools "$(gperftools "$3") $4") # its highest rate
    available perf && peers+=(perf "$(perf_record "$3") $4")
    have_samply && peers+=(samply "$(samply_record "$3") $4")
    race -n "$1" -p 'rm -rf m peer.*' hpcrun "hpcrun -q -o m $2 $4" \
        HPCToolkit "\$HPCTOOLKIT/bin/hpcrun -o peer.m $2 $4" "${peers[@]}" alone "$4"
}

bench_startup() {
    title "start and exit, traced: /bin/true"
    race_life 15 -t 200 /bin/true
    title "start and exit, traced: a script that runs 50 programs"
    # shellcheck disable=SC2016 # The script expands it.
    echo 'for i in $(seq 50); do /bin/true; done' >script
    race_life 3 -t 200 'sh script'
}

bench_keeping() {
    title "a run of two seconds whose 500 MB binary is copied into the measurements"
    echo '#include <time.h>
          int main(void) { struct timespec t; do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); while (t.tv_sec < 2); }' |
        gcc -O2 -x c - -o large
    head -c 500M /dev/urandom >>large
    race -n 3 -p 'rm -rf m' hpcrun 'hpcrun -q -o m ./large' alone ./large
    rm -rf m large
}

bench_threads() {
    compile threads.c
    compile swarm.c
    local work
    for work in 1000 10000 '10000 100'; do
        title "threads created and joined: threads $work"
        race_life 3 '' 200 "./threads $work"
    done
    for work in '10 100 20' '1 100 20' '1 1000 20'; do
        title "threads that grow their trees at once: swarm $work"
        race -n 3 -p 'rm -rf m' hpcrun "hpcrun -q -o m -e IO ./swarm $work" \
            HPCToolkit "\$HPCTOOLKIT/bin/hpcrun -o m -e IO ./swarm $work" alone "./swarm $work"
    done
}

bench_modules() {
    compile modules.c -ldl
    PROGRAMS=$ROOT/tests/programs compile call_paths/plugin.c -shared -fPIC
    local count
    for count in {1..1000}; do cp plugin "$count.so"; done
    for count in 100 1000; do
        title "libraries opened and sampled: modules $count"
        race -n 1 -p 'rm -rf m' hpcrun "hpcrun -q -o m -e REALTIME@200 ./modules $count" \
            HPCToolkit "\$HPCTOOLKIT/bin/hpcrun -o m -e REALTIME@200 ./modules $count" \
            alone "./modules $count"
    done
}

bench_long_trace() {
    local storage
    for storage in mapped write-behind; do
        title "the memory that a thread's trace holds, at 200 Hz: $storage"
        "$BENCH_TOOLS/long_trace" $storage 5 50
    done
}

# race_rates COMMAND: also says how many paths are partial at the highest rate.
race_rates() {
    local rate
    for rate in 200 1000 10000; do
        title "whole-program slowdown at $rate Hz: ${1##*/}"
        race_life 3 "-e REALTIME@$((1000000 / rate))" "$rate" "$1"
    done
    rm -rf m db
    eval "hpcrun -q -o m -e REALTIME@100 $1" &>/dev/null
    hpcmerge -o db m >/dev/null
    hpcreport --format=folded db >folded
    figure "partial paths" "$(partial_samples db) of $(all_samples db) samples"
}

# timer_figure LABEL PATTERN SECONDS: the time of those paths, beside the program's own timer.
timer_figure() {
    figure "$1" "$(cost "$2" <folded | awk '{ printf "%.3f", $1 / 1e6 }') s; by its own timer $3 s"
}

slow_down_gromacs() {
    prepare_gromacs 120 2.5
    # -reprod keeps FFTW from timing its plans.
    race_rates 'gmx mdrun -nt 1 -reprod -nobackup'
    timer_figure "neighbour search" 'do_md.*constructPairlist' "$(gromacs_seconds 'Neighbor search')"
    timer_figure PME 'do_md.*gmx_pme_do' "$(gromacs_seconds 'PME mesh')"
    timer_figure "time steps" do_md "$(gromacs_seconds Total)"
}

bench_slowdown() {
    race_rates "$(prepare_compiler <"$ROOT/tests/programs/call_paths/containers.cpp")"
    if available gmx; then slow_down_gromacs; fi
    available hpcc || return 0
    prepare_hpcc 1 500
    race_rates hpcc
}
