# HPCSERVER names the hpcserver program of HPCToolkit 2020, to time beside ours.
# shellcheck source=../server.bash
source "$BENCH/server.bash"

# report_views LABEL < MILLISECONDS: the first view after opening, and the median of the others.
report_views() {
    local first
    read -r first
    figure "$1" "$(printf '%8.1f ms, the first %.1f ms' "$(median)" "$first")"
}

# time_fronts LABEL LAUNCHER...
time_fronts() {
    local label=$1
    shift
    hpctraceserver --render warm.png db >/dev/null
    # Some virtual machines take cached pages away while memory is free.
    figure "cached, of trace.db" "$(fincore -nb -o RES,SIZE db/trace.db | awk '{ printf "%d%%", 100 * $1 / $2 }')"
    start_viewer "$@" hpctraceserver db
    for _ in {1..6}; do fetch 'tile?rows=1000&width=2000'; done | report_views "browser, $label"
    stop_viewer 2>/dev/null || (($#)) # An interrupted mpirun reports a failure.

    start "$@" hpctraceserver -p 0 -x 1 db
    client open db lap open "${WHOLE_VIEW[@]}" "${WHOLE_VIEW[@]}" "${WHOLE_VIEW[@]}" "${WHOLE_VIEW[@]}" |
        awk '$1 == "view" { print $2 }' | report_views "protocol, $label"
    finish
}

forget() {
    sync "$1" && dd if="$1" iflag=nocache count=0 status=none
}

# report_cold LABEL FILE < MILLISECONDS
report_cold() {
    figure "$1" "$(printf '%8.1f ms' "$(cat)"), $(($(fincore -nb -o RES "$2") >> 20)) MiB read"
}

# time_cold HUNDREDTH: of the run's time, in nanoseconds.
time_cold() {
    forget db/trace.db
    dd if=db/trace.db of=/dev/null bs=16M 2>&1 | awk '/copied/ { print 1000 * $(NF - 3) }' |
        report_cold "uncached, dd reads it" db/trace.db
    for view in 'whole run?' "1% of it?from=$((40 * $1))&to=$((41 * $1))"; do
        forget db/trace.db
        start_viewer hpctraceserver db
        fetch "tile?${view#*\?}" | report_cold "uncached, ${view%\?*}" db/trace.db
        stop_viewer
    done
}

# hpcserver listens on every interface, so it gets a network of its own.
ask_hpcserver() {
    # shellcheck disable=SC2016 # The inner shell expands it.
    unshare -rn bash -ec '
        ip link set lo up
        timeout 600 "$HPCSERVER" -p 21590 -x 1 >/dev/null 2>&1 &
        sleep 1
        ./trace_client 21590 open "$PWD/db" lap open "$@" done' _ "$@" | awk '$1 == "view" { print $2 }'
}

time_hpcserver() {
    zcat experiment.xml.gz >db/experiment.xml
    cat db/experiment.mt >/dev/null
    ask_hpcserver "${WHOLE_VIEW[@]}" "${WHOLE_VIEW[@]}" | report_views "hpcserver"
    forget db/experiment.mt
    ask_hpcserver fetch 0 1000 $((40 * $1)) $((41 * $1)) 1000 2000 lap view |
        report_cold "hpcserver, uncached, 1%" db/experiment.mt
}

# time_traces SIZE RECORDS [--experiment-mt]
time_traces() {
    local hundredth=$(($2 * 49000))
    title "A 1,000 x 2,000 view of $1 of traces"
    prepare_server
    weave db 250 4 "${@:2}"
    time_fronts threads
    [[ ! -e $BUILD/lib/hpclite/libhpclite_mpi.so ]] ||
        time_fronts "$(nproc) MPI workers" mpirun -n $(($(nproc) + 1))
    race -n 3 'start, --render and end' 'hpctraceserver --render a.png db'
    race -n 3 'perfetto, 1% of the lines' 'hpcreport --format perfetto --rank 0-1 -o /dev/null db'
    time_cold $hundredth
    [[ ! -e db/experiment.mt ]] || time_hpcserver $hundredth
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
