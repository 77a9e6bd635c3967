# Each feature on a program that is not ours, at two sizes, from the run to every interface.
# FEATURES names some of them.
# shellcheck disable=SC2016 # `race` expands $HPCTOOLKIT and $MPIP.
# shellcheck source=../server.bash
source "$BENCH/server.bash"

# A function `feature_NAME SIZE` writes the input for size 1 or 10, and sets:
#   program, launcher   the command line, and what starts it
#   events, view        the arguments of hpcrun and of hpcreport
#   request             what the viewer asks for to show the same
#   peers               for each: a name, the words before the program, and its report's command
TWO_RANKS='mpirun -n 2 --bind-to core'
# Without hpcstruct, which would take seconds.
HPCPROF='$HPCTOOLKIT/bin/hpcprof -o peer.db peer.m'

feature_blame() {
    available lmp || return 0
    sed "s/^run .*/run $((100 * $1))/" "$BENCH/slab.lmp" >in.slab
    program='lmp -log none -in in.slab' launcher=$TWO_RANKS
    view='--metric Waiting --view top-down' request=blame
}

# Ten times the elements of the matrices. mpiP writes its report as the program ends.
feature_messages() {
    available hpcc || return 0
    prepare_hpcc 2 $(($1 == 1 ? 316 : 1000))
    unset OMP_NUM_THREADS # Only the program gets it, and not the report.
    program=hpcc launcher="$TWO_RANKS -x OMP_NUM_THREADS=1"
    events='-e MPI' view='--view messages' request='table?view=messages'
    peers=(EZTrace 'eztrace -t openmpi' '')
    ! have_mpip || peers+=(mpiP 'env LD_PRELOAD=$MPIP/lib/libmpiP.so MPIP=-k1' '')
}

feature_python() {
    program="/usr/bin/python3 -m timeit -n $((60 * $1)) -r 1 -s 'import numpy; x = numpy.arange(20000.0)'"
    program+=" 'numpy.polynomial.Chebyshev.fit(x, numpy.gradient(numpy.sin(x)), 8)'"
    events='-e REALTIME@5000' view='--view top-down' request='rows?open=hot'
    # It often fails once the program has ended, with its output written.
    peers=(py-spy "sh -c 'py-spy record --native -r 200 -f raw -o spied -- \"\$@\"; test -s spied' -" '')
}

feature_loops() {
    available gmx || return 0
    prepare_gromacs $((100 * $1))
    program='gmx -quiet -nobackup mdrun -ntmpi 1 -ntomp 1 -pin off'
    events='-e REALTIME@1000' view='--view instructions' request='rows?view=loops'
    peers=(perf 'perf record -q -F 1000 -o peer.data' 'perf annotate -i peer.data --stdio --percent-limit 1')
}

feature_locks() {
    available x264 || return 0
    program="x264 --quiet --threads 4 --input-res 160x120 --frames $((1000 * $1)) -o /dev/null /dev/zero"
    events='-e CPUTIME -e PTHREAD_WAIT' view='--view locks' request='table?view=locks'
    peers=(EZTrace 'eztrace -t pthread' '' HPCToolkit "$(hpctoolkit_with 'CPUTIME -e PTHREAD_WAIT')" "$HPCPROF")
}

feature_memory() {
    echo "[range($((20000 * $1))) | {key: ., text: tostring}] | group_by(.key % 100) | tojson | fromjson" >filter
    program='jq -n -f filter'
    events='-e MEMLEAK' view='--metric Peak --view bottom-up' request='rows?view=bottom-up'
    peers=(heaptrack 'heaptrack -o peer.heap' 'heaptrack_print peer.heap.*')
}

feature_files() {
    find /usr/share /usr/include -type f -size -64k -readable | sed -n "1,$((2000 * $1))p" >list
    program='tar -cf all.tar --verbatim-files-from -T list'
    $program 2>/dev/null # caches them
    events='-e IO' view='--view io' request='table?view=io'
    peers=(HPCToolkit "$(hpctoolkit_with IO)" "$HPCPROF")
}

feature_gpu() {
    available clpeak || return 0
    export OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=$PWD/../pocl
    seq "$1" | sed 's/.*/--kernel-latency/' >runs
    program='xargs -n 1 -a runs clpeak'
    events='-t -e gpu=opencl' view='--metric GKER --view top-down' request='tile?rows=100&width=2000'
}

# The peers that are here: for each, its name and the times of its run and of its report.
time_peers() {
    while (($#)); do
        if [[ $1 == mpiP ]] || { [[ $1 == HPCToolkit ]] && have_hpctoolkit; } || command -v "${1,,}" >/dev/null; then
            printf '  %s %s' "$1" "$(milliseconds 1 "$launcher $2 $program")"
            [[ -z $3 ]] || printf ' + %s' "$(milliseconds 1 "$3")"
        fi
        shift 3
    done
}

# time_feature NAME SIZE: one row of the table.
time_feature() {
    local program='' launcher='' events='' view request peers=() format times=() metric=()
    mkdir "$1-$2" && cd "$1-$2"
    "feature_$1" "$2"
    [[ $program ]] || return 0
    times+=("$(milliseconds 3 "$launcher $program")")
    times+=("$(milliseconds 3 "$launcher hpcrun -q -o m $events $program" 'rm -rf m')")
    times+=("$(milliseconds 3 "hpcreport $view m" 'rm -rf m/structs m-database')")
    for format in text json; do times+=("$(milliseconds 3 "hpcreport $view -f $format m-database")"); done
    times+=("$(first_page m-database "$request")")
    [[ $view != --metric* ]] || metric=("${view% --view*}")
    for format in html folded pprof svg perfetto; do
        [[ $format != perfetto || -e m-database/trace.db ]] || { times+=(-) && continue; }
        times+=("$(milliseconds 3 "hpcreport ${metric[*]} -f $format -o /dev/null m-database")")
    done
    printf '  %-13s' "$1 x$2"
    printf '%9s' "${times[@]}"
    time_peers "${peers[@]}"
    echo
    cd .. && rm -rf "$1-$2"
}

bench_features() {
    local name size
    title "Milliseconds. The peers' runs and reports (after the +) are timed once."
    printf '%15s' ''
    printf '%9s' alone hpcrun 'first' text json viewer html folded pprof svg perfetto
    echo
    for name in ${FEATURES:-$(compgen -A function feature_ | sed 's/^feature_//')}; do
        for size in 1 10; do (time_feature "$name" $size); done
    done
}
