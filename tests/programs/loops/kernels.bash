# Builds and runs the kernels of this folder, for the tests and the benchmarks.
KERNELS=$ROOT/tests/programs/loops

# build_kernels SOURCE COMPILER [FLAG...]: prints the program's name. Its compiler's reports on
# vectorisation go to NAME.log.
build_kernels() {
    local name report=-fopt-info-vec-optimized driver=driver.o
    name=$(tr -cd 'a-zA-Z0-9+.' <<<"$*")
    [[ $2 != *lang* ]] || report=-Rpass=vectoriz
    [[ $* != *-flto* ]] || driver="-I$ROOT -D_GNU_SOURCE $KERNELS/driver.c"
    [[ -e driver.o ]] || gcc -O2 -g -D_GNU_SOURCE -I"$ROOT" -c "$KERNELS/driver.c"
    # shellcheck disable=SC2086 # It may hold several words.
    [[ -e $name ]] || "${@:2}" -g "$report" -I"$ROOT" -o "$name" "$KERNELS/$1" $driver -rdynamic -lm -ldl 2>"$name.log" ||
        { cat "$name.log" >&2 && return 1; }
    echo "$name"
}

# kernel_lines SOURCE: "LINE NAME" for each kernel.
kernel_lines() {
    grep -nE 'KERNEL\(|subroutine .*bind' "$KERNELS/$1" | sed -E 's/:.*(KERNEL\(|subroutine )(\w+).*/ \2/'
}

# measure_kernels PROGRAM MILLISECONDS KERNEL...: into PROGRAM.m
measure_kernels() {
    rm -rf "$1".m*
    timeout 100 hpcrun -q -o "$1.m" -e REALTIME@250 "./$1" "${@:2}"
}

# compare_with_compiler SOURCE PROGRAM: "KERNEL OURS THEIRS WORDS" for each kernel, where OURS and
# THEIRS say whether it is vectorised. A report about inlined code has only the line of that code's loop,
# whose instructions may all stand at the next.
compare_with_compiler() {
    local kernels first name last
    kernels=$(kernel_lines "$1")
    # shellcheck disable=SC2046 # Each is a word.
    measure_kernels "$2" 15 $(cut -d ' ' -f 2 <<<"$kernels")
    hpcmerge -o "$2.m-database" "$2.m" >/dev/null
    sed -nE '/loop vectorized|vectorized loop|part vectorized|SLP vectorized/s|^(.*/)?([^/:]*):([0-9]+):.*|\2 \3|p' "$2.log" >"$2.lines"
    paste <(echo "$kernels") <(tail -n +2 <<<"$kernels" | cut -d ' ' -f 1) | while read -r first name last; do
        echo "$name $first ${last:-99999}"
        hpcreport --view loops --format json --focus "(^|:)$name\$" "$2.m-database"
        hpcreport --view instructions --format json --focus "(^|:)$name\$" "$2.m-database"
    done | sed -E 's/^(\w+) ([0-9]+) ([0-9]+)$/["\1", \2, \3]/' | jq -rn --arg source "$1" --rawfile lines "$2.lines" '
        ($lines | split("\n") | map(select(. != "") | split(" ") | [.[0], (.[1] | tonumber)])) as $reports
        | inputs as [$name, $first, $last] | (input.rows | max_by(.exclusive)) as $loop
        | (input.rows | map(select(.loop == $loop.name)) + [$loop] | map( [(.file // "" | sub(".*/"; "")), .line])) as $code
        | ($reports | any((.[0] == $source and .[1] >= $first and .[1] < $last) or (. as $report | any($code[]; .[0] == $report[0] and ((.[1] // 0) - $report[1] - 0.5 | fabs) < 1)))) as $theirs
        | "\($name) \($loop.vectorised // false) \($theirs) \($loop.code)"'
}

# advice_cases: "KERNEL|COMPILER FLAGS|FINDING|CURE" for each case.
advice_cases() {
    sed -E '/^#/d; s/ *\| */|/g' "$KERNELS/advice.txt"
}

# build_advice COMPILER [FLAG...]: prints the program's name.
build_advice() {
    if [[ $1 == gfortran ]]; then build_kernels advice.f90 "$@"; else build_kernels advice.c "$@"; fi
}

# advice_for PROGRAM KERNEL: the findings of a run of that kernel alone, as advice.txt has them.
advice_for() {
    measure_kernels "$1" 40 "$2"
    hpcreport --format json "$1.m" |
        jq -r '[.findings[] | [.kind, .evidence.reason // .evidence.cause // empty] | join(": ")] | join(", ")'
}
