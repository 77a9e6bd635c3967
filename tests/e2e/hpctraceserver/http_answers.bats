# The data behind the page.
load ../helpers
load http

# The JSON at the start of a tile.
tile_header() {
    ask "tile?$1" >tile
    tail -c +5 tile | head -c "$(od -An -tu4 -N4 tile)"
}

costs='[.name, (.inclusive, .exclusive | . * 1e4 | round)]'

@test "rows, their spread and the summary are those of hpcreport, in any scope" {
    start_viewer hpctraceserver "$DB"
    while IFS='|' read -r scope options; do
        read -ra options <<<"$options"
        hpcreport --format json --view flat --depth 1 --min-percent 0 "${options[@]}" "$DB" >table
        [[ $(jq '.rows | length' table) == 8 ]]
        diff <(jq -c ".rows[] | $costs" table) <(ask "rows?view=functions&$scope" | jq -c ".rows[1:][] | $costs")
        spread='[.min, .mean, .max | . * 1e4 | round]'
        diff <(jq -c ".rows[0] | $spread" table) <(ask "spread?view=functions&row=0&$scope" | jq -c "$spread")
        shares='[.time[].percent, .lines[].name]'
        diff <(hpcreport --format json "${options[@]}" "$DB" | jq -c "$shares") <(ask "summary?$scope" | jq -c "$shares")
    done <<'END'
|
ranks=1-2|--rank 1-2
threads=1|--thread 1
time=0.5:1.5|--time 0.5:1.5
|
END
}

@test "a table comes a level at a time, and a search brings the way to its matches" {
    start_viewer hpctraceserver "$DB"
    [[ $(ask 'rows?row=0' | jq -c '[.rows[1:][].name]') == '["<program root>","main"]' ]]
    ask 'rows?open=search&text=Opal' >found
    [[ $(jq -c '[.rows[2:][].name]' found) == '["main","step","MPI_Allreduce","opal_progress"]' ]]
    [[ $(jq -c '[.rows[.found[]] | .name, .waits]' found) == '["opal_progress",true]' ]]
}

@test "a tile spreads its rows over the lines that the filter leaves" {
    start_viewer hpctraceserver "$DB"
    [[ $(tile_header 'rows=2' | jq -c '[.lines, .labels]') == '[8,["rank 1 thread 0","rank 3 thread 0"]]' ]]
    [[ $(tile_header 'ranks=0,2-3&threads=1&first=1&count=9' | jq -c '[.lines, .labels]') == \
        '[3,["rank 2 thread 1","rank 3 thread 1"]]' ]]
    [[ $(tile_header 'first=8' | jq -c .labels) == '[]' ]]
}

@test "idle helper threads are in no total, as in hpcreport, unless they are asked for" {
    need_samples
    start_viewer hpctraceserver "$SAMPLES/cpi/database"
    total=$(hpcreport --view top-down --format json "$SAMPLES/cpi/database" | jq '.total * 1e6 | round')
    for query in summary rows 'rows?view=calls' files; do
        [[ $(ask "$query" | jq '.total * 1e6 | round') == "$total" ]]
    done
    [[ $(ask run | jq .leftOutThreads) -gt 0 ]]
    [[ $total == 281820 && $(ask 'rows?idle=show' | jq '.total * 1e6 | round') == 325975 ]]
}

@test "idle threads are left out of the timeline until they are asked for" {
    need_samples
    start_viewer hpctraceserver "$SAMPLES/loops-cuda/database"
    [[ $(ask run | jq .idle) == 1 ]]
    [[ $(tile_header '' | jq .lines) == 1 && $(tile_header idle=show | jq .lines) == 2 ]]
}

@test "the hot path passes over MPI's sleeping helper threads" {
    need_mpi
    COMPILER=mpicc compile report/uneven_ranks.c
    ranks 2 hpcrun -q -o measured -e REALTIME ./uneven_ranks 300 100
    start_viewer hpctraceserver measured
    ask 'rows?open=hot' | jq -e '[.rows[] | select(.hot).name][:2] == ["<program root>", "main"]'
    ask 'rows?open=hot&view=calls' | jq -e '[.rows[] | select(.hot).name][0] == "main"'
}

@test "a function has one colour in every view and scope, the most visible ones the first" {
    start_viewer hpctraceserver "$DB"
    colors='map(select(.name == ("pair_energy", "MPI_Allreduce", "main")) | [.name, .colorRank]) | sort'
    expected='[["MPI_Allreduce",0],["main",4],["pair_energy",0]]'
    [[ $(ask 'rows?view=functions&ranks=3' | jq -c ".rows | $colors") == "$expected" ]]
    [[ $(tile_header 'first=2&count=1' | jq -c ".functions | $colors") == "$expected" ]]
}

@test "the first function of each kind of waiting has that kind's colour, whichever is the longer" {
    compile report/uneven_threads.c -fopenmp
    hpcrun -q -e REALTIME -o measured ./uneven_threads 400 200 20
    start_viewer hpctraceserver measured
    ranks='[.rows[] | select(.name == ("<omp barrier wait>", "<omp idle>")) | [.name, .colorRank]] | sort'
    [[ $(ask 'rows?view=functions' | jq -c "$ranks") == '[["<omp barrier wait>",1],["<omp idle>",2]]' ]]
}

@test "among several programs, a line is labelled with its own" {
    compile two_loops.c
    cp two_loops twin
    hpcrun -q -t -o measured bash -c './two_loops && ./twin'
    start_viewer hpctraceserver measured
    tile_header '' | jq -e '[.labels[] | sub(" thread [0-9]+$"; "")] - ["bash"] == ["two_loops", "twin"]'
}

@test "once its database is replaced, the server says so and lays no new source under old costs" {
    compile two_loops.c
    hpcrun -q -o measured ./two_loops
    hpcmerge -o db measured
    start_viewer hpctraceserver db
    file=$(ask files | jq -r '.files[].path | select(endswith("two_loops.c")) | @uri')
    [[ $(ask run | jq .outdated) == false && $(ask "text?file=$file") == *SPIN* ]]
    hpcmerge --force -o db measured
    [[ $(ask run | jq .outdated) == true && $(ask "text?file=$file") == null ]]
}

@test "with damaged traces the profile is still served" {
    cp -r "$DB" db
    truncate -s -1 db/trace.db
    start_viewer hpctraceserver db
    grep 'warning: .*trace.db is cut short' viewer.log
    ask run | jq -e '.tracesUnreadable and .duration == 0'
    ask 'rows?view=functions' | jq -e 'any(.rows[]; .name == "pair_energy")'
}

@test "a narrow view of traces that are not cached reads little of them" {
    need_program fincore
    cached_kib() { echo $(($(fincore -nb -o RES long/trace.db) / 1024)); }
    weave long 8 1 250000
    cp long/trace.db trial
    sync trial long/trace.db
    dd if=trial iflag=nocache count=0 status=none
    need file-system-on-disk test "$(fincore -nb -o RES trial)" -lt 8000000
    start_viewer hpctraceserver long
    dd if=long/trace.db iflag=nocache count=0 status=none
    before=$(cached_kib)
    between 0 "$before" 8000
    tile_header 'from=600000000000&to=601000000000' | jq -e '.nodes > 1'
    between -8000 $(($(cached_kib) - before)) 8000 # of 23,000
}

@test "a wide table comes in pages, and a deep one ends at a stated depth" {
    compile sprawl.c -O0
    hpcrun -r -e IO -o measured ./sprawl
    start_viewer hpctraceserver measured
    [[ $(ask 'rows?row=0.0' | jq -c '[.rows[] | select(.parent == 2)] | length') == 1000 ]]
    [[ $(ask 'rows?row=0.0&skip=1000' | jq -c '[.rows[2].count, .rows[3:][].position] | [first, .[1], last]') == \
        '[1025,1000,1024]' ]]
    [[ $(ask 'rows?open=hot' | jq '[.rows[] | select(.hot)] | length') == 10000 ]]
    ask 'rows?view=bottom-up&open=hot&row=0' | jq -e '[.rows[] | select(.hot).name] | length < 10 and any(. == "main")'
    run ! ask "rows?row=$(printf '0.%.0s' {1..10000})0"
    hpcreport --format html -o page.html measured
}

@test "a tile is the same from threads and from MPI ranks" {
    need_mpi
    start_viewer hpctraceserver "$DB"
    ask 'tile?width=700&from=1000&to=2000000000' >threads
    stop_viewer
    start_viewer mpirun -n 3 hpctraceserver "$DB"
    ask 'tile?width=700&from=1000&to=2000000000' >ranks
    stop_viewer || true # mpirun reports the signal.
    cmp threads ranks
}

@test "each of HPCToolkit's databases answers every request" {
    need_samples
    databases=("$SAMPLES"/*/database)
    start_viewer hpctraceserver "${databases[@]}"
    for i in "${!databases[@]}"; do
        ask "run?database=$i" >run
        total=$(ask "summary?database=$i" | jq .total)
        for view in top-down calls bottom-up functions files modules; do
            share=$(ask "rows?database=$i&view=$view&open=wide" | jq ".rows[0].inclusive / $total")
            between 0.999 "$share" 1.001
        done
        ask "files?database=$i" | jq -e .files
        [[ $(jq .duration run) == 0 ]] || tile_header "database=$i" | jq -e '.nodes > 1'
    done
}
