# What one sample costs the thread that it interrupts: see detour.c.

# detour_race RUNS LINE ARGUMENTS LABEL PREFIX [LABEL PREFIX...]: the medians, over the runs, of
# the median and the mean on that line of detour's. The prefixes take turns.
detour_race() {
    local runs=$1 line=$2 arguments=$3 run i field text
    shift 3
    local labels=() prefixes=()
    while (($#)); do
        # shellcheck disable=SC2016
        if [[ $2 != *'$HPCTOOLKIT'* ]] || have_hpctoolkit; then labels+=("$1") prefixes+=("$2"); fi
        shift 2
    done
    rm -f runs.*
    for ((run = 0; run < runs; run++)); do
        for i in "${!labels[@]}"; do
            rm -rf m peer.*
            eval "${prefixes[i]} ./detour $arguments" 2>/dev/null | grep "^$line " >>"runs.$i"
        done
    done
    for i in "${!labels[@]}"; do
        text=
        for field in median mean; do
            text+=$(grep -o "${field}_ns=[0-9]*" "runs.$i" | cut -d = -f 2 | median |
                awk -v field=$field '{ printf "%s %7.2f us   ", field, $1 / 1000 }')
        done
        figure "${labels[i]}" "$text"
    done
}

# handler_race RUNS EVENT ARGUMENTS
handler_race() {
    detour_race "$1" handler "$3" "hpcrun $2" "hpcrun -o m -t -e $2" \
        "HPCToolkit $2" "\$HPCTOOLKIT/bin/hpcrun -o m -t -e $2"
}

bench_handler() {
    compile detour.c -fomit-frame-pointer
    compile floor.c -shared -fPIC -o floor.so
    local depth
    for depth in 16 64 512; do
        title "Time in the handler, $depth frames, traced"
        handler_race 2 REALTIME@500 $depth
        handler_race 1 CPUTIME@500 $depth
        if have_gperftools; then
            detour_race 1 handler "$depth 0.5" gperftools "$(gperftools 2000)"
        fi
    done
    title "Time in the handler, ten times as deep: 5,120 frames on 100 paths"
    handler_race 1 REALTIME@2000 '5120 1 100'
    title "The least for CPUTIME: a handler that only reads the thread's clock"
    detour_race 1 handler '16 1' floor 'env LD_PRELOAD=./floor.so FLOOR_CLOCK=cpu FLOOR_HZ=2000'
}

bench_interruption() {
    compile detour.c -fomit-frame-pointer
    compile floor.c -shared -fPIC -o floor.so
    title "The whole interruption, 64 frames, 2,000 a second"
    local peers=()
    available perf && peers+=("perf, without its process" "$(perf_record 2000)")
    have_samply && peers+=("samply, without its process" "$(samply_record 2000)")
    detour_race 3 gap '64 0.5' hpcrun 'hpcrun -o m -t -e REALTIME@500' \
        "an empty handler" 'env LD_PRELOAD=./floor.so FLOOR_CLOCK=real FLOOR_HZ=2000' \
        HPCToolkit "\$HPCTOOLKIT/bin/hpcrun -o m -t -e REALTIME@500" "${peers[@]}"
}
