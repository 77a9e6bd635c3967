# shellcheck source=../../viewer.bash
source "$ROOT/tests/viewer.bash"

# time_request QUERY [LABEL]: the first time, and the median of the next ones, as a browser asks.
time_request() {
    for _ in {1..8}; do
        curl -sSf --noproxy '*' -H 'Accept-Encoding: deflate' -o reply -w '%{time_total}e3\n' "${URL}api/$1"
    done >timings
    printf '  %-46s first %7.1f ms, then %7.1f ms, %5d KiB\n' "${2:-$1}" "$(head -n 1 timings)" \
        "$(tail -n +2 timings | median)" $(($(stat -c %s reply) / 1024))
}

time_viewer_timeline() {
    local query label text
    for query in 'tile?rows=1000&width=2000' 'tile?rows=500&width=1200&to=9000000' 'rows?time=0:0.1'; do
        time_request "$query"
    done
    find_browser || return 0
    node "$BENCH/zoom.js" "$URL" >zoomed
    while IFS=$'\t' read -r label text; do figure "$label" "$text"; done <zoomed
}

time_viewer() {
    local database=$1 started query file
    started=$(date +%s%N)
    start_viewer hpctraceserver "$database"
    figure "until the URL" "$((($(date +%s%N) - started) / 1000000)) ms"
    [[ ! -e $database/trace.db ]] || time_viewer_timeline
    for query in run 'check?threads=0' summary rows?open={hot,'context&context=9','search&text=e'} \
        'rows?view=calls&open=wide' 'rows?view=bottom-up&row=0' rows?view={functions,files,modules,loops} \
        'spread?view=functions&row=0' files 'rows?threads=0'; do
        time_request "$query"
    done
    file=$(curl -sSf --noproxy '*' "${URL}api/files" | jq -r '.files[0].path | @uri')
    time_request "lines?file=$file" lines
    time_request "text?file=$file" text
    stop_viewer
    race -n 3 "hpcreport --format html" "hpcreport --format html -o page.html $database"
    figure "its size" "$(($(stat -c %s page.html) / 1024)) KiB"
}

bench_viewer() {
    trap stop_viewer EXIT
    title "The viewer: 8 threads"
    "$BENCH_TOOLS/weave" small 4 2 2000
    time_viewer small

    title "The viewer: 100,000 threads, 1.2 GB of traces"
    "$BENCH_TOOLS/weave" wide 25000 4 1000
    time_viewer wide
    rm -r wide

    title "The viewer: the many call paths of swarm"
    compile swarm.c
    hpcrun -q -e IO -o measured ./swarm >/dev/null
    hpcmerge -o deep measured >/dev/null
    time_viewer deep
}
