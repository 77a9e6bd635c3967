# shellcheck source=../helpers.bash
source "$BATS_TEST_DIRNAME/../helpers.bash"

# profile DATABASE HPCRUN_ARGUMENT...
profile() {
    local database=$1
    shift
    hpcrun -q -o "$database.m" "$@"
    hpcmerge -o "$database" "$database.m" >/dev/null
}

# ask FILTER HPCREPORT_ARGUMENT...: what jq makes of the json form.
ask() {
    local filter=$1 json
    shift
    json=$(hpcreport --format json "$@") && jq -rc "$filter" <<<"$json"
}

# same GOT EXPECTED
same() {
    [[ $1 == "$2" ]] || { printf 'expected: %s\ngot:      %s\n' "$2" "$1" >&2 && false; }
}

# line_of TEXT PROGRAM
line_of() {
    grep -nF -- "$1" "$PROGRAMS/report/$2" | cut -d : -f 1
}
