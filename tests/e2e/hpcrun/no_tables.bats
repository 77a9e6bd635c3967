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

@test "code without tables or frame pointers is walked by its bounds, and no child shows" {
    compile call_paths/no_tables.c "${WITHOUT_TABLES[@]}"
    profile ./no_tables
    mostly "^main;outer;middle;leaf[; ]"
}

@test "the same holds when the program is stripped" {
    compile call_paths/no_tables.c "${WITHOUT_TABLES[@]}" -s
    profile ./no_tables
    mostly "^([^;]+;){3}[^;]+"
}

@test "Clang's code without tables is walked at every instruction" {
    COMPILER=clang compile call_paths/stacks.c "${WITHOUT_TABLES[@]}" -fno-builtin
    for scenario in through_plt realigned in_handlers; do
        EVENT=REALTIME@200 profile ./stacks $scenario
        # The sample after the wait for the bounds server weighs as much, and may fall in main itself.
        sed -i '/^main [0-9]*$/d' folded
        share 95 "^main;${scenario}[; ]" 100
    done
}

@test "the stubs in a program with tables never start the bounds server" {
    compile call_paths/loading.c -ldl
    compile call_paths/plugin.c -shared -fPIC -o libfirst.so
    cp libfirst.so libother.so
    install_with_server <<<"#!/bin/sh
        echo >'$PWD/started'"
    EVENT=REALTIME@100 profile ./loading many_cycles
    [[ ! -e started ]]
}

@test "the program survives a server that dies" {
    compile call_paths/no_tables.c "${WITHOUT_TABLES[@]}"
    install_with_server <<<"#!/bin/sh
        echo >'$PWD/started'; kill -KILL \$\$"
    profile ./no_tables
    [[ -e started ]]
    share 85 "leaf[; ]" 100
}

@test "the program survives a server that stays silent, and that server is ended" {
    compile call_paths/no_tables.c "${WITHOUT_TABLES[@]}"
    install_with_server <<<"#!/bin/sh
        echo \$\$ >'$PWD/started'; exec /bin/sleep 100"
    profile ./no_tables
    [[ -s started && ! -e /proc/$(<started) ]]
}
