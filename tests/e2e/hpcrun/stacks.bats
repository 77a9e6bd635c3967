load ../helpers
load call_paths

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile call_paths/stacks.c -fno-builtin
}

scenario() {
    profile "${@:2}" "$BATS_FILE_TMPDIR/stacks" "$1"
}

@test "main is directly below the main thread's root" {
    scenario plain
    mostly "^main;plain;leaf[; ]"
}

@test "a start routine is directly below its thread's root" {
    scenario in_thread
    mostly "${THREAD}start_routine;leaf[; ]"
}

@test "a path goes through the program's nested signal handlers" {
    scenario in_handlers
    mostly "^main;in_handlers;.*;outer_handler;.*;inner_handler;leaf[; ]"
}

@test "a path leads back from an alternate signal stack" {
    scenario on_alternate_stack
    mostly "^main;on_alternate_stack;.*;outer_handler;.*;inner_handler;leaf[; ]"
}

@test "a makecontext coroutine is a whole path that starts with its function" {
    scenario in_coroutine
    share 85 "^coroutine_body;leaf[; ]" 100
}

@test "so is a Boost fiber" {
    compile call_paths/fibers.cpp -lboost_context
    profile ./fibers
    mostly "^[^;]*fiber_entry.*fiber_work"
}

@test "the way from a finished coroutine to its successor is a whole path" {
    EVENT=REALTIME@200 scenario ending_coroutines
    grep setcontext folded
    run -1 grep -E "$PARTIAL.*;.*;setcontext" folded
}

@test "the handler of a call through a null pointer reaches main" {
    scenario calling_null
    mostly "^main;calling_null;[^;]*;fault_handler;inner_handler;leaf[; ]"
}

@test "paths stay whole during longjmp" {
    EVENT=REALTIME@200 scenario with_longjmp
    share 85 "^main;with_longjmp;jump_often[; ]" 100
    hardly_partial
}

@test "samples in a PLT stub reach main" {
    EVENT=REALTIME@200 scenario through_plt
    mostly "^main;through_plt[; ]"
    share 1 "^main;through_plt;abs@plt " 90
}

@test "realigned frames are walked at every instruction" {
    EVENT=REALTIME@200 scenario realigned
    mostly "^main;realigned[; ]"
    share 10 "main;realigned;realign;leaf[; ]" 95
}

@test "recursion 100,000 deep reaches main, compressed to its two ends" {
    scenario deep
    share 60 "^main;deep;descend;descend;leaf[; ]" 100
    share 0 "$PARTIAL" 0
}

@test "-r keeps every recursive frame" {
    scenario shallow -r
    mostly "^main;shallow(;descend){5};leaf[; ]"
}

@test "a path goes through generated code" {
    scenario generated
    mostly "^main;generated;<generated code>;plain;leaf[; ]"
}

@test "a smashed stack gives partial paths with their reason, and no fault" {
    scenario smashed
    share "${MOSTLY_PERCENT:-85}" "$PARTIAL.*;smash;leaf[; ]" 100
    hpcreport db | grep -i 'partial.*stack'
}

@test "exit handlers are whole paths below exit" {
    scenario after_main
    mostly "^exit;.*finish;leaf[; ]"
}

@test "constructors of the program and its libraries are whole paths of the main thread" {
    compile call_paths/constructor.c -shared -fPIC -DNAME=set_up_library -o libearly.so
    compile call_paths/stacks.c "$PROGRAMS/call_paths/constructor.c" -Wl,--no-as-needed "$PWD/libearly.so"
    profile ./stacks plain
    share 20 "^set_up_library[; ]" 37
    share 20 "^(__libc_csu_init;)?set_up[; ]" 37
    share 0 "$PARTIAL" 0
}

@test "libunwind takes the frames that no compact rule expresses, in samples and in wrappers" {
    compile call_paths/odd_frames.c
    local path="^main;outer;by_register;middle;by_expression;inner;by_register;leaf[; ]"
    profile ./odd_frames outer
    mostly "$path"
    EVENT=MEMLEAK profile ./odd_frames outer
    grep -E "$path" folded
}

@test "assembly whose table omits its frame is walked by its instructions" {
    compile call_paths/odd_frames.c
    profile ./odd_frames multiply
    mostly "^main;multiply;kernel "
}

@test "an entry point is a whole path, even where its table gives it a caller" {
    compile call_paths/odd_frames.c -Wl,--entry=slow_entry
    profile ./odd_frames multiply
    grep '^slow_entry ' folded
    share 0 "$PARTIAL" 0
}
