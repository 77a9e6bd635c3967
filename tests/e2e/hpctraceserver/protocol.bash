# For the tests of the hpcserver protocol.
# shellcheck source=../../protocol.bash
source "$ROOT/tests/protocol.bash"

setup_file() {
    cd "$BATS_FILE_TMPDIR" && compile trace_client.c -lz
}

teardown() {
    [[ -z ${SERVER-} ]] || { kill "$SERVER" && wait "$SERVER"; } || true
}
