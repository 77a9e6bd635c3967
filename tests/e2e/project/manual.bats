#!/usr/bin/env bats
load ../helpers

# follow PAGE: runs the code blocks that the page marks as tested, as one script.
# The trace server is stopped once it has printed its URL.
follow() {
    # shellcheck disable=SC2016 # The script expands these.
    {
        echo 'hpctraceserver() {
            coproc exec hpctraceserver "$@"
            read -r url <&"${COPROC[0]}"; kill "$COPROC_PID"; echo "$url"
        }'
        sed -n '/^<!-- tested -->$/,/^```$/ { /^<!--\|^```/!p }' "$ROOT/$1"
    } >page.sh
    env -u MAKEFLAGS -u MAKELEVEL -u CC timeout 100 bash -e page.sh
}

@test "the README's commands work" {
    need_mpi
    gcc -O2 -g -o app "$ROOT/share/examples/loop-order/matrix.c"
    run -0 follow README.md
    [[ $output == *"1 active thread"*multiply*"4 ranks"*multiply*http://* ]]
}

@test "the tutorial's commands work" {
    run -0 follow share/doc/tutorial.md
    [[ $output == *"matrix.c:20 in multiply"*http://*stepper.c:11*"main;multiply"* ]]
    [ -s examples/loop-order/after.html ]
}

# anchors PAGE: the names that its headings get in a link.
anchors() {
    sed -nE '/^`{3}/,//d; /^#+ /{ s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p }' "$1"
}

@test "every link in the README and the manual leads to a file, and to a heading that it has" {
    local page link target checked=0 broken=0
    for page in "$ROOT"/README.md "$ROOT"/share/doc/*.md; do
        while read -r link; do
            target=$page
            [[ $link == \#* ]] || target=${page%/*}/${link%%#*}
            if [[ ! -e $target ]] || { [[ $link == *#* ]] && ! grep -qxF -- "${link#*#}" <(anchors "$target"); }; then
                echo "$page links to $link"
                broken=$((broken + 1))
            fi
            checked=$((checked + 1))
        done < <(grep -oP '\]\(\K(?!http)[^)]+' "$page")
    done
    ((checked > 20 && broken == 0))
}

@test "each kind of finding has its section in the manual, and each example is named there" {
    local name kinds
    kinds=$(sed -n 's/^    \.name = "\(.*\)",$/\1/p' "$ROOT"/libcommon/analysis/findings/kinds/*.c | tr ' ' -)
    [[ $kinds == *stuck* ]]
    for name in $kinds; do
        grep -qx "$name" <(anchors "$ROOT/share/doc/findings.md") || { echo "no section on $name" && false; }
    done
    for name in "$ROOT"/share/examples/*/; do
        grep -qE "[\`/]$(basename "$name")\`" "$ROOT"/share/doc/{findings,tutorial}.md || { echo "$name is not named" && false; }
    done
}

@test "every tool has help with an example, a version, and a man page with each long option" {
    local tool option
    for tool in "$BUILD"/bin/*; do
        [[ $("$tool" --help) == *Example* ]]
        [ "$("$tool" -h)" = "$("$tool" --help)" ]
        [[ $("$tool" --version) == "${tool##*/} (hpclite) "[0-9]* ]]
        run -2 "$tool" --no-such-option
        sed -e 's/\\-/-/g' -e 's/Fl /-/g' "$ROOT/share/man/${tool##*/}.1" >page
        for option in $("$tool" --help | grep -oE -- '--[a-z][-a-z]+'); do
            grep -qF -- "$option" page || { echo "$tool.1 lacks $option" && false; }
        done
    done
}

@test "completion offers each tool's options, and the views" {
    # shellcheck source=/dev/null
    source "$BUILD/share/bash-completion/completions/hpcreport"
    _hpclite hpcrun --pi hpcrun
    [ "${COMPREPLY[*]}" = --pipe ]
    _hpclite hpcmerge --no-t hpcmerge
    [ "${COMPREPLY[*]}" = --no-traces ]
    _hpclite hpcreport b --view
    [ "${COMPREPLY[*]}" = bottom-up ]
    _hpclite hpcreport fo -f
    [ "${COMPREPLY[*]}" = folded ]
    _hpclite hpcreport m --by
    [ "${COMPREPLY[*]}" = module ]
}

@test "every message that the troubleshooting page quotes is in the code" {
    local message checked=0
    # A long string is written in pieces, on several lines.
    find "$ROOT"/{hpc*,libcommon,share/viewer} \( -name '*.[ch]' -o -name '*.js' \) -exec cat {} + |
        sed -zE 's/"[ +]*\n *"//g' >code
    # shellcheck disable=SC2016 # These are Markdown's quotes.
    while read -r message; do
        grep -qF -- "$message" code || { echo "nothing prints '$message'" && false; }
        checked=$((checked + 1))
    done < <(grep -oP '^(### .*|\| `[^`]+`)' "$ROOT/share/doc/troubleshooting.md" | grep -oP '`[^`]+`' | tr -d '`')
    ((checked > 40))
}
