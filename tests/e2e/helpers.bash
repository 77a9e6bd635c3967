# Loaded by every end-to-end test. Each test runs in an empty folder of its own, with the tools on PATH.
bats_require_minimum_version 1.5.0

# shellcheck source=../common.bash
source "$(dirname "${BASH_SOURCE[0]}")/../common.bash"
# shellcheck source=needs.bash
source "$(dirname "${BASH_SOURCE[0]}")/needs.bash"
export BATS_TEST_TIMEOUT=120

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# between LOW VALUE HIGH
between() {
    awk -v low="$1" -v value="$2" -v high="$3" \
        'BEGIN { exit !(value ~ /^-?[0-9.]/ && low <= value + 0 && value + 0 <= high) }' && return
    echo "expected a number from $1 to $3, got '$2'" >&2
    return 1
}

# eventually COMMAND...: waits up to a minute for it to succeed.
eventually() {
    local try
    for ((try = 0; try < 1200; try++)); do
        "$@" && return
        sleep 0.05
    done
    return 1
}

# Runs the command as a user whom permissions bind.
unprivileged() {
    if ((EUID == 0)); then
        setpriv --bounding-set=-all --inh-caps=-all "$@"
    else
        "$@"
    fi
}
