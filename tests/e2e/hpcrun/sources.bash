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

# need_event EVENT...: skips with hpcrun's own reason where this machine cannot count them.
need_event() {
    local reason
    reason=$(hpcrun -q -o probe -e "$*" true 2>&1) && return
    [[ $reason == "hpcrun: event '"* ]] || return 1
    skip "$reason"
}

# Succeeds if the kernel lets this user count what happens inside it.
counts_in_kernel() {
    hpcrun -q -o probe -e context-switches true 2>/dev/null
}
