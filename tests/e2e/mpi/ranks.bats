load ../helpers

DRILL=$BATS_FILE_TMPDIR/bin/ranks_drill

# The plug-in is found from a program in bin/.
setup_file() {
    install -D "$BUILD/tests/bench/tools/ranks_drill" "$DRILL"
    ln -s "$BUILD/lib" "$BATS_FILE_TMPDIR/lib"
}

@test "messages of several pieces and reductions are right on one rank and on three" {
    [[ $("$DRILL" 100) == '1 ranks' ]]
    need_mpi
    [[ $(ranks 3 "$DRILL" 3145729) == '3 ranks' ]]
}

@test "one rank's failure ends all, with its message" {
    need_mpi
    run -1 ranks 3 "$DRILL" 1 fail
    [[ $output == *'rank 2: the disk is full'* ]]
    run -1 ranks 3 "$DRILL" 1 abort
    [[ $output == *'rank 2: something went wrong'* ]]
}

@test "MPI is not loaded in a batch script, a step of one task or an interactive shell" {
    weave db 1 1 10
    for variables in 'SLURM_PROCID=0 SLURM_NTASKS=8' 'SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1' \
        'SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=8 SLURM_PTY_PORT=1'; do
        read -ra settings <<<"$variables"
        env "${settings[@]}" LD_DEBUG=files hpctraceserver --render a.png db 2>loaded
        grep -q libglib loaded
        run -1 grep mpi loaded
    done
}

@test "without MPI the first task does all the work, and --mpi fails" {
    mkdir bin
    cp "$(command -v hpctraceserver)" bin
    weave db 1 1 10
    run -0 env PMI_SIZE=2 PMI_RANK=1 bin/hpctraceserver --render a.png db
    [[ -z $output && ! -e a.png ]]
    run -0 env PMI_SIZE=2 PMI_RANK=0 bin/hpctraceserver --render a.png db
    [[ $output == *'built without MPI; the first task does all'* && -e a.png ]]
    run -1 bin/hpctraceserver --mpi --render a.png db
}

@test "MPI is asked for the number of ranks where the launcher does not tell it" {
    need_mpi
    # shellcheck disable=SC2016 # For the inner shell.
    [[ $(ranks 2 sh -c 'exec env -u OMPI_COMM_WORLD_RANK PALS_RANKID=$OMPI_COMM_WORLD_RANK \
        PALS_LOCAL_RANKID=$OMPI_COMM_WORLD_RANK "$0" 100' "$DRILL") == '2 ranks' ]]
}

@test "the stages that rank 0 runs do not take themselves for ranks" {
    need_mpi
    hpcrun -q -t -e REALTIME -o m sleep 0.2
    run -0 ranks 2 hpctraceserver --render a.png m
    [[ -s a.png ]]
}
