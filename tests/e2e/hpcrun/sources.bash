# Shared by the tests of the event sources.

# known SOURCE [FLAG...]: builds a program of tests/programs/sources, keeping each function's frame.
known() {
    compile "sources/$1" -fno-optimize-sibling-calls -fno-builtin "${@:2}"
}

# paths METRIC [FLAG...]: the folded paths of the measurements in ./m.
paths() {
    hpcreport --format folded --metric "$@" m
}

# total METRIC PATTERN [FLAG...]
total() {
    paths "$1" "${@:3}" | cost "$2"
}

# is EXPECTED METRIC PATTERN [FLAG...]
is() {
    between "$1" "$(total "${@:2}")" "$1"
}

# each_is VALUE METRIC SOURCE PREFIX: every function that SOURCE lists under that prefix costs VALUE.
each_is() {
    local folded names name
    folded=$(paths "$2")
    names=$(grep -oE "DO\\($4\\w+" "$PROGRAMS/sources/$3" | cut -c4-)
    [[ $names ]]
    for name in $names; do
        between "$1" "$(cost ";${name}[; ]" <<<"$folded")" "$1" || { echo "in $name" >&2 && return 1; }
    done
}
