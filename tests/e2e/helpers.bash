# Loaded by every end-to-end test. Each test runs in an empty folder of its own, with the tools on PATH.
bats_require_minimum_version 1.5.0

# shellcheck source=../common.bash
source "$(dirname "${BASH_SOURCE[0]}")/../common.bash"
export BATS_TEST_TIMEOUT=120

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Skips the test without HPCToolkit's sample data, which is kept outside the repository.
need_samples() {
    [[ -d $SAMPLES ]] || skip "HPCToolkit's sample data is not beside the repository"
}

need_mpi() {
    [[ -e $BUILD/lib/hpclite/libhpclite_mpi.so ]] || skip "built without MPI"
}

# between LOW VALUE HIGH
between() {
    awk -v low="$1" -v value="$2" -v high="$3" \
        'BEGIN { exit !(value ~ /^-?[0-9.]/ && low <= value + 0 && value + 0 <= high) }' && return
    echo "expected a number from $1 to $3, got '$2'" >&2
    return 1
}
