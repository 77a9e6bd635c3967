#!/usr/bin/env bats
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr.
load report

changes() {
    ask '[.rows[] | select(.exclusive_significant) | [.name, .exclusive_change]]' "$@"
}

@test "a diff matches across a renamed binary, moved lines and changed inlining" {
    compile report/ledger.c -o old
    { printf '\n\n\n' && cat "$PROGRAMS/report/ledger.c"; } >moved.c
    PROGRAMS=. compile moved.c -DTUCKED=NAMED -o new
    profile base -e IO ./old
    profile db -e IO ./new 900
    same "$(changes --diff base db)" '[["leaf",700]]'
    same "$(hpcreport --diff base --format folded db | awk '$NF != $(NF - 1)')" 'main;relay;leaf 200 900'
    same "$(ask '.rows[:3] | map(.name)' --diff base --view top-down db)" '["<program root>","main","relay"]'
}

@test "a diff finds the loop and the line that changed, wherever an edit moved them" {
    compile report/ledger.c -o old
    sed 's/^ *PUT(3);/\n\n&/; s/PUT(1);/PUT(5);/; 1s/^/\n/' "$PROGRAMS/report/ledger.c" >edited.c
    PROGRAMS=. compile edited.c -o new
    profile base -e IO ./old
    profile db -e IO ./new
    local inner=$(($(line_of 'the inner loop' ledger.c) + 3))
    same "$(changes --diff base --view loops db)" "[[\"loop at edited.c:$inner\",100]]"
    same "$(changes --diff base --view flat --depth 2 db)" "[[\"nested\",100],[\"edited.c:$((inner + 1))\",100]]"
}

@test "between two builds the call tree has loops and lines, and a call's loops do not split it" {
    compile report/ledger.c -o old
    # Once round a loop, which moves the call of relay and all later lines.
    sed 's/PUT(1);/PUT(5);/; s/^ *relay(argc.*/for (int i = 4; i < rounds; i++) \/\/ the new loop\n&/' \
        "$PROGRAMS/report/ledger.c" >edited.c
    PROGRAMS=. compile edited.c -o new
    profile base -e IO ./old
    profile db -e IO ./new
    local outer inner
    outer=$(line_of 'the outer loop' ledger.c) inner=$(line_of 'the inner loop' ledger.c)
    same "$(ask '[.rows[] | select(.inclusive_significant).name][1:] | join(", ")' --diff base --view top-down db)" \
        "main, nested, loop at edited.c:$outer, loop at edited.c:$inner, edited.c:$((inner + 1))"
    same "$(ask '[.rows[] | select(.inclusive == 200) | [.kind, .base_inclusive]][:2]' --diff base --view top-down db)" \
        '[["loop",200],["function",200]]'
    same "$(ask '[.rows[] | select(.inclusive_significant).inclusive_change] | unique' --diff db --view top-down base)" '[-100]'
}

@test "without source text, lines move with their function" {
    compile report/ledger.c -o old
    { printf '\n\n\n' && cat "$PROGRAMS/report/ledger.c"; } >moved.c
    PROGRAMS=. compile moved.c -o new
    profile base -e IO ./old
    profile db -e IO ./new
    rm -r base/src
    same "$(changes --diff base --view flat --depth 2 db)" '[]'
}

@test "two runs of one build are compared by call site, loop and line" {
    compile report/ledger.c
    profile base -e IO ./ledger
    profile db -e IO ./ledger 900
    same "$(changes --diff base --view top-down db)" \
        "[[\"leaf\",700],[\"ledger.c:$(line_of "the leaf's line" ledger.c)\",700]]"
    same "$(ask '.rows[] | select(.name == "leaf" and .inclusive == 100).call_line' --diff base --view top-down db)" \
        "$(line_of 'the direct call' ledger.c)"
}

@test "inlining is no change without debug information either" {
    compile report/ledger.c -g0 -o old
    compile report/ledger.c -g0 -DTUCKED=NAMED -o new
    profile base -e IO ./old
    profile db -e IO ./new
    same "$(changes --diff base db)" '[]'
    same "$(changes --diff db base)" '[]'
}

@test "a function whose time stayed has not changed, whatever its share did" {
    compile report/phases.c
    profile base ./phases 300 100 0
    profile db ./phases 300 600 0
    run -0 hpcreport --diff base --hide 'spin|ms_on' db
    [[ $output == *'wall time'*'CPUTIME'*'second'* && $output != *first* ]]
    run -3 --separate-stderr hpcreport --diff base --fail-above 50 db
    [[ $stderr == *'by more than the 50%'* && $output == *'wall time'* ]]
    run -0 hpcreport --diff base --fail-above 200 --metric CPUTIME db
    run -0 hpcreport --diff base --fail-above 20 --focus first db
    run -0 hpcreport --diff db --fail-above 0 --metric CPUTIME base
}

@test "the gate trips on the wall time too, unless a metric is named, and says on what" {
    compile report/phases.c
    profile base ./phases 20 20 0
    profile db sh -c './phases 20 20 0; sleep 1.5'
    run -3 --separate-stderr hpcreport --diff base --fail-above 100 db
    [[ $stderr == *'the wall time grew from'* && $stderr != *CPUTIME* ]]
    run -0 hpcreport --diff base --fail-above 100 --metric CPUTIME db
}

@test "sampling noise is no change" {
    compile report/phases.c
    profile base ./phases 100 100 0
    profile db ./phases 103 100 0
    run -0 hpcreport --diff base --fail-above 0 --metric CPUTIME --hide 'spin|ms_on' db
    [[ $output == *'No function changed beyond sampling noise'* ]]
}

@test "the scalability loss is the cost beyond the ideal, strong or weak" {
    need_mpi
    compile report/ledger.c
    ranks 1 hpcrun -q -o one -m 0 -e IO ./ledger 600
    ranks 2 hpcrun -q -o two -m 0 -e IO ./ledger 300
    loss() {
        ask ".rows[] | select(.name == \"$1\").inclusive_loss_percent" --scaling one "${@:2}" two
    }
    same "$(loss relay)" 0
    same "$(loss worker)" 44.199 # 4000 more of 9050
    same "$(loss worker --weak)" 0
    same "$(loss relay --weak)" -6.63
    same "$(loss "loop at ledger.c:$(line_of 'the inner loop' ledger.c)" --view top-down)" 0.276
    hpcreport --scaling one two | grep 'Scalability loss: 46.7%'
}

@test "a base without the metric is refused" {
    compile report/ledger.c
    profile base -e MEMLEAK ./ledger
    profile db -e IO ./ledger
    run -1 hpcreport --diff base db
    [[ $output == *"in the base base: there is no metric 'IO Bytes Written'"* ]]
}
