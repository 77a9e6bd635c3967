# hpcrun -e MPI and --detailed, beside mpiP and EZTrace. MPIP names mpiP's prefix.

have_mpip() {
    [[ -n ${MPIP-} ]] || { figure mpiP 'MPIP is not set: left out' && false; }
}

# with_mpip FLAGS COMMAND...: two ranks. mpiP reads its flags from the variable that has its prefix here.
with_mpip() {
    ranks 2 --bind-to core env "LD_PRELOAD=$MPIP/lib/libmpiP.so" "MPIP=$1" "${@:2}"
}

with_two() {
    ranks 2 --bind-to core "$@"
}

# per_call LABEL COMMAND...: the median of chatter's own figure, and the size of what was written.
per_call() {
    local ns
    ns=$(for _ in 1 2 3 4 5; do
        rm -rf out && mkdir out
        (cd out && "${@:2}" 2>&1) | sed -n 's/.*ns_per_call=//p'
    done | median)
    ALONE=${ALONE:-$ns}
    figure "$1" "$ns ns a call, $((ns - ALONE)) added; $(du -sk --exclude binaries out | cut -f1) KiB"
}

bench_chatter() {
    COMPILER=mpicc compile chatter.c
    local size program
    for size in '50000 12' '500000 12' '500000 120'; do
        read -ra program <<<"$PWD/chatter $size"
        title "an MPI call on 2 ranks: chatter $size"
        ALONE=
        per_call alone with_two "${program[@]}"
        per_call 'hpcrun -e MPI' with_two hpcrun -q -e MPI -o m "${program[@]}"
        per_call 'hpcrun --detailed' with_two hpcrun -q --detailed -o m "${program[@]}"
        ! available eztrace || per_call EZTrace with_two eztrace -t openmpi "${program[@]}"
        have_mpip || continue
        per_call 'mpiP, no call sites' with_mpip '-k 0' "${program[@]}"
        [[ $size == '50000 12' ]] || continue
        per_call 'mpiP, one frame' with_mpip '-k 1' "${program[@]}"
        per_call 'mpiP, eight frames' with_mpip '-k 8' "${program[@]}"
    done
}

# compare_with_mpip COMMAND...: both count one run, since a program that polls or times itself never
# makes the same calls twice. Fails if they differ in a function that both count.
compare_with_mpip() {
    rm -rf m m-database ./*.mpiP
    with_mpip '-k 0 -t 0' hpcrun -q -e MPI -o m "$@" >/dev/null
    awk '/^@---/ { section = $0 }
        section ~ /Callsite Time stat/ && $3 == "*" { calls[$1] += $4 }
        END { for (name in calls) print "MPI_" name, calls[name] }' ./*.mpiP | sort >theirs
    hpcreport --view messages --format json m |
        jq -r '[.rows[] | select(.calls)] | group_by(.call)[] | "\(.[0].call) \(map(.calls) | add)"' |
        sort >ours
    join ours theirs | tee both | awk '$2 != $3 { print "differs:", $0; failed = 1 } END { exit failed }'
    figure "$1" "$(awk '{ calls += $2 } END { print calls, "calls of", NR, "functions agree" }' both)"
    figure '  only hpcrun counts' "$(join -v 1 ours theirs | cut -d' ' -f1 | xargs)"
    figure '  only mpiP counts' "$(join -v 2 ours theirs | cut -d' ' -f1 | xargs)"
}

bench_message_counts() {
    have_mpip || return 0
    title "calls of each function, by hpcrun and by mpiP behind it"
    write_melt
    sed -i 's/^run .*/run 100/' in.melt
    ! available lmp || compare_with_mpip lmp -in in.melt -log none
    available hpcc || return 0
    prepare_hpcc 2 200
    compare_with_mpip hpcc
}

# race_detailed LAUNCHER COMMAND [REMARK]
race_detailed() {
    title "hpcrun --detailed: $2 ${3-}"
    race -n 15 -p 'rm -rf m' detailed "$1 hpcrun -q --detailed -o m $2" alone "$1 $2"
}

bench_detailed() {
    local launcher='mpirun -n 2 --bind-to core'
    write_melt
    ! available lmp || race_detailed "$launcher" 'lmp -in in.melt -log none'
    local order
    for order in 1000 2500; do # The first ends so soon that hpcrun's start counts.
        available hpcc || break
        prepare_hpcc 2 $order
        race_detailed "$launcher" hpcc "of order $order"
    done
    available gmx || return 0
    prepare_gromacs 1500
    OMP_NUM_THREADS=2 race_detailed '' 'gmx -quiet -nobackup mdrun -ntmpi 1 -ntomp 2 -pin off'
}
