# HPCSERVER names the hpcserver program of HPCToolkit 2020, to time beside ours.
# shellcheck source=../../viewer.bash
source "$ROOT/tests/viewer.bash"

TRACE_VIEW=(time 0 1000 0 end 1000 2000)

# report_views LABEL < MILLISECONDS: the first view after opening, and the median of the others.
report_views() {
    local first
    read -r first
    figure "$1" "$(printf '%8.1f ms, the first %.1f ms' "$(median)" "$first")"
}

# time_fronts LABEL DATABASE LAUNCHER...
time_fronts() {
    local label=$1 database=$2
    shift 2
    hpctraceserver --render warm.png "$database" >/dev/null
    # Some virtual machines take cached pages away while memory is free.
    figure "cached, of trace.db" "$(fincore -nb -o RES,SIZE "$database/trace.db" | awk '{ printf "%d%%", 100 * $1 / $2 }')"
    start_viewer "$@" hpctraceserver "$database"
    for _ in 1 2 3 4 5 6; do
        curl -fsS --noproxy '*' -H 'Accept-Encoding: deflate' -o /dev/null -w '%{time_total}\n' \
            "${URL}api/tile?rows=1000&width=2000"
    done | awk '{ print 1000 * $1 }' | report_views "browser, $label"
    stop_viewer 2>/dev/null || (($#)) # An interrupted mpirun reports a failure.

    timeout 600 "$@" hpctraceserver -p 0 -x 1 "$database" </dev/null >server.out 2>/dev/null &
    until grep -q Waiting server.out; do kill -0 $! && sleep 0.05; done
    ./trace_client "$(awk '/Waiting/ { print $NF }' server.out)" open "$database" "${TRACE_VIEW[@]}" \
        "${TRACE_VIEW[@]}" "${TRACE_VIEW[@]}" "${TRACE_VIEW[@]}" 'done' | tail -n +2 | report_views "protocol, $label"
    wait $!
    rm server.out
}

# hpcserver listens on every interface, so it gets a network of its own.
time_hpcserver() {
    zcat experiment.xml.gz >"$1/experiment.xml"
    cat "$1/experiment.mt" >/dev/null
    # shellcheck disable=SC2016 # The inner shell expands it.
    unshare -rn bash -ec '
        ip link set lo up
        timeout 600 "$HPCSERVER" -p 21590 -x 1 >/dev/null 2>&1 &
        sleep 1
        ./trace_client 21590 open "$@" done' _ "$PWD/$1" "${TRACE_VIEW[@]}" "${TRACE_VIEW[@]}" |
        tail -n +2 | report_views "hpcserver"
}

# time_traces SIZE RECORDS [--experiment-mt]
time_traces() {
    title "A 1,000 x 2,000 view of $1 of traces"
    trap stop_viewer EXIT
    PROGRAMS=$ROOT/tests/programs compile trace_client.c -lz
    "$BENCH_TOOLS/weave" db 250 4 "${@:2}"
    time_fronts threads db
    [[ ! -e $BUILD/lib/hpclite/libhpclite_mpi.so ]] ||
        time_fronts "$(nproc) MPI workers" db mpirun -n $(($(nproc) + 1))
    race -n 3 'start, --render and end' 'hpctraceserver --render a.png db'
    race -n 3 'perfetto, 4% of the lines' 'hpcreport --format perfetto --rank 0-9 -o /dev/null db'
    [[ ! -e db/experiment.mt ]] || time_hpcserver db
    rm -r db
}

bench_traces() {
    time_traces '12 MB' 1000 ${HPCSERVER:+--experiment-mt}
    time_traces '1.2 GB' 100000 ${HPCSERVER:+--experiment-mt}
}

# Needs that much free disk, and memory to cache it.
bench_traces_tenfold() {
    time_traces '12 GB' 1000000
}
