load merge

# Debian's debuginfod listens on every address, so it gets a network of its own.
isolated() {
    need user-namespaces unshare --user --map-root-user --net true
    export -f eventually "${1?}"
    DEBUGINFOD_CACHE_PATH=$PWD/cache no_proxy='*' timeout -k 5 100 unshare --user --map-root-user --net \
        bash -ec "ip link set lo up; trap 'kill \$(jobs -p)' EXIT; $1"
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need_program debuginfod ip
    need libdebuginfod pkg-config --exists libdebuginfod
    mkdir served
    cp "$PROGRAMS/merge/writes.c" .
    gcc -O2 -g -pthread -Wl,--build-id -o served/app "$PWD/writes.c"
    strip -o app served/app
    measure m ./app
}

merge_with_server() {
    debuginfod -d :memory: -p 8002 -c 1 -F "$PWD/served" &>server.log &
    eventually grep -q started server.log
    eventually curl -sfo /dev/null "http://127.0.0.1:8002/buildid/$BUILD_ID/source$PWD/writes.c"
    hpcmerge -o unasked m
    [ ! -e cache ]
    # The server still has the source, but to hpcmerge it is gone.
    DEBUGINFOD_URLS=http://127.0.0.1:8002 unshare --mount sh -ec 'mount --bind /dev/null writes.c; hpcmerge m' 2>messages
}

@test "a stripped program gets its names and its source from debuginfod, but only when one is named" {
    BUILD_ID=$(readelf -n app | sed -n 's/.*Build ID: //p')
    export BUILD_ID
    isolated merge_with_server
    [ "$(folded unasked | cost first)" = 0 ]
    [ "$(folded m-database | cost 'main;first')" = 100 ]
    cmp writes.c "m-database/src$PWD/writes.c"
    grep -q 'fetching the debug information of app' messages
}

merge_with_silent_server() {
    python3 -c 'import signal, socket; s = socket.create_server(("127.0.0.1", 8002)); open("ready", "w"); signal.pause()' &
    eventually test -e ready
    DEBUGINFOD_URLS=http://127.0.0.1:8002 DEBUGINFOD_TIMEOUT=1 hpcmerge m 2>messages
}

@test "a server that does not answer costs a warning, and the report still comes" {
    isolated merge_with_silent_server
    grep -q 'cannot fetch .* going on without' messages
    [ "$(folded m-database | cost .)" = 123 ]
    [ ! -s m-database/measurements.state ]
}

wait_for_silent_server() {
    python3 -c 'import signal, socket; s = socket.create_server(("127.0.0.1", 8002)); open("ready", "w"); signal.pause()' &
    local server=$!
    eventually test -e ready
    DEBUGINFOD_URLS=http://127.0.0.1:8002 DEBUGINFOD_TIMEOUT=60 SHELL=/bin/sh \
        script -qfec 'hpcreport m' /dev/null </dev/null >screen &
    eventually grep -qs 'fetching the debug information of [^ ]* ([0-9]* s)' screen
    kill "$server"
    wait $!
    trap - EXIT
}

@test "the wait for a server shows on a terminal" {
    isolated wait_for_silent_server
    grep -q 'going on without' screen
}
