load ../helpers
load life

setup_file() {
    build weights
    build switched -Wl,--no-as-needed -L"$BUILD/lib" -lhpctoolkit -Wl,-rpath,"$BUILD/lib"
}

@test "CPUTIME takes at least 100 samples a second, and reads a 70/30 split as that" {
    hpcrun -q -o m weights split
    between 950000 "$(folded | cost 'main;split')" 1050000
    between 66 "$(folded | percent ';seventy')" 74
    # A kernel that ticks 100 times a second cannot give more.
    fact true '.metrics[0].rate <= 0.01'
    # On a shared core a thread meets more or fewer ticks than its CPU time holds.
    between 0.5 "$(jq '.metrics[0] | .samples * .rate' m-database/run.json)" 1.6
}

@test "a period below the kernel's tick changes no total" {
    hpcrun -q -o m -e CPUTIME@100 weights system_calls
    between 360000 "$(folded | cost 'main;system_calls')" 440000
}

@test "time in a system call is its caller's" {
    unprivileged hpcrun -q -o m weights system_calls
    between 40 "$(folded | percent 'in_kernel;.*read')" 60
}

@test "REALTIME adds up to the time that passed, running or not" {
    wall=$(hpcrun -q -o m -e REALTIME@1000 weights prints_wall_time)
    between $((wall * 8 / 10)) "$(folded | cost work_and_sleep)" $((wall * 12 / 10))
    spent 200 nanosleep
}

@test "a further traced sample on a known path takes at most 16 bytes" {
    hpcrun -q -t -o m -e REALTIME@100 weights system_calls
    samples=$(jq '.metrics[0].samples' "$(hpcmerge m)/run.json")
    between 8 $(($(cat m/*.hpcrun | wc -c) / samples)) 16
}

@test "a process that measured little leaves a small file" {
    hpcrun -q -t -o m true
    between 1 "$(cat m/*.hpcrun | wc -c)" "$(getconf PAGESIZE)"
}

@test "the start and stop calls hold for all threads and forked children" {
    [[ $(switched) == 000 ]]
    [[ $(hpcrun -q -o m switched) == 110 ]]
    spent 100 at_start
    spent 100 while_on
    never while_off
}

@test "-ds waits for the start call" {
    [[ $(hpcrun -q -ds -o m switched) == 010 ]]
    spent 100 while_on
    never 'at_start|while_off'
}

@test "Fortran programs can start and stop" {
    compile life/switched.f90 -O0 -L"$BUILD/lib" -lhpctoolkit -Wl,-rpath,"$BUILD/lib"
    hpcrun -q -ds -o m ./switched
    spent 150 while_on
    never while_off
}
