# pprof, svg and perfetto, each against the folded format.
load ../helpers
load ../../viewer

setup_file() {
    weave "$BATS_FILE_TMPDIR/db" 3 2 400
}

setup() {
    cd "$BATS_TEST_TMPDIR" && ln -s "$BATS_FILE_TMPDIR/db" db
}

# same_cost PATTERN MICROSECONDS OPTION...
same_cost() {
    local pattern=$1 value=$2 expected
    shift 2
    expected=$(hpcreport -f folded "$@" db | cost "$pattern")
    ((expected > 0))
    between $((expected - 10)) "$value" $((expected + 10))
}

decode_pprof() {
    gunzip | protoc-c -I "$ROOT/hpcmerge/report/exports" --decode pprof.Profile pprof.proto
}

# slices < PERFETTO: each stack with its own time, in the folded format. Fails unless slices nest.
slices() {
    jq -r '.traceEvents[] | select(.ph != "M") | "\(.ph) \(.tid) \(.ts) \(.name | tojson)"' | awk '
        $3 < last[$2] || ($1 == "E" && !depth[$2]) { exit 1 }
        depth[$2] { own[path[$2, depth[$2]]] += $3 - last[$2] }
        { last[$2] = $3; above = path[$2, depth[$2]]; depth[$2] += $1 == "B" ? 1 : -1 }
        $1 == "B" { path[$2, depth[$2]] = above ";" $4 }
        END { for (t in depth) if (depth[t]) exit 1; for (p in own) if (own[p]) printf "%s %.3f\n", p, own[p] }'
}

@test "pprof's samples add up to the chosen costs" {
    for options in '' '--rank 1' '--focus MPI_Allreduce' '--depth 2' '--time 0.5:1'; do
        read -ra chosen <<<"$options"
        total=$(hpcreport -f pprof "${chosen[@]}" db | decode_pprof | awk '/values:/ { ns += $2 } END { print ns / 1000 }' OFMT=%.0f)
        same_cost . "$total" "${chosen[@]}"
    done
}

@test "pprof gets names without escapes, and no formula" {
    hpcreport -f pprof db | decode_pprof >decoded
    grep -F '\\n\\x1b[31m' decoded
    run ! hpcreport -f pprof --metric 'twice=2*REALTIME' -o p db
    [[ $output == *formula* && ! -e p ]]
}

@test "the real pprof reads functions, inlining and lines" {
    need_program go
    hpcreport -f pprof -o profile db
    go tool pprof -top -unit us profile >top
    same_cost Forces "$(awk '/Forces/ { print $4 + 0 }' OFMT=%.0f top)"
    same_cost pair_energy "$(awk '/pair_energy \(inline\)/ { print $1 + 0 }' OFMT=%.0f top)"
    go tool pprof -top -lines profile | grep 'find_neighbours /made-up/md.cpp:405'
}

@test "a flame graph is well-formed, and a frame is as wide as its share" {
    hpcreport -f svg db >flame.svg
    width=$(xmllint --xpath 'string(//*[starts-with(*[1], "MPI_Allreduce (")]/@width)' flame.svg)
    between -0.01 "$(awk "BEGIN { print ${width%\%} - $(hpcreport -f folded db | percent MPI_Allreduce) }")" 0.01
    [[ $(xmllint --xpath 'count(//*[local-name() = "script"])' flame.svg) == 1 ]]
    [[ $(hpcreport -f svg --depth 2 db | grep -c '^<svg x=') == 3 ]] # with "all"
    run -1 grep find_neighbours <(hpcreport -f svg --min-percent 20 db)
}

@test "a differential flame graph shows growth red, savings blue, and no change grey" {
    weave longer 3 2 800
    fill() { hpcreport -f svg --diff "$@" | grep '<title>find_neighbours' | grep -oE 'fill="#.{6}' | cut -c 8-; }
    grew=$(fill db longer) shrank=$(fill longer db)
    ((16#${grew:0:2} > 16#${grew:4:2} + 40 && 16#${shrank:4:2} > 16#${shrank:0:2} + 40))
    [[ $(fill db db) == dcdfe3 ]]
}

@test "a flame graph zooms and searches in a browser" {
    need browser find_browser
    hpcreport -f svg -o flame.svg db
    timeout -k 5 100 node "$BATS_TEST_DIRNAME/flame.js" "file://$PWD/flame.svg" \
        "$(hpcreport -f folded db | percent MPI_Allreduce)"
}

@test "Perfetto's slices nest, and last as long as the call paths cost" {
    for options in '' '--rank 1 --time 0.5:1' '--hide step' '--focus Forces' '--depth 3'; do
        read -ra chosen <<<"$options"
        hpcreport -f perfetto "${chosen[@]}" db | slices >folded
        same_cost . "$(cost . <folded)" "${chosen[@]}"
        same_cost Forces "$(cost Forces <folded)" "${chosen[@]}"
        [[ $(grep -c step folded) == "$(hpcreport -f folded "${chosen[@]}" db | grep -c step)" ]]
    done
}

@test "Perfetto gets a process for each rank, a track for each thread, and whole names" {
    hpcreport -f perfetto --rank 1-2 db >timeline.json
    [[ $(jq -r '.traceEvents[] | select(.name == "process_name").args.name' timeline.json | xargs) == 'rank 1 rank 2' ]]
    [[ $(jq '[.traceEvents[] | select(.ph == "B") | [.pid, .tid]] | unique | length' timeline.json) == 4 ]]
    jq -e 'any(.traceEvents[]; .name // "" | endswith("&;\n\u001b[31m"))' timeline.json
}

@test "a timeline needs traces" {
    cp -RL db untraced && rm untraced/trace.db
    run -1 hpcreport -f perfetto -o timeline.json untraced
    [[ $output == *"measure with 'hpcrun -t'"* && ! -e timeline.json ]]
}

@test "pprof's first mapping, which it takes for the program, is the program" {
    need_samples
    hpcreport -f pprof "$SAMPLES/cpi/database" | decode_pprof >decoded
    [[ $(grep -m 1 '^strings: "/' decoded) == *'/cpi"' ]]
}

@test "HPCToolkit's databases export" {
    need_samples
    for database in "$SAMPLES"/*/database; do
        hpcreport -f pprof "$database" | decode_pprof | grep -c '^samples'
        hpcreport -f svg "$database" | xmllint --noout -
        [[ ! -e $database/trace.db ]] || hpcreport -f perfetto "$database" | slices
    done
}
