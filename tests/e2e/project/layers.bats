#!/usr/bin/env bats
# The shape of the source tree.
load ../helpers

# A copy of the product's C, in which the tests also plant what they must find.
setup() {
    cd "$ROOT" && find libcommon hpc* -name '*.[ch]' -exec cp --parents -t "$BATS_TEST_TMPDIR" {} +
    cd "$BATS_TEST_TMPDIR" || return
}

plant() {
    echo "#include \"$2\"" >"$1"
}

# "FILE HEADER" for each include. Those that the build generates have no folder.
includes() {
    grep -rE '^ *# *include ".*/' libcommon hpc* | sed -E 's/:[^"]*"([^"]*)".*/ \1/'
}

misdirected() {
    includes | awk '
        function tool(path) {
            return path ~ /^hpcmerge\/report\// ? "hpcreport" : substr(path, 1, index(path, "/") - 1)
        }
        function layer(path) {
            while (sub(/\/[^\/]*$/, "", path))
                if (path in height) return path
        }
        FILENAME != "-" { if (!/^#/) for (i = 1; i <= NF; i++) height[$i] = FNR; next }
        tool($1) != tool($2) { if (tool($2) != "libcommon") print $1 " includes " $2 ", of another tool"; next }
        tool($1) !~ /^(libcommon|hpcrun)$/ { next }
        !layer($1) || !layer($2) { print $1 " or " $2 " is in no layer of tests/layers.txt"; next }
        layer($1) != layer($2) && height[layer($1)] <= height[layer($2)] { print $1 " includes " $2 ", of no lower layer" }
    ' "$ROOT/tests/layers.txt" -
}

order_folders() {
    includes | sed -E 's|/[^/ ]* | |; s|/[^/ ]*$||' | tsort >/dev/null
}

# Two tools may use one name, since neither sees the other's headers.
twice_defined() {
    grep -rE --include='*.h' '^(struct|union) \w+ \{' libcommon hpc* | sed 's|^hpcmerge/report/|hpcreport/|' | awk -F '[:/ ]' '
        { match($0, /:[a-z]+ [A-Za-z0-9_]+/); name = substr($0, RSTART + 1, RLENGTH - 1) }
        (name, "libcommon") in seen || (name, $1) in seen { print name }
        { seen[name, $1] }'
}

@test "each folder includes only lower layers, and no tool includes another" {
    run -0 misdirected
    [[ -z $output ]]
    plant libcommon/cct/planted.c libcommon/base/io/output.h
    plant hpcmerge/report/planted.c hpcmerge/merge.h
    plant libcommon/mpi/planted.c libcommon/binary/binary.h
    plant hpcrun/planted.c hpcrun/state/thread.h
    [[ $(misdirected | grep -c planted.c) == 4 ]]
}

@test "no folders include each other, directly or through others" {
    order_folders
    plant hpcstruct-lite/common/planted.c hpcstruct-lite/operand.h
    run ! order_folders
}

@test "no tool sees two structs of one name" {
    run -0 twice_defined
    [[ -z $output ]]
    echo 'struct cursor {' >hpcmerge/planted.h
    [[ $(twice_defined) == 'struct cursor' ]]
}

@test "tests skip only through need" {
    run -1 grep -rnE --exclude=needs.bash '(^ *|[|&;{] *|(then|else) +)skip( |$)' "$ROOT"/tests/{e2e,cluster}
}
