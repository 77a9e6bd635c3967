# Shared by the tests of a measured program's life. They keep their measurements in ./m.

# `make soak` repeats the tests that are tagged racy.
SOAK_RUNS=${SOAK_RUNS:-1}
# shellcheck disable=SC2034 # For bats.
((SOAK_RUNS == 1)) || BATS_TEST_TIMEOUT=

# build NAME [FLAG...], in setup_file: puts tests/programs/life/NAME.c on the tests' PATH.
build() {
    compile "life/$1.c" -o "$BATS_FILE_TMPDIR/$1" -fno-optimize-sibling-calls "${@:2}"
    export PATH=$BATS_FILE_TMPDIR:$PATH
}

outcome() {
    local status=0
    (ulimit -c 0 && timeout -k 5 60 "$@" 2>&1) 2>/dev/null || status=$?
    echo "status $status"
}

# unchanged COMMAND...: it prints the same and ends the same under hpcrun at 5 kHz as alone.
# OPTIONS replaces hpcrun's.
unchanged() {
    local options run
    read -ra options <<<"${OPTIONS--t -e REALTIME@200}"
    outcome "$@" >alone
    if grep -E '^failed: |^status (98|124|127)$' alone; then return 1; fi
    for ((run = 0; run < SOAK_RUNS; run++)); do
        rm -rf m m-database
        outcome hpcrun -q -o m "${options[@]}" "$@" >measured
        diff alone measured || return
    done
}

folded() {
    hpcreport --format folded "$@" m
}

# spent MS PATTERN [FLAG...]: the paths that match have most of that time. On a busy machine
# REALTIME gives them more.
spent() {
    between "$(($1 * 600))" "$(folded "${@:3}" | cost "$2")" 1e12
}

# never PATTERN [FLAG...]
never() {
    local paths
    paths=$(folded "${@:2}")
    between 0 "$(cost "$1" <<<"$paths")" 0
}

# fact EXPECTED JQ_FILTER [MEASUREMENTS]: what run.json says.
fact() {
    local found
    found=$(jq -c "$2" "$(hpcmerge "${3:-m}")/run.json")
    [[ $found == "$1" ]] || { echo "expected $1 from $2, got $found" >&2 && return 1; }
}
