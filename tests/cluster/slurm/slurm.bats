load ../helpers
load ../../e2e/hpcrun/life
load cluster

EXAMPLE=$ROOT/share/examples/slurm-job.sh
TWO_NODES=(--nodes=2 --ntasks-per-node=2)
PLACES='[.processes[] | [.rank, .host]] | sort'
FOUR_RANKS='[[0,"node1"],[1,"node1"],[2,"node2"],[3,"node2"]]'
RUN='hpcrun -q -e REALTIME@1000'

setup_file() {
    command -v apt-get >/dev/null && has_namespaces || return 0
    start_cluster
    build processes
}

teardown_file() {
    stop_cluster
}

setup() {
    need apt command -v apt-get
    need user-namespaces has_namespaces
    cd "$BATS_TEST_TMPDIR" || return
}

teardown() {
    [[ -n ${CLUSTER-} ]] || return 0
    on_login scancel --user=user
    set_mpi_default none
}

# The line of each default directory, with the number of its files.
directories() {
    find . -name '*.hpcrun' -printf '%h\n' | sed 's/.*measurements-[0-9]*/run/' | sort | uniq -c | xargs
}

has_ended() {
    [[ -z $(on_login squeue --noheader --jobs="$1") ]] || { sleep 0.3 && false; }
}

has_four_ranks() {
    [[ $(hpcreport --view ranks --format json "$1" 2>/dev/null | jq '[.rows[] | select(.total > 0)] | length') == 4 ]]
}

# typed INPUT COMMAND...: types into the terminal of a command on the login node.
typed() {
    # salloc starts $SHELL, which a login sets and a CI job need not.
    SHELL=$BASH HOME=$PWD on_login script -qec "${*:2}" /dev/null <<<"$1"$'\n'exit
}

# measure_and_merge MPI_DEFAULT: leaves what `srun hpcmerge` said in $output.
measure_and_merge() {
    set_mpi_default "$1"
    # shellcheck disable=SC2086 # Several words.
    on_login srun "${TWO_NODES[@]}" $RUN -t -o m processes program
    fact "$FOUR_RANKS" "$PLACES"
    fact 1 '.runs | length'
    run -0 on_login srun --nodes=2 hpcmerge -o db m
    cmp db/cct.db m-database/cct.db
    cmp db/trace.db m-database/trace.db
}

@test "under MpiDefault=none tasks are ranks on their hosts, and srun hpcmerge makes the database" {
    measure_and_merge none
    [[ $(grep -c 'the first task does all the work' <<<"$output") == 1 ]]
}

@test "under MpiDefault=pmi2 likewise" {
    measure_and_merge pmi2
}

@test "under MpiDefault=pmix the two nodes merge together, and an MPI program is measured" {
    need_mpi
    measure_and_merge pmix
    [[ $output != *'first task'* ]]
    rm -r m m-database
    COMPILER=mpicc compile life/ranked.c
    [[ $(on_login srun "${TWO_NODES[@]}" hpcrun -q -o m ./ranked | sort | xargs) == 'rank 0 rank 1 rank 2 rank 3' ]]
    fact "$FOUR_RANKS" "$PLACES"
    spent 100 on_first_rank --rank 0
    spent 100 on_other_rank --rank 3
}

@test "the example batch script ends with a report under each MpiDefault" {
    need_mpi
    local default job
    for default in none pmi2 pmix; do
        set_mpi_default $default
        job=$(on_login sbatch --parsable "${TWO_NODES[@]}" "$EXAMPLE" processes program)
        eventually has_ended "$job"
        cat "slurm-$job.out"
        [[ $(on_login scontrol show job "$job") == *' ExitCode=0:0'* ]]
        [[ $(jq -c "$PLACES" "database-$job/run.json") == "$FOUR_RANKS" ]]
        grep -q '4 ranks' "slurm-$job.out"
        [[ $(grep -c 'the first task does all' "slurm-$job.out") == "$([[ $default == pmix ]] && echo 0 || echo 1)" ]]
    done
}

@test "the example's job fails if the program does, or the merge" {
    run -7 on_login salloc "${TWO_NODES[@]}" "$EXAMPLE" sh -c 'processes program; exit 7'
    [[ $output == *'4 ranks'* ]]
    # shellcheck disable=SC2016 # For the inner shell.
    run -1 on_login salloc "${TWO_NODES[@]}" "$EXAMPLE" sh -c 'touch "database-$SLURM_JOB_ID"; processes program'
    [[ $output == *'exists and is no database'* ]]
}

# check_allocation COMMAND...: it opens an interactive shell in an allocation of four tasks.
check_allocation() {
    need_mpi
    set_mpi_default pmix
    run -0 typed "$RUN -o alone processes program
        srun --overlap --ntasks=4 $RUN -o m processes program </dev/null &&
            srun --overlap --ntasks=4 hpcmerge -o db m </dev/null >merged" "$@"
    fact '[null]' '[.processes[].rank]' alone
    [[ $(jq -c "[($PLACES), (.runs | length)]" db/run.json) == "[$FOUR_RANKS,1]" && $(<merged) == db ]]
}

@test "salloc's shell is no rank, and the tasks of an srun that is typed there are one run and one merge" {
    check_allocation salloc "${TWO_NODES[@]}"
}

@test "the shell of srun --pty likewise" {
    check_allocation srun "${TWO_NODES[@]}" --pty bash --norc
}

@test "a batch script that a step submitted is no rank, but its own tasks are" {
    set_mpi_default pmix
    local job
    # shellcheck disable=SC2016 # For the inner shell.
    job=$(on_login srun --ntasks=2 sh -c '[ "$SLURM_PROCID" = 1 ] || exec "$@"' sh \
        sbatch --parsable "${TWO_NODES[@]}" --wrap "$RUN -o alone processes program && hpcmerge -o db alone &&
            srun --ntasks=4 $RUN -o m processes program")
    eventually has_ended "$job"
    cat "slurm-$job.out"
    [[ $(jq -c '[.processes[].rank]' db/run.json) == '[null]' ]]
    fact "$FOUR_RANKS" "$PLACES"
}

@test "in a job, mpirun and MPICH's mpiexec start ranks on both nodes, and hpcmerge works under either" {
    need_mpi
    need_program mpiexec.mpich
    local start default launcher
    for start in none:mpirun {none,pmix}:mpiexec.mpich; do
        default=${start%:*} launcher=${start#*:}
        set_mpi_default "$default"
        rm -rf m db
        on_login salloc "${TWO_NODES[@]}" sh -c \
            "$launcher -n 4 $RUN -o m processes program && $launcher -n 4 hpcmerge -o db m" </dev/null
        [[ $(jq -c "[($PLACES), (.runs | length)]" db/run.json) == "[$FOUR_RANKS,1]" ]]
    done
}

@test "each step, each run of a task's script and each job of an array has a directory of its own" {
    on_login salloc "${TWO_NODES[@]}" sh -c "srun $RUN true; srun bash -c '$RUN true; $RUN true'"
    [[ $(directories) == '4 run 4 run-2 4 run-3' ]]
    rm -r hpctoolkit-*
    on_login srun "${TWO_NODES[@]}" bash -c "$RUN -o m processes program; $RUN -o m processes program"
    fact 2 '.runs | length'
    rm -r m
    local job
    job=$(on_login sbatch --parsable --array=1-3 --ntasks=2 --wrap "srun $RUN true")
    eventually has_ended "$job"
    [[ $(find . -name '*.hpcrun' -printf '%h\n' | sort | uniq -c | awk '{ print $1 }' | xargs) == '2 2 2' ]]
}

@test "-olr picks a rank on each node, also where Slurm imitates PALS" {
    local plugin
    for plugin in none cray_shasta; do
        # shellcheck disable=SC2086 # Several words.
        on_login srun --mpi=$plugin "${TWO_NODES[@]}" $RUN -olr 1 -o $plugin processes program
        fact '[[1,"node1"],[3,"node2"]]' "$PLACES" $plugin
    done
}

# By SIGTERM, unless the SIGKILL of the script's srun overtakes that.
is_reported_killed() {
    [[ $(hpcreport m) == *'Rank 0 was killed'* ]]
}

# check_interruption STORAGE COMMAND...: the command ends job $job once its ranks have samples.
check_interruption() {
    job=$(HPCRUN_STORAGE=$1 on_login sbatch --parsable "${TWO_NODES[@]}" --time=10 \
        --wrap "srun $RUN -t -o m sleep 300")
    eventually has_four_ranks m
    "${@:2}"
    eventually has_ended "$job"
    fact "$FOUR_RANKS" "$PLACES"
    eventually is_reported_killed
}

cancel() {
    on_login scancel "$job"
}

@test "a job that is cancelled keeps its measurements, and the report says how it ended" {
    check_interruption mapped cancel
}

# A limit is at least a minute, and Slurm looks at it every 30 seconds. It refuses an end that has
# passed by the time the request arrives.
bring_limit_forward() {
    eventually on_login scontrol update JobId="$job" EndTime=now+1
}

@test "so does a job that meets its time limit, in write-behind storage" {
    check_interruption write-behind bring_limit_forward
    grep -q 'DUE TO TIME LIMIT' "slurm-$job.out"
}
