# hpcmerge, beside hpcprof and perf report.
# shellcheck disable=SC2016 # `race` expands $HPCTOOLKIT.

# race_merge RUNS SWARM_ARGUMENT...: both on HPCToolkit's measurements, if it is here.
race_merge() {
    local runs=$1
    shift
    rm -rf ./*.m
    hpcrun -q -e IO -o ours.m ./swarm "$@"
    hpcstruct-lite ours.m >/dev/null
    if have_hpctoolkit; then
        "$HPCTOOLKIT/bin/hpcrun" -e IO -o peer.m ./swarm "$@"
        "$HPCTOOLKIT/bin/hpcstruct" -j"$(nproc)" --nocache peer.m >/dev/null 2>&1
        title "merge of HPCToolkit's measurements: swarm $*"
        race -n "$runs" -p 'rm -rf db' hpcmerge 'hpcmerge -o db peer.m' \
            hpcprof '$HPCTOOLKIT/bin/hpcprof -o db peer.m'
    fi
    title "merge of our measurements: swarm $*"
    hpcmerge --force -o kept ours.m >/dev/null
    hpcmerge ours.m >/dev/null
    race -n 3 -p 'rm -rf db' hpcmerge 'hpcmerge -o db ours.m' \
        'with -M stats' 'hpcmerge -M stats -o db ours.m' 'one thread' 'hpcmerge -j1 -o db ours.m' \
        'reused' 'hpcmerge ours.m' 'copying the output' 'cp -r kept db'
}

bench_merge() {
    compile swarm.c
    race_merge 3 8 4 50
    race_merge 1 256 4 500
}

bench_merge_curve() {
    compile swarm.c
    local processes
    for processes in 10 100 1000; do
        rm -rf m
        hpcrun -q -e IO -o m ./swarm $processes 100 20
        hpcmerge --force -o kept m >/dev/null
        title "merge of $((processes * 100)) threads: $(du -shL m | cut -f1) in," \
            "$(du -sh kept | cut -f1) out"
        race -n 3 -p 'rm -rf db' hpcmerge 'hpcmerge -o db m' 'copying the output' 'cp -r kept db'
    done
}

bench_merge_ranks() {
    available "$BUILD/lib/hpclite/libhpclite_mpi.so" || return 0
    compile swarm.c
    local size
    for size in '8 4 50' '256 4 500'; do
        rm -rf m
        # shellcheck disable=SC2086 # Three arguments.
        hpcrun -q -e IO -o m ./swarm $size
        hpcstruct-lite m >/dev/null
        title "merge over MPI, one thread a rank: swarm $size"
        race -n 3 -p 'rm -rf db' '2 ranks' 'mpirun -n 2 hpcmerge -j1 -o db m' \
            '1 rank' 'mpirun -n 1 hpcmerge --mpi -j1 -o db m' \
            '2 threads, no MPI' 'hpcmerge -j2 -o db m'
    done
}

bench_merge_traces() {
    local length
    for length in 1000 1000000; do
        compile ../programs/merge/forge.c -DTRACE_LENGTH=$length
        rm -rf ./*.m
        ./forge peer.m 1 32 1000 >/dev/null
        mkdir ours.m
        "$BENCH_TOOLS/long_run" ours.m/a.hpcrun 32 $length
        title "merge of 32 traces of $length records"
        race -n 3 -p 'rm -rf db' "HPCToolkit's files" 'hpcmerge -o db peer.m' \
            'our file' 'hpcmerge -o db ours.m' hpcprof '$HPCTOOLKIT/bin/hpcprof -o db peer.m' \
            'copying the input' 'cp -r peer.m db'
    done
}

# bench_merge_curve has the number of processes.
bench_merge_tenfold() {
    local names=(threads records paths depth modules metrics) usual=(16 100000 500 30 100 4) i
    local sizes runners=(usual 'hpcmerge -o db usual')
    mkdir usual "${names[@]}"
    "$BENCH_TOOLS/long_run" usual/a.hpcrun "${usual[@]}"
    for i in "${!names[@]}"; do
        sizes=("${usual[@]}")
        sizes[i]=$((10 * usual[i]))
        "$BENCH_TOOLS/long_run" "${names[i]}/a.hpcrun" "${sizes[@]}"
        runners+=("${sizes[i]} ${names[i]}" "hpcmerge -o db ${names[i]}")
    done
    title "merge at ten times each of: ${usual[*]} ${names[*]}"
    race -n 3 -p 'rm -rf db' "${runners[@]}"
}

# race_to_report TITLE FUNCTION: the function runs the program under the words that it is given.
# perf and samply read only rank 0. samply stops at the names of the functions.
race_to_report() {
    local quick=() slow=() cold='rm -rf m/structs m-database'
    "$2" hpcrun -q -o m >output </dev/null
    if have_hpctoolkit; then "$2" "$HPCTOOLKIT/bin/hpcrun" -o peer.m >/dev/null </dev/null; fi
    if available perf; then
        "$2" sh -c 'exec perf record -q -o "perf${OMPI_COMM_WORLD_RANK:-0}.data" -e task-clock \
            -F 200 --call-graph dwarf "$@"' - >/dev/null </dev/null
        slow=('perf report' 'perf report -i perf0.data --stdio')
        quick=('perf report --no-inline' 'perf report --no-inline --stdio -i perf0.data')
        ! available samply ||
            quick+=('samply import' 'samply import --save-only --unstable-presymbolicate perf0.data')
    fi
    title "from the end of $1 to the printed report, cold"
    race -n 5 -p "$cold" hpcreport 'hpcreport m' "${quick[@]}"
    race -n 1 -p "$cold" 'hpcreport, once' 'hpcreport m' "${slow[@]}" \
        'hpcstruct + hpcprof' '$HPCTOOLKIT/bin/hpcstruct -j$(nproc) --nocache peer.m &&
            $HPCTOOLKIT/bin/hpcprof -o db peer.m'
}

write_melt() {
    printf '%s\n' 'units lj' 'atom_style atomic' 'lattice fcc 0.8442' \
        'region box block 0 16 0 16 0 16' 'create_box 1 box' 'create_atoms 1 box' 'mass 1 1.0' \
        'velocity all create 3.0 87287 loop geom' 'pair_style lj/cut 2.5' \
        'pair_coeff 1 1 1.0 1.0 2.5' 'neighbor 0.3 bin' 'neigh_modify every 20 delay 0 check no' \
        'fix 1 all nve' 'run 600' >in.melt
}

run_lammps() {
    ranks 2 "$@" lmp -in in.melt -log none
}

bench_lammps() {
    available lmp || return 0
    write_melt
    race_to_report 'a 2-rank LAMMPS run' run_lammps
    title "shares of the time steps: the profile, and LAMMPS's own timers"
    hpcreport --format folded m | grep 'Verlet::run' >steps
    local part
    for part in Pair=PairLJCut::compute Neigh=Neighbor::build; do
        figure "${part%=*}" "$(percent "${part#*=}" <steps)% and $(
            awk -v name="${part%=*}" '$1 == name { print $NF }' output)%"
    done
}

run_hpcc() {
    OMP_NUM_THREADS=1 ranks 2 "$@" hpcc
}

bench_merge_hpcc() {
    available hpcc || return 0
    prepare_hpcc
    unset OMP_NUM_THREADS # It is meant for the program's BLAS, but hpcmerge obeys it too.
    race_to_report 'a 2-rank hpcc run' run_hpcc
}

run_gromacs() {
    "$@" gmx -quiet -nobackup mdrun -ntmpi 1 -ntomp 2 -pin off 2>&1
}

bench_merge_gromacs() {
    available gmx || return 0
    prepare_gromacs 500
    race_to_report 'a 2-thread GROMACS run' run_gromacs
}

# One job at a time: under HPCToolkit, make -j2 never sees its children end.
run_make() {
    CCACHE_DISABLE=1 "$@" make -sB
}

bench_merge_make() {
    local file
    for file in "$ROOT"/hpcmerge/{survey,values,contexts,threads}/*.c; do
        cp "$file" "$(basename "${file%/*}")_${file##*/}"
    done
    printf '%s\n' "CFLAGS = -O2 -g -D_GNU_SOURCE= -I$ROOT $(pkg-config --cflags glib-2.0)" \
        'all: $(patsubst %.c,%.o,$(wildcard *.c))' >Makefile
    race_to_report "a make of $(find . -name '*.c' | wc -l) C files" run_make
}
