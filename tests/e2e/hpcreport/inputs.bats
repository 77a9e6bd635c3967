#!/usr/bin/env bats
load report

VIEWS=(summary top-down bottom-up flat loops hot-path source ranks)

@test "HPCToolkit's databases have their known totals in every view, older writers included" {
    need_samples
    local sample total view
    while read -r sample total; do
        same "$(ask '.total | tostring[:7]' --all-threads "$SAMPLES/$sample")" "$total"
        between 0.999999 "$(ask '([.rows[].exclusive] | add) / .total' --view flat "$SAMPLES/$sample")" 1.000001
        between 0.999999 "$(ask '([.rows[].total] | add) / .total' --view ranks "$SAMPLES/$sample")" 1.000001
        for view in "${VIEWS[@]}"; do
            hpcreport --view "$view" "$SAMPLES/$sample" >/dev/null
        done
    done <<'END'
small/database 1.21025
small/database-nostruct 1.21025
loops-cputime/database 3.97330
loops-perf/database 3600000
loops-cuda/database 0.02979
ping-pong/database 0.26207
cpi/database 0.32597
foo/database 7523665
inline/database 1010170
fork-cycles/database 1967367
END
}

@test "a name stays text in every format" {
    local name=$'=cmd|"a";b,\e[31m\nü\xc2\x9b'
    compile report/ledger.c -g0
    objcopy --redefine-sym "relay=placeholder_of_a_name" ledger
    NAME=$name perl -0777 -pi -e 's/placeholder_of_a_name/pack("a21", $ENV{NAME})/e' ledger
    profile db -e IO ./ledger
    same "$(ask '.rows[] | select(.inclusive == 200).name' --view flat db)" "$name"
    hpcreport --format folded db | grep -F 'main;=cmd|"a":b,\x1b[31m\nü\x9b;leaf'
    hpcreport --view flat --format csv db | grep -F '"'\''=cmd|""a"";b,\x1b[31m\nü\x9b",function,0,200,'
    for view in "${VIEWS[@]}"; do
        for format in text csv json; do
            hpcreport --view "$view" --format $format --focus cmd db
        done
    done >all
    grep -q cmd all
    run -1 env LC_ALL=C grep -E $'\e|\xc2\x9b' all
}

@test "source text comes only from inside the database" {
    compile report/ledger.c
    profile db -e IO ./ledger
    local copy ending
    copy=$(find db/src -name ledger.c)
    for ending in '\r\n' '\r'; do
        perl -pe "s/\n/$ending/" "$PROGRAMS/report/ledger.c" >"$copy"
        same "$(ask '.lines[0].text' db)" "PUT(count); // the leaf's line"
    done
    head -c 2100000 /dev/zero | tr '\0' '\n' >"$copy"
    hpcreport --view source db | grep 'has no copy'
    ln -sf "$PROGRAMS/report/ledger.c" "$copy"
    same "$(ask '.lines[0].text' db)" null
    rm -r db/src
    ln -s / db/src
    run -0 hpcreport --view source db
    [[ $output == *'has no copy'* && $output != *PUT* ]]
}

@test "a damaged database gets a message that names the file" {
    compile report/ledger.c
    profile whole -e IO ./ledger
    local file
    for file in meta.db profile.db cct.db; do
        cp -r whole db
        truncate -s -100 db/$file
        run -1 hpcreport db
        [[ $output == *"$file is cut short"* ]]
        rm -r db
    done
    printf '\5' | dd of=whole/cct.db bs=1 seek=14 conv=notrunc status=none
    run -1 hpcreport whole
    [[ $output == *'cct.db has version 5.0'* ]]
    run -1 hpcreport absent
}

@test "damaged traces are left out with a warning, and stop only what needs them" {
    compile report/ledger.c
    profile db -t -e CPUTIME -e IO ./ledger
    hpcreport -m written --view top-down db >whole
    truncate -s -1 db/trace.db
    hpcreport -m written --view top-down db >spared 2>warnings
    cmp whole spared
    grep 'warning: leaving out the traces.*trace.db is cut short' warnings
    run -2 hpcreport --time 0: db
    [[ $output == *'no traces that can be read'* ]]
    run -1 hpcreport --format perfetto db
    [[ $output == *'no traces that can be read' ]]
}

@test "a path 100,000 frames deep takes no stack and no time" {
    sed 's/recurse(rounds)/recurse(100000)/; s/PUT(10)/PUT(depth == 1)/' "$PROGRAMS/report/ledger.c" >deep.c
    PROGRAMS=. compile deep.c
    profile db -r -t -e CPUTIME -e IO ./deep
    # For hpcreport alone: wc needs more.
    hpcreport() (ulimit -s 512 && command hpcreport -m written "$@")
    between 100000 "$(hpcreport --format folded --focus recurse db | tr ';' '\n' | wc -l)" 100010
    for view in "${VIEWS[@]}"; do
        hpcreport --view "$view" --focus recurse db >/dev/null
        hpcreport --view "$view" --format json db >/dev/null
    done
    for format in pprof svg perfetto html; do
        hpcreport --format $format -o export db
    done
    same "$(ask '[.rows[:4][] | [.depth, .name, .exclusive]]' --view bottom-up --focus recurse db)" \
        '[[0,"recurse",1],[1,"recurse",1],[2,"recurse",1],[3,"main",1]]'
    hpcreport --diff db --view top-down --format csv db >/dev/null
}
