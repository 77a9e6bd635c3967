load ../helpers
load life

setup_file() {
    build signals -lm
    build waits
}

# bats test_tags=racy
@test "a program keeps its own SIGPROF and interval timers" {
    unchanged signals own_profiler
    spent 60 'main;own_profiler;work'
}

@test "a program built with -pg writes its own profile too" {
    compile life/signals.c -lm -pg -o profiled
    unchanged ./profiled keeps_errno
    spent 60 ';work'
    rm gmon.out
    hpcrun -q -o m ./profiled keeps_errno
    [[ -s gmon.out ]]
}

@test "resetting every handler does not stop the samples" {
    unchanged signals resets_all
    spent 60 'main;resets_all;work'
}

@test "a program that catches every signal gets its own, and none of ours" {
    unchanged signals catches_all
    spent 60 'main;catches_all;work'
}

# bats test_tags=racy
@test "blocking every signal is believed by threads and the next program, and stops no sample" {
    unchanged signals blocks_all
    spent 60 'work_blocked;work'
}

@test "blocking every signal through syscall or sighold stops no sample" {
    unchanged signals blocks_raw
    spent 60 'main;blocks_raw;work'
    unchanged signals holds_each
    spent 60 'main;holds_each;work'
}

@test "a program starts with no floating-point exception raised" {
    unchanged signals tests_float_flags
}

# bats test_tags=racy
@test "sigwait, sigwaitinfo and signalfd get the program's signals only" {
    unchanged signals waits_for_signals
    spent 80 'main;waits_for_signals'
    spent 20 'waits_for_signals;work'
}

@test "errno survives samples" {
    unchanged signals keeps_errno
    OPTIONS='' unchanged signals keeps_errno
    spent 60 'keeps_errno;work'
}

@test "a program's signal stack and backtraces are its own" {
    unchanged signals signal_stacks
    spent 60 'main;signal_stacks;.*look_at_stack;in_handler'
}

# bats test_tags=racy
@test "a program may reuse every descriptor and change directory" {
    for storage in mapped write-behind; do
        HPCRUN_STORAGE=$storage OPTIONS='-t -e REALTIME@100' unchanged signals owns_descriptors
        spent 40 'main;owns_descriptors;work'
    done
    run -0 hpcrun -o m signals owns_descriptors 3>&-
    [[ $output == $'first open 3\ndata 0' && ! -s data ]]
}

@test "a rate too high for the handler backs off, and keeps the time" {
    OPTIONS='-r -e REALTIME@100' unchanged signals too_deep_for_rate
    fact true '.profiles[0] | .samples * 100000 < .wall_ns / 2'
    between 50000 "$(hpcreport --format folded --depth 4 m | cost too_deep_for_rate)" 1e12
}

# bats test_tags=racy
@test "no sleep ends early, and its time is its caller's" {
    unchanged waits sleeps
    spent 100 'main;sleeps;.*nanosleep'
}

# bats test_tags=racy
@test "no poll, select or epoll_wait ends early" {
    unchanged waits polls
    spent 120 'main;polls;'
}

# bats test_tags=racy
@test "no timed wait or socket timeout ends early, or never" {
    unchanged waits timed_waits
    spent 160 'main;timed_waits;'
    unchanged waits by_number
    spent 40 'main;by_number'
}

# bats test_tags=racy
@test "the program's own signals still interrupt its waits" {
    unchanged waits interrupted
    spent 80 'main;interrupted;'
}

# bats test_tags=racy
@test "an alarm that coincides with a sample interrupts what it does alone, and nothing else" {
    unchanged waits times_out
    unchanged waits never_interrupted
}

# bats test_tags=racy
@test "samples cut no transfer short" {
    unchanged waits transfers
    spent 20 'main;transfers;'
    unchanged waits batches
    spent 60 'main;batches'
}

@test "transfers are guarded under CPUTIME too, on a kernel whose CPU timers interrupt them" {
    need changing-personality setarch --uname-2.6 true
    [[ $(setarch --uname-2.6 hpcrun -q -o m printenv LD_PRELOAD) == *libhpcrun_timer.so* ]]
}

@test "waits are whole in a fortified program too" {
    compile life/waits.c -D_FORTIFY_SOURCE=2 -Wno-unused-result -o fortified
    unchanged ./fortified polls
    unchanged ./fortified timed_waits
}
