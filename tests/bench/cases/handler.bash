# What one sample costs the thread that it interrupts: see detour.c.

# detour_figures LABEL LINE COMMAND...: the medians, over three runs, of detour's median and mean.
detour_figures() {
    local label=$1 line=$2 field text=
    shift 2
    for _ in 1 2 3; do
        rm -rf m
        "$@" 2>/dev/null | grep "^$line "
    done >runs
    for field in median mean; do
        text+=$(grep -o "${field}_ns=[0-9]*" runs | cut -d = -f 2 | median |
            awk -v field=$field '{ printf "%s %7.2f us   ", field, $1 / 1000 }')
    done
    figure "$label" "$text"
}

bench_handler() {
    compile detour.c -fomit-frame-pointer
    local depth profiler
    profiler=$(gcc -print-file-name=libprofiler.so.0)
    for depth in 16 64 512; do
        title "Time in the handler, $depth frames, traced"
        detour_figures "hpcrun REALTIME@500" handler hpcrun -o m -t -e REALTIME@500 ./detour $depth
        if have_hpctoolkit; then
            detour_figures "HPCToolkit REALTIME@500" handler "$HPCTOOLKIT/bin/hpcrun" -o m -t -e REALTIME@500 ./detour $depth
        fi
        detour_figures "hpcrun CPUTIME@500" handler hpcrun -o m -t -e CPUTIME@500 ./detour $depth
        if have_hpctoolkit; then
            detour_figures "HPCToolkit CPUTIME@500" handler "$HPCTOOLKIT/bin/hpcrun" -o m -t -e CPUTIME@500 ./detour $depth
        fi
        if available "$profiler"; then
            detour_figures gperftools handler env LD_PRELOAD="$profiler" CPUPROFILE=m CPUPROFILE_REALTIME=1 CPUPROFILE_FREQUENCY=2000 ./detour $depth
        fi
    done
}

bench_interruption() {
    compile detour.c -fomit-frame-pointer
    compile floor.c -shared -fPIC -o floor.so
    title "The whole interruption, 64 frames, 2,000 a second"
    detour_figures hpcrun gap hpcrun -o m -t -e REALTIME@500 ./detour 64
    detour_figures "an empty handler" gap env LD_PRELOAD=./floor.so FLOOR_CLOCK=real FLOOR_HZ=2000 ./detour 64
    if have_hpctoolkit; then
        detour_figures HPCToolkit gap "$HPCTOOLKIT/bin/hpcrun" -o m -t -e REALTIME@500 ./detour 64
    fi
    if available perf; then
        detour_figures "perf, without its process" gap perf record -q -o m -e task-clock -F 2000 --call-graph dwarf ./detour 64
    fi
}
