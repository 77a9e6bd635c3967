# For the tests and benchmarks of the viewer.

# start_viewer COMMAND...: runs an hpctraceserver in the background, and sets URL, PORT and VIEWER.
# shellcheck disable=SC2034 # For the caller.
start_viewer() {
    rm -f viewer.url && mkfifo viewer.url
    timeout --foreground -k 5 600 "$@" </dev/null >viewer.url 2>viewer.log 3>&- &
    VIEWER=$!
    read -r URL <viewer.url || { cat viewer.log >&2 && return 1; }
    [[ $URL =~ :([0-9]+)/ ]] && PORT=${BASH_REMATCH[1]}
}

# Fails unless the server was still running, and ends cleanly.
stop_viewer() {
    [[ -n ${VIEWER-} ]] || return 0
    local pid=$VIEWER
    VIEWER=
    if ! { kill "$pid" && wait "$pid"; }; then
        cat viewer.log >&2
        return 1
    fi
}

# Sets CHROMIUM, or prints why no browser can be driven here and fails.
find_browser() {
    CHROMIUM=$(command -v "${CHROMIUM:-chromium-headless-shell}" || command -v chromium) ||
        { echo "no chromium on PATH, and no CHROMIUM" && return 1; }
    export CHROMIUM
    [[ -d $ROOT/tests/node_modules/playwright-core ]] ||
        { echo "no playwright-core; 'make check' installs it with Node.js 18 or later" && return 1; }
}
