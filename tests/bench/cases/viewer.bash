# Every request that hpctraceserver answers, on real runs and on very wide and very bushy ones.
# shellcheck source=../server.bash
source "$BENCH/server.bash"

# time_request QUERY [LABEL]: the first time, and the median of the next ones.
time_request() {
    for _ in {1..4}; do fetch "$1"; done >timings
    printf '  %-46s first %7.1f ms, then %7.1f ms, %5d KiB\n' "${2:-$1}" "$(head -n 1 timings)" \
        "$(tail -n +2 timings | median)" $(($(stat -c %s reply) / 1024))
}

time_viewer_timeline() {
    local query label text
    for query in 'tile?rows=1000&width=2000' 'tile?rows=500&width=1200&to=9000000' 'rows?time=0:0.5'; do
        time_request "$query"
    done
    find_browser || return 0
    node "$BENCH/zoom.js" "$URL" >zoomed
    while IFS=$'\t' read -r label text; do figure "$label" "$text"; done <zoomed
}

# time_protocol DATABASE: FLTR has no reply, so the smallest view follows it.
time_protocol() {
    local count label milliseconds
    start hpctraceserver -p 0 -x 1 "$1"
    count=$(client open "$1" | awk '{ print NF - 3 }')
    client open "$1" lap OPEN fetch 0 "$count" 0 end 1000 2000 lap INFO,DATA \
        filter 1 1 1 1 1 0 0 1 fetch 0 1 0 end 1 1 lap FLTR | tail -n +2 >laps
    while read -r label milliseconds; do figure "protocol: $label" "$milliseconds ms"; done <laps
    finish
    race -n 3 'start, --render and end' "hpctraceserver --render a.png $1"
}

time_viewer() {
    local database=$1 started query file
    started=$(date +%s%N)
    start_viewer hpctraceserver "$database"
    figure "until the URL" "$((($(date +%s%N) - started) / 1000000)) ms"
    [[ ! -e $database/trace.db ]] || time_viewer_timeline
    for query in run 'check?threads=0' summary rows?open={hot,'id&id=9','search&text=e'} \
        'rows?view=calls&open=wide' 'rows?view=bottom-up&row=0' rows?view={functions,files,modules,loops} \
        'spread?view=functions&row=0' files 'rows?threads=0'; do
        time_request "$query"
    done
    file=$(curl -sSf --noproxy '*' "${URL}api/files" | jq -r '.files[0].path // empty | @uri')
    [[ -z $file ]] || for query in lines text; do time_request "$query?file=$file" $query; done
    figure "memory, without mappings" "$(awk '/RssAnon/ { print int($2 / 1024) }' "/proc/$(pgrep -P "$VIEWER")/status") MiB"
    stop_viewer
    [[ ! -e $database/trace.db ]] || time_protocol "$database"
    race -n 3 "hpcreport --format html" "hpcreport --format html -o page.html $database"
    figure "its size" "$(($(stat -c %s page.html) / 1024)) KiB"
}

# time_viewer_on NAME: of the measurements NAME.m.
time_viewer_on() {
    hpcmerge -o "$1" "$1.m" &>merge.log
    time_viewer "$1"
}

bench_viewer() {
    prepare_server
    if available hpcc; then
        title "The viewer: hpcc on 2 ranks"
        (prepare_hpcc && ranks 2 hpcrun -q -t -o hpcc.m hpcc)
        time_viewer_on hpcc
    fi
    if available gmx; then
        title "The viewer: gromacs on 2 threads, sampled at 5 kHz"
        prepare_gromacs 2000
        hpcrun -q -t -e REALTIME@200 -o gromacs.m gmx mdrun -ntmpi 1 -ntomp 2 &>gmx.log
        time_viewer_on gromacs
    fi
    title "The viewer: the many call paths of swarm"
    compile swarm.c
    hpcrun -q -e IO -o swarm.m ./swarm >/dev/null
    rm swarm
    time_viewer_on swarm
}

bench_viewer_tenfold() {
    local count
    prepare_server
    for count in 10000 100000; do
        title "The viewer: $count threads of 1,000 records"
        weave "db$count" $((count / 4)) 4 1000
        time_viewer "db$count"
    done
}
