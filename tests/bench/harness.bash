# What a benchmark case can use. A case is a function `bench_NAME` in cases/*.bash; it starts in an
# empty folder with our tools on PATH, and stops at the first command that fails.
# shellcheck disable=SC2034 # The cases use these variables.
# shellcheck source=../common.bash
source "$(dirname "${BASH_SOURCE[0]}")/../common.bash"

BENCH=$ROOT/tests/bench
# shellcheck source=inputs.bash
source "$BENCH/inputs.bash"
PROGRAMS=$BENCH
# Programs in tests/bench/tools/ are linked with libcommon and land here.
BENCH_TOOLS=$BUILD/tests/bench/tools

title() {
    printf '\n%s\n' "$*"
}

# figure LABEL TEXT: a result that is not the time of a whole command.
figure() {
    printf '  %-26s %s\n' "$1" "$2"
}

# available COMMAND_OR_FILE: says so when a peer or an input is not here.
available() {
    [[ -e $1 ]] || command -v "$1" >/dev/null || { figure "${1##*/}" "not installed: left out" && false; }
}

have_hpctoolkit() {
    [[ -n ${HPCTOOLKIT-} ]]
}

# race [-n RUNS] [-p PREPARE] LABEL COMMAND [LABEL COMMAND...]: see race.c. Ours goes first.
# A command that mentions '$HPCTOOLKIT', in single quotes, is left out when that is not set.
race() {
    local arguments=()
    while (($#)); do
        # shellcheck disable=SC2016
        if [[ $2 != *'$HPCTOOLKIT'* ]] || have_hpctoolkit; then arguments+=("$1" "$2"); fi
        shift 2
    done
    "$BUILD/tests/bench/race" "${arguments[@]}" || { tail race.log >&2 && false; }
}

# milliseconds RUNS COMMAND [PREPARE]: prints only the median wall time.
milliseconds() {
    race -n "$1" ${3:+-p "$3"} it "$2" | awk '{ printf "%.0f\n", $2 }'
}

# median < NUMBERS
median() {
    sort -g | awk '{ value[NR] = $1 } END { print (value[int((NR + 1) / 2)] + value[int(NR / 2) + 1]) / 2 }'
}
