load ../helpers
load call_paths

# Each program prints its pid. The names must be in the measurements once it has ended.
profile_runtime() {
    rm -rf m db
    timeout 100 hpcrun -q -o m -e CPUTIME@1000 "$@" >pid
    rm -f "/tmp/perf-$(<pid).map" jit-*.dump
    fold_paths
}

@test "code at a reused address has the name that it had then, even if that is published late" {
    need_x86
    compile generated/jit.c
    for mode in map late dump; do
        profile_runtime ./jit $mode
        for name in first second third; do
            share 10 "^main;$name;leaf[; ]" 60
        done
    done
}

@test "another user's perf map is not trusted" {
    need_x86
    need_root
    compile generated/jit.c
    profile_runtime ./jit foreign
    share 50 '^main;<generated code>;leaf[; ]' 100
}

@test "a perf map that is too large, or a damaged jitdump file, is refused once, and the program goes on" {
    need_x86
    compile generated/jit.c
    for mode in huge long damaged; do
        profile_runtime prlimit --as=4000000000 --cpu=10 ./jit $mode 2>said
        [[ $(grep -cE -- "-$(<pid)[.](map|dump) is damaged or too large" said) == 1 ]]
        share 50 '^main;<generated code>;leaf[; ]' 100
    done
}

@test "generated code that Python calls stands below its line" {
    need_x86
    compile generated/jit.c -shared -fPIC -Dmain=generate -o jit.so
    profile_runtime /usr/bin/python3 -c 'import ctypes
ctypes.CDLL("./jit.so").generate(1, (ctypes.c_char_p * 1)(b"map"))'
    share 5 '^<module>;.*;generate;second;leaf[; ]' 60
}

@test "node's functions have their names, from a perf map and from jitdump" {
    need_program node
    for flag in --perf-basic-prof --perf-prof; do
        profile_runtime node $flag -e 'function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) }
            const end = process.cpuUsage().user + 300000
            while (process.cpuUsage().user < end) fib(25)
            console.log(String(process.pid))'
        share 10 '[*^]fib ' 100
    done
}

@test "Java's methods have the names that it writes at exit" {
    need java command -v javac
    javac -d . "$PROGRAMS/generated/Spin.java"
    profile_runtime java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit -XX:+PreserveFramePointer Spin
    share 5 'Spin\.fib' 100
}

@test "Java writes them at SIGTERM too, as at a batch job's time limit" {
    need java command -v javac
    javac -d . "$PROGRAMS/generated/Spin.java"
    hpcrun -q -o m -e CPUTIME@1000 java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit \
        -XX:+PreserveFramePointer Spin waits >pid 3>&- &
    eventually test -s pid
    kill $!
    wait $! || true
    rm "/tmp/perf-$!.map"
    fold_paths
    share 5 'Spin\.fib' 100
}
