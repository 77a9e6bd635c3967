# For the tests and benchmarks of the hpcserver protocol.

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

# client STEP...: see trace_client.c.
client() {
    timeout 60 "${BATS_FILE_TMPDIR:-.}/trace_client" "$PORT" "$@"
}

# Ends the server as a client does, and fails unless it ends well.
finish() {
    client 'done' closed
    wait "$SERVER" || { cat err && return 1; }
    SERVER=
}
