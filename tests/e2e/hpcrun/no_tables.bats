load ../helpers
load call_paths

# A copy of hpcrun whose bounds server is the script on stdin.
install_with_server() {
    mkdir -p tree/bin tree/lib
    cp "$BUILD/bin/hpcrun" tree/bin
    cp -r "$BUILD/lib/hpclite" tree/lib
    cat >tree/bin/hpcfnbounds
    chmod +x tree/bin/hpcfnbounds
    PATH=$PWD/tree/bin:$PATH
}

# Without -g, which would bring .debug_frame.
compile_bare() {
    compile "call_paths/$1.c" "${WITHOUT_TABLES[@]}" -g0 "${@:2}"
}

install_with_telltale_server() {
    install_with_server <<<"#!/bin/sh
        echo \$\$ >'$PWD/started'; $1"
}

@test "code without tables, frame pointers or returns is walked without the bounds server" {
    compile_bare no_tables
    install_with_telltale_server exit
    profile ./no_tables
    [[ ! -e started ]]
    mostly "^main;outer;middle;leaf[; ]"
}

@test "the same holds when the program is stripped" {
    compile_bare no_tables -s
    profile ./no_tables
    mostly "^([^;]+;){3}[^;]+"
}

@test "Clang's code without tables is walked at every instruction" {
    COMPILER=clang compile_bare stacks -fno-builtin
    for scenario in through_plt realigned in_handlers; do
        EVENT=REALTIME@200 profile ./stacks $scenario
        share 95 "^main;${scenario}[; ]" 100
    done
}

@test "the stubs in a program with tables never start the bounds server" {
    compile call_paths/loading.c -ldl
    compile call_paths/plugin.c -shared -fPIC -o libfirst.so
    cp libfirst.so libother.so
    install_with_telltale_server exit
    EVENT=REALTIME@100 profile ./loading many_cycles
    [[ ! -e started ]]
}

@test "realigned frames and recursion are exact, by their instructions and by .debug_frame" {
    for flags in '-O1 -g0' '-O2 -g0' '-O2 -g'; do
        # shellcheck disable=SC2086 # Two flags.
        compile_bare frames $flags
        profile ./frames
        mostly "^main;(aligned|descend;descend|aligned_for_good);leaf[; ]"
        for path in aligned 'descend;descend' aligned_for_good; do
            share 5 "^main;$path;leaf[; ]" 80
        done
    done
}

@test "assembly may call without a frame, keep its old stack pointer anywhere, or need .debug_frame" {
    need_x86
    compile_bare frames
    profile ./frames by_hand
    share 0 "$PARTIAL" 0
    for function in frameless old_sp_in_register old_sp_in_frame by_table_alone; do
        share 5 "^main;by_hand;$function;count_down " 60
    done
}

@test "hardly any path is partial in an interpreter whose tables were removed" {
    objcopy -R .eh_frame -R .eh_frame_hdr /usr/bin/python3 python
    install_with_telltale_server exit
    PYTHONHOME=/usr profile ./python -c '
import json, time
while time.process_time() < 0.6:
    json.loads(json.dumps(sorted(({"n": str(i**0.5)} for i in range(100)), key=lambda row: row["n"])))'
    share 0 "$PARTIAL" 3
}

@test "hardly any path in x264's assembly is partial" {
    need_x86
    head -c $((352 * 288 * 3 * 5)) /dev/urandom >noise.yuv
    EVENT=CPUTIME@f1000 profile x264 --quiet --no-progress --threads 1 --input-res 352x288 --preset slow -o film noise.yuv
    between 0 "$(partial_samples db)" $(($(all_samples db) / 200))
}

@test "the bounds server mends a frame that its code does not explain, and no child shows" {
    compile_bare frames
    profile ./frames served
    share 10 "^main;after_a_last_call;for_good[; ]" 100
}

@test "the server's time is not taken for that of an unmeasured child" {
    need_x86
    compile_bare frames
    install_with_telltale_server "exec /usr/bin/python3 -Ic 'import time
while time.process_time() < 0.12: pass'"
    profile ./frames served
    [[ -e started ]]
    between 0 "$(jq '.processes[0].children_cpu_ns // 0' db/run.json)" 5e7
}

@test "the program survives a server that dies" {
    need_x86
    compile_bare frames
    install_with_telltale_server "kill -KILL \$\$"
    profile ./frames served
    [[ -e started ]]
    share 85 "for_good[; ]" 100
}

@test "sampling goes on while a server stays silent, and that server is ended" {
    need_x86
    compile_bare frames
    install_with_telltale_server "exec /bin/sleep 100"
    profile ./frames served
    between 10 "$(jq '[.profiles[].partial_busy] | add' db/run.json)" 1000
    eventually test ! -e "/proc/$(<started)"
}
