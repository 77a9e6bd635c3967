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
        rm -rf m
        ./forge m 1 32 1000 >/dev/null
        title "merge of 32 traces of $length records"
        race -n 3 -p 'rm -rf db' hpcmerge 'hpcmerge -o db m' hpcprof '$HPCTOOLKIT/bin/hpcprof -o db m' \
            'copying the input' 'cp -r m db'
    done
}

write_melt() {
    printf '%s\n' 'units lj' 'atom_style atomic' 'lattice fcc 0.8442' \
        'region box block 0 16 0 16 0 16' 'create_box 1 box' 'create_atoms 1 box' 'mass 1 1.0' \
        'velocity all create 3.0 87287 loop geom' 'pair_style lj/cut 2.5' \
        'pair_coeff 1 1 1.0 1.0 2.5' 'neighbor 0.3 bin' 'neigh_modify every 20 delay 0 check no' \
        'fix 1 all nve' 'run 600' >in.melt
}

bench_lammps() {
    available lmp || return 0
    write_melt
    local lammps=(lmp -in in.melt -log none) peers=()
    ranks 2 hpcrun -q -o m "${lammps[@]}" >timers </dev/null
    if have_hpctoolkit; then
        ranks 2 "$HPCTOOLKIT/bin/hpcrun" -o peer.m "${lammps[@]}" >/dev/null </dev/null
    fi
    if available perf; then
        ranks 1 perf record -q -o perf.data -e task-clock -F 200 --call-graph dwarf "${lammps[@]}" \
            : -n 1 "${lammps[@]}" >/dev/null </dev/null
        peers=('perf report, one rank' 'perf report -i perf.data --stdio')
    fi
    title "from the end of a 2-rank LAMMPS run to the printed report, cold"
    race -n 3 -p 'rm -rf m/structs m-database peer.m/structs db' hpcreport 'hpcreport m' \
        'hpcstruct + hpcprof' '$HPCTOOLKIT/bin/hpcstruct -j$(nproc) --nocache peer.m &&
            $HPCTOOLKIT/bin/hpcprof -o db peer.m' "${peers[@]}"

    title "shares of the time steps: the profile, and LAMMPS's own timers"
    hpcreport --format folded m | grep 'Verlet::run' >steps
    local part
    for part in Pair=PairLJCut::compute Neigh=Neighbor::build; do
        figure "${part%=*}" "$(percent "${part#*=}" <steps)% and $(
            awk -v name="${part%=*}" '$1 == name { print $NF }' timers)%"
    done
}
