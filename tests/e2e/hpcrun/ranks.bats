load ../helpers
load life

setup_file() {
    build processes
}

need_compiler() {
    need_mpi
    need_program "$1"
}

# rank_is RANK VARIABLE=VALUE... [PROGRAM ARGUMENT...]
rank_is() {
    rm -rf m m-database
    env "${@:2}" hpcrun -q -o m -e REALTIME@500 "${PROGRAM:-processes}" program
    fact "$1" '.processes[0].rank'
}

folders() {
    printf '%s\n' hpctoolkit-*-measurements* | xargs
}

@test "ranks come from the environment of each launcher" {
    rank_is 3 OMPI_COMM_WORLD_RANK=3 SLURM_PROCID=1 SLURM_STEP_ID=0 PMI_RANK=1
    rank_is 4 PMI_RANK=4 MPI_LOCALRANKID=0 SLURM_PROCID=1 SLURM_STEP_ID=0
    rank_is 5 SLURM_PROCID=5 SLURM_STEP_ID=0 SLURM_NODELIST=n1
    rank_is 6 PALS_RANKID=6
    rank_is 7 FLUX_TASK_RANK=7 SLURM_PROCID=1 SLURM_STEP_ID=0
    rank_is null PMI_RANK=banana
}

@test "a batch script and a launcher's daemons are not rank 0" {
    rank_is null SLURM_PROCID=0 SLURM_JOB_ID=1 SLURM_NODELIST=n1
    cp "$(command -v processes)" orted
    PROGRAM=./orted rank_is null SLURM_PROCID=0 SLURM_STEP_ID=0
}

@test "the tasks of an srun that is typed in an interactive allocation are ranks, and its shell is none" {
    local step=(SLURM_PTY_PORT=1 SLURM_NODELIST=n1 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 PMI_RANK=0 PMIX_RANK=0)
    rank_is null "${step[@]}" SLURM_STEP_ID=4294967290
    rank_is 0 "${step[@]}" SLURM_STEP_ID=1 setsid -w
    rank_is 3 "${step[@]}" SLURM_STEP_ID=1 SLURM_PROCID=3
    # The shell of `srun --pty` has an ordinary step, and a terminal.
    rank_is null "${step[@]}" SLURM_STEP_ID=0 python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' </dev/null
}

@test "the ranks of mpirun agree on a directory, a second run gets another, and rank 0 speaks" {
    need_compiler mpicc
    COMPILER=mpicc compile life/ranked.c
    run -0 ranks 2 hpcrun ./ranked
    [[ $(grep -c '^hpcrun: ' <<<"$output") == 1 ]]
    ranks 2 hpcrun -q ./ranked
    [[ $(folders) == "hpctoolkit-ranked-measurements hpctoolkit-ranked-measurements-2" ]]
    mv hpctoolkit-ranked-measurements-2 m
    fact '[1,[0,1]]' '[(.runs | length), ([.processes[].rank] | sort)]'
    spent 100 on_first_rank --rank 0
    spent 100 on_other_rank --rank 1
}

@test "a Fortran program gets its own ranks" {
    need_compiler mpif90
    COMPILER=mpif90 compile life/ranked.f90
    [[ $(ranks 2 hpcrun -q -o m -e REALTIME ./ranked | sort | xargs) == "rank 0 rank 1" ]]
    fact '[0,1]' '[.processes[].rank] | sort'
}

@test "an MPI program without mpirun, or mpirun itself, can be measured, with one rank 0" {
    need_compiler mpicc
    COMPILER=mpicc compile life/ranked.c
    [[ $(timeout 60 hpcrun -q -o m ./ranked) == "rank 0" ]]
    spent 100 on_first_rank
    fact '[["ranked",0]]' '[.processes[] | select(.rank) | [.program, .rank]]'
    timeout 60 hpcrun -q -o outer mpirun -n 2 ./ranked
    fact '["ranked"]' '[.processes[] | select(.rank == 0).program]' outer
}

# launch RANKS VARIABLE=VALUE...: starts the ranks at once, with RANK_VARIABLE for each.
launch() {
    local rank pids=()
    for ((rank = 0; rank < $1; rank++)); do
        env "${@:2}" "$RANK_VARIABLE=$rank" hpcrun -q true 3>&- &
        pids+=($!)
    done
    wait "${pids[@]}"
}

# bats test_tags=racy
@test "each step of a job gets a directory of its own" {
    for ((job = 1; job <= SOAK_RUNS; job++)); do
        rm -rf hpctoolkit-*
        RANK_VARIABLE=SLURM_PROCID launch 8 SLURM_JOB_ID=42 SLURM_STEP_ID=0
        RANK_VARIABLE=SLURM_PROCID launch 3 SLURM_JOB_ID=42 SLURM_STEP_ID=1
        [[ $(find . -name '*.hpcrun' -printf '%h\n' | sort | uniq -c | xargs) == \
            "8 ./hpctoolkit-true-measurements-42 3 ./hpctoolkit-true-measurements-42-2" ]]
    done
}

@test "a script that the launcher starts may make several runs" {
    for rank in 0 1; do
        SLURM_STEP_ID=0 SLURM_PROCID=$rank sh -c 'hpcrun -q true; hpcrun -q true; true'
    done
    [[ $(find . -name '*.hpcrun' -printf '%h\n' | sort | uniq -c | xargs) == \
        "2 ./hpctoolkit-true-measurements 2 ./hpctoolkit-true-measurements-2" ]]
}

@test "launches without a name are kept apart too" {
    RANK_VARIABLE=PMI_RANK launch 4
    RANK_VARIABLE=PMI_RANK launch 4
    [[ $(find . -name '*.hpcrun' -printf '%h\n' | sort | uniq -c | xargs) == \
        "4 ./hpctoolkit-true-measurements 4 ./hpctoolkit-true-measurements-2" ]]
}

@test "-o adds to a directory, which then holds two runs" {
    hpcrun -q -o m processes program
    hpcrun -q -o m/ processes program
    fact 2 '.runs | length'
}

@test "-olr measures only the chosen ranks of a node" {
    for rank in 0 1 2 10; do
        PALS_APID=1 PALS_RANKID=$rank PALS_LOCAL_RANKID=$rank hpcrun -q -olr 2,10 -o m processes program
    done
    fact '[2,10]' '[.processes[].rank] | sort'
}

@test "-olr takes the local rank from Slurm or Flux where they imitate PALS" {
    for rank in 4 5; do
        PALS_RANKID=$rank SLURM_STEP_ID=0 SLURM_PROCID=$rank SLURM_LOCALID=$((rank - 4)) hpcrun -q -olr 1 -o m processes program
        PALS_RANKID=$rank FLUX_TASK_RANK=$rank FLUX_TASK_LOCAL_ID=$((rank - 4)) hpcrun -q -olr 0 -o flux processes program
    done
    fact '[5]' '[.processes[].rank]'
    fact '[4]' '[.processes[].rank]' flux
}

@test "-f measures a share of the processes" {
    hpcrun -q -f 1/2 -o m processes forks_many
    between 20 "$(find m -name '*.hpcrun' | wc -l)" 80
    hpcrun -q -f 0 -o none processes forks
    [[ -z $(find none -name '*.hpcrun') ]]
}
