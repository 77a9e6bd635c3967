# Shared by hpcmerge's tests: puts the programs of tests/programs/merge on PATH.
load ../helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile merge/audit.c -O1 -lm
    compile merge/forge.c -O0
    compile merge/writes.c
    export PATH=$BATS_FILE_TMPDIR:$PATH
}

# measure DIRECTORY [COMMAND...]: the 123 bytes that `writes` writes, unless a command is given.
measure() {
    local directory=$1
    shift
    hpcrun -q -e IO -o "$directory" "${@:-writes}"
}

# total DATABASE METRIC
total() {
    audit totals "$1" | sed -n "s/^$2 \([^ ]*\)$/\1/p"
}

# folded DATABASE [OPTION...]
folded() {
    hpcreport --metric 'IO Bytes Written' --format folded "$@"
}

# identity PATH: changes when the file or folder is replaced.
identity() {
    stat -c '%i %y' "$1"
}

no_leftovers() {
    [[ -z $(find . -name '.hpc*') ]]
}
