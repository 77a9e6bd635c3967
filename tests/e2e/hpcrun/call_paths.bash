# Shared by the tests of call paths.
# shellcheck disable=SC2034 # The tests use these patterns.
THREAD='^<thread root>;'
PARTIAL='^<partial call paths>'
WITHOUT_TABLES=(-fno-asynchronous-unwind-tables -fno-unwind-tables -fomit-frame-pointer)

# profile [HPCRUN_OPTION...] COMMAND...: measures a program, which must succeed, into `m`.
# Leaves its output in `out` and its call paths in `folded`.
# REALTIME is confined to the scenario, since a stall before or after it could outweigh it.
profile() {
    rm -rf m m-* db
    [[ ${EVENT-} != REALTIME* ]] || set -- -ds "$@"
    timeout 60 hpcrun -q -o m -e "${EVENT:-CPUTIME@1000}" "$@" >out
    fold_paths
}

fold_paths() {
    hpcmerge -o db m >/dev/null
    hpcreport --format=folded db >folded
}

# share LOW PATTERN HIGH: the paths that match have that percentage of the profile.
share() {
    between "$1" "$(percent "$2" <folded)" "$3" && return
    grep -E "$PARTIAL" folded || head -n 30 folded
    return 1
}

# hardly_partial: at most one sample in a hundred is. Under REALTIME their time would not tell, since
# one sample may carry a long wait for the CPU.
hardly_partial() {
    between 0 "$(partial_samples db)" $(($(all_samples db) / 100))
}

# mostly PATTERN: nearly all of the profile is there, and none of it is partial.
mostly() {
    share "${MOSTLY_PERCENT:-85}" "$1" 100
    share 0 "$PARTIAL" 0
}
