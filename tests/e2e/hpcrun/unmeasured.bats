# What hpcrun misses has to show in the summary.
load ../helpers
load life

setup_file() {
    build threads
}

# missing LOW HIGH PLACE: the summary says that so many seconds were not measured there.
missing() {
    hpcreport --format json m >summary
    between "$1" "$(jq .run.unmeasured_seconds summary)" "$2"
    [[ $(hpcreport m | xargs -d '\n' | tr -s ' ') == *" were not measured, of "*" in $3"* ]]
}

@test "the time of a thread made by a raw clone is said to be missing" {
    hpcrun -q -o m threads raw_clone
    missing 0.28 0.45 'threads that hpcrun did not see start'
}

@test "the time of a thread that blocks signals in assembly is said to be missing" {
    hpcrun -q -o m threads blocks_unseen
    missing 0.25 0.4 'threads that took no samples'
}

@test "the time of a static child is said to be missing, and that of a measured one is not" {
    compile life/threads.c -static -o static
    hpcrun -q -o m sh -c './static raw_clone; threads outlived; true' 2>/dev/null
    missing 0.3 0.46 'child processes'
}

@test "a run without samples, whose static child did the work, is not called too short" {
    compile life/threads.c -static -o static
    hpcrun -q -o m -e CPUTIME@10000000 sh -c './static raw_clone; true' 2>/dev/null
    run -1 hpcreport m
    [[ $output == *"no samples in "*"went to child processes that were not measured"* ]]
}

@test "nothing is said to be missing from a run that was measured whole, or paused on purpose" {
    hpcrun -q -o m sh -c 'threads outlived; threads many_short 100 2; exec threads outlived'
    hpcreport m >summary
    hpcrun -q -o m -ds awk 'BEGIN { while (i++ < 1e7); }'
    hpcreport m >>summary
    run -1 grep 'not measured' summary
}

@test "nothing is said to be missing from a child that was killed, or beside a run with other events" {
    for event in CPUTIME REALTIME; do
        hpcrun -q -o $event -e $event sh -c 'threads killed; true'
        hpcreport $event >>summary
    done
    hpcreport "$(hpcmerge CPUTIME REALTIME)" >>summary
    run -1 grep 'not measured' summary
}

@test "a script that ends by exec of a static program is said to be measured in part" {
    compile life/threads.c -static -o static
    hpcrun -q -o m sh -c 'threads outlived; exec ./static outlived' 2>/dev/null
    [[ $(hpcreport m) == *'sh ended by starting a program that was not measured.'* ]]
}

@test "under a limit on address space the measurement gives way to the program's threads" {
    run -0 prlimit --as=200000000 hpcrun -o m -e REALTIME threads thousand_live
    [[ $output == "hpcrun: further threads run unmeasured"* ]]
    [[ $(grep -c unmeasured <<<"$output") == 1 ]]
    missing 0.1 5 'threads that there was no address space to measure'
}
