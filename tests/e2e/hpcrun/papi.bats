#!/usr/bin/env bats
# The tests of the perf_event component need a libpfm4 that knows this CPU. Where the system's does
# not, put one on LD_LIBRARY_PATH or in build/libpfm, as .ci/run does.
load ../helpers
load life
load sources

CLOCK=papi::perf::TASK-CLOCK
FAULTS=papi::perf::PAGE-FAULTS

need_papi() {
    need papi test -e "$BUILD/lib/hpclite/libhpcrun_papi.so"
    need_program papi_component_avail
}

need_sde() {
    need_papi
    need papi-sde-component grep -E '^Name: +sde ' <(papi_component_avail)
    known sde_counts.c -lsde
}

need_cpu_component() {
    export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$BUILD/libpfm
    need_papi
    need_perf software
    need papi-cpu-component grep -E '^Name: +perf_event ' <(papi_component_avail | sed -n '/^Active/,$p')
    known workloads.c
}

@test "a counter that cannot overflow is refused without an event that can" {
    need_sde
    run -1 hpcrun -o m -e sde:::demo::steps ./sde_counts 1
    [[ $output == *"-e CPUTIME"* ]]
}

@test "a counter that the program never defines is reported" {
    need_sde
    run -0 hpcrun -o m -e CPUTIME -e sde:::demo::absent true
    [[ $output == *"sde:::demo::absent stayed at 0"* ]]
}

@test "trying PAPI's events leaves no descriptor and no ignored signal behind" {
    need_sde
    # Signals 32 and 33 are libc's own, which make leaves ignored and a first thread claims.
    # shellcheck disable=SC2016 # For the inner shell.
    local look='echo $((0x$(sed -n "s/^SigIgn:.//p" /proc/$$/status) & ~(3 << 31))); ls /proc/$$/fd'
    [[ $(hpcrun -q -o m -e CPUTIME -e sde:::demo::steps sh -c "$look" 2>&1) == "$(sh -c "$look" 2>&1)" ]]
}

@test "a mistyped preset gets the nearest name" {
    need_papi
    run -1 hpcrun -o m -e PAPI_TOT_CYK true
    [[ $output == *"did you mean 'PAPI_TOT_CYC'"* ]]
}

@test "counters that threads share are counted once, and go to the threads that run" {
    need_sde
    hpcrun -q -o m -e CPUTIME -e sde:::demo::steps -e sde:::demo::items ./sde_counts 3
    local metric
    for metric in 'sde:::demo::steps (proxy)' 'sde:::demo::items (proxy)'; do
        is 12000 "$metric" .
        between 60 "$(paths "$metric" | percent heavy)" 90
        between 2500 "$(total "$metric" . --thread 2)" 5500
        between 0 "$(total "$metric" . --thread 0)" 100
    done
}

@test "a reading does not wait for a lock that the interrupted thread holds" {
    need_sde
    timeout 60 hpcrun -q -o m -e CPUTIME -e sde:::demo::locked ./sde_counts 1
    is 4000 'sde:::demo::locked (proxy)' .
    between 60 "$(paths 'sde:::demo::locked (proxy)' | percent heavy)" 90
}

@test "a late reading is divided among the samples that it missed" {
    need_sde
    hpcrun -q -o m -e CPUTIME -e sde:::demo::slow ./sde_counts 2
    is 8000 'sde:::demo::slow (proxy)' .
    between 60 "$(paths 'sde:::demo::slow (proxy)' | percent heavy)" 90
    between 3500 "$(total 'sde:::demo::slow (proxy)' . --thread 2)" 4500
}

@test "a forked child counts from the fork on" {
    need_sde
    hpcrun -q -o m -e CPUTIME -e sde:::demo::steps -e sde:::demo::items ./sde_counts 2 fork
    is 9000 'sde:::demo::steps (proxy)' .
    is 9000 'sde:::demo::items (proxy)' .
}

@test "what a shared counter counts during a pause is left out" {
    need_sde
    hpcrun -q -o m -e CPUTIME -e sde:::demo::steps ./sde_counts 0 pause
    is 2000 'sde:::demo::steps (proxy)' .
}

# lifetime_counts MODE COUNTER=TOTAL...
lifetime_counts() {
    need_sde
    known sde_lifetime.c -lsde
    local pairs=("${@:2}") pair
    hpcrun -q -o m -e CPUTIME@1000 -e "$(printf 'sde:::demo::%s ' "${pairs[@]%=*}")" ./sde_lifetime "$1" 2>said
    [[ ! -s said ]]
    for pair in "${pairs[@]}"; do
        between "${pair#*=}" "$(hpcreport --format json --metric "sde:::demo::${pair%=*}" m | jq .total)" "${pair#*=}"
    done
}

@test "groups and real numbers are exact" {
    lifetime_counts groups sum=8000 most=6000 halves=1000 quarters=500
}

@test "a counter can be removed while it is measured, and the others go on" {
    lifetime_counts remove passing=2000 called=1000 ones=2000
}

@test "a library can shut its counters down while they are measured" {
    lifetime_counts shutdown passing=4000 log:CNT=2000
}

@test "a recorder, which reads as a pointer, is not taken for a counter" {
    need_sde
    known sde_lifetime.c -lsde
    run -0 hpcrun -o m -e CPUTIME -e sde:::demo::log ./sde_lifetime shutdown
    [[ $output == *"define it as a counter?"* ]]
    is 0 'sde:::demo::log (proxy)' .
    run -1 hpcrun -o m -e CPUTIME -e sde:::demo::log:MAX ./sde_lifetime shutdown
    [[ $output == *quantiles* ]]
}

@test "the thread that reads shared counters never keeps a process alive" {
    need_sde
    build ends -Wno-infinite-recursion
    export OPTIONS='-e CPUTIME,sde:::demo::absent'
    unchanged ends main_leaves_first
    unchanged ends exits_last_thread
}

@test "overflows sample each thread, weighted by their periods" {
    need_cpu_component
    hpcrun -q -o m -e "$CLOCK@1000000" -e "$FAULTS@10" ./workloads threads spin_300ms touch_3000 spin_100ms
    between 480000000 "$(total perf::TASK-CLOCK spin_300ms)" 1800000000
    between 5800 "$(total perf::PAGE-FAULTS touch_3000)" 6100
}

@test "threads that are shorter than PAPI's period get their share" {
    need_cpu_component
    hpcrun -q -o m -e "$FAULTS@25" ./workloads short_threads
    between 7600 "$(total perf::PAGE-FAULTS touch_10)" 12400 # 10000, give or take 387
}

@test "@0 is read at other samples, in its own place beside another component" {
    need_cpu_component
    need_sde
    hpcrun -q -o m -e sde:::demo::absent -e papi::perf::MINOR-FAULTS@50 -e "$FAULTS@0" \
        ./workloads touch_3000 touch_1000
    between 4000 "$(total 'perf::PAGE-FAULTS (proxy)' .)" 4600
    between 2900 "$(total 'perf::PAGE-FAULTS (proxy)' touch_3000)" 3150
    is 0 'sde:::demo::absent (proxy)' .
}

@test "PAPI's events survive closed descriptors, fork and exec" {
    need_cpu_component
    hpcrun -q -o m -e "$FAULTS@10" ./workloads close_all touch_3000 fork touch_1000 exec touch_1000 3>&-
    between 2900 "$(total perf::PAGE-FAULTS touch_3000)" 3050
    between 1900 "$(total perf::PAGE-FAULTS touch_1000)" 2050
}

@test "a forked child, which loads PAPI anew, can be sampled where the old one lay" {
    need_cpu_component
    hpcrun -q -o m -e "$FAULTS@1" ./workloads fork fork touch_1000
    between 1000 "$(total perf::PAGE-FAULTS touch_1000)" 1050
}

@test "a program that uses PAPI itself keeps its counters" {
    need_cpu_component
    known uses_papi.c -lpapi
    run -0 hpcrun -q -o m -e "$CLOCK" ./uses_papi
    [[ $output == *"the program uses PAPI itself"* ]]
}

@test "presets and derived events work, here as defined on software counters" {
    need_cpu_component
    local pmu
    pmu=$(papi_component_avail | sed -n '0,/PMUs supported:/s/.*PMUs supported:.* //p')
    printf '%s\n' "CPU,$pmu" PRESET,PAPI_TLB_DM,NOT_DERIVED,perf::PAGE-FAULTS \
        PRESET,PAPI_TLB_TL,DERIVED_ADD,perf::MINOR-FAULTS,perf::PAGE-FAULTS >presets.csv
    export PAPI_CSV_EVENT_FILE=$PWD/presets.csv
    hpcrun -q -o m -e PAPI_TLB_TL -e PAPI_TLB_DM@20 ./workloads touch_3000 fork touch_1000
    between 2950 "$(total PAPI_TLB_DM touch_3000)" 3050
    between 5900 "$(total 'PAPI_TLB_TL (proxy)' touch_3000)" 6200
    between 1900 "$(total 'PAPI_TLB_TL (proxy)' touch_1000)" 2200
}

@test "presets overflow on hardware counters" {
    need_perf hardware
    need_cpu_component
    need papi-presets test "$(papi_avail -a | grep -cE '^PAPI_TOT_(CYC|INS) ')" = 2
    hpcrun -q -o m -e PAPI_TOT_CYC -e PAPI_TOT_INS@0 ./workloads spin_300ms spin_100ms
    between 60 "$(paths PAPI_TOT_CYC | percent spin_300ms)" 90
    between 60 "$(paths 'PAPI_TOT_INS (proxy)' | percent spin_300ms)" 90
}

@test "a program under ThreadSanitizer goes without PAPI's events, unharmed" {
    need_sde
    COMPILER=clang compile life/plain.c -fsanitize=thread -DROUNDS=100
    run -0 hpcrun -o m -e CPUTIME -e sde:::demo::steps setarch -R ./plain
    [[ $output == *"runs under ThreadSanitizer"*ok* ]]
}
