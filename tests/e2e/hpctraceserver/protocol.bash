# Starts and stops a server of the hpcserver protocol.

setup_file() {
    cd "$BATS_FILE_TMPDIR" && compile trace_client.c -lz
}

# start COMMAND...: sets SERVER and PORT. Its output goes to the files `out` and `err`.
start() {
    rm -f out
    timeout -k 5 100 "$@" >out 2>err </dev/null 3>&- &
    SERVER=$!
    until grep -qs '^Waiting' out; do
        kill -0 "$SERVER" || { cat err && return 1; }
        sleep 0.02
    done
    PORT=$(sed -n 's/^Waiting for connection on port //p' out)
}

client() {
    timeout 60 "$BATS_FILE_TMPDIR/trace_client" "$PORT" "$@"
}

# Ends the server as a client does, and fails unless it ends well.
finish() {
    client 'done' closed
    wait "$SERVER" || { cat err && return 1; }
    SERVER=
}

teardown() {
    [[ -z ${SERVER-} ]] || { kill "$SERVER" && wait "$SERVER"; } || true
}
