load ../helpers
load life

setup_file() {
    build threads
}

@test "pthreads and C11 threads are measured, and remember their creator" {
    unchanged threads creator
    spent 40 'work;in_thread'
    spent 40 'work_in_c11;in_c11_thread'
    fact 2 '[.creations[] | select(.creator != .profile and .context > 0)] | length'
}

@test "a library's constructor, and a thread that it starts, are measured" {
    compile life/early_library.c -shared -fPIC -fno-optimize-sibling-calls -o libearly.so
    compile life/threads.c -Wl,--no-as-needed "$PWD/libearly.so" -o early
    unchanged ./early many_short 0
    spent 40 'construct;in_constructor'
    spent 40 'work;in_early_thread'
    never partial
}

@test "a thread whose tiny stack is nearly full is measured" {
    unchanged threads tiny_stack
    spent 40 'fill_stack;in_thread'
}

# bats test_tags=racy
@test "cancelled threads keep their samples" {
    unchanged threads cancelled
    spent 40 work_until_cancelled
    fact 41 '[.profiles[] | .threads // 1] | add'
}

@test "threads end cleanly under ThreadSanitizer" {
    compile life/threads.c -fsanitize=thread -o checked
    need working-thread-sanitizer ./checked many_short 1
    unchanged ./checked many_short 20
    fact 21 '[.profiles[] | .threads // 1] | add'
}

@test "pthread_exit and the destructors of thread data are measured" {
    unchanged threads leaves
    spent 40 'destroy;in_destructor'
}

# bats test_tags=racy
@test "a thousand live threads need no descriptor" {
    unchanged threads thousand_live
    fact 1001 '.profiles | length'
    spent 400 'work_and_meet'
}

# bats test_tags=racy
@test "threads that learn the same code at once all get whole paths" {
    PROGRAMS=$ROOT/tests/bench compile swarm.c
    OPTIONS='-r -e IO' unchanged ./swarm 1 64 50
    folded --metric 'IO Bytes Written' >paths
    [[ $(cost . <paths) == 3200 && $(cost ';walk(;step_..){17}[; ]' <paths) == 3200 ]]
}

@test "threads that follow each other share one profile" {
    unchanged threads many_short 200
    fact '[1,200]' '[.profiles[] | .threads // 1]'
    fact '[200]' '[.creations[].threads]'
    grep -qF '<no thread>' "$(hpcmerge m)/meta.db"
}

@test "ten thousand short threads take as many profiles as live at once, and add up to their CPU time" {
    OPTIONS=-t unchanged threads many_short 10000 20
    fact '[true,10000]' '[(.profiles | length <= 21), ([.creations[].threads] | add)]'
    spent 300 'work_briefly;in_thread'
    cpu_us=$(jq '[.profiles[1:][].cpu_ns] | add / 1000 | floor' "$(hpcmerge m)/run.json")
    between $((cpu_us * 7 / 10)) "$(folded | cost '^<thread root>')" $((cpu_us * 12 / 10))
}

# bats test_tags=racy
@test "-m 0 gives each thread a profile" {
    OPTIONS='-m 0 -e REALTIME@200' unchanged threads many_short 200
    fact 201 '.profiles | length'
}

# bats test_tags=racy
@test "threads that libc starts for SIGEV_THREAD are measured" {
    unchanged threads notifications
    spent 60 'work_when_notified;in_thread'
}

@test "the trace of a thread that is alive at exit ends with an idle record" {
    OPTIONS=-t unchanged threads outlived
    traces=$(hpcmerge m)/trace.db
    # The second trace's header says where it ends; a record is a time and a context.
    number() { od -An -t "u$2" -j "$1" -N "$2" "$traces" | tr -d ' '; }
    section=$(number 24 8)
    end=$(number $(($(number "$section" 8) + $(number $((section + 12)) 1) + 16)) 8)
    [[ $(number $((end - 4)) 4) == 0 && $(number $((end - 16)) 4) != 0 ]]
    between 1 $(($(number $((end - 12)) 8) - $(number $((end - 24)) 8))) 1e7
}
