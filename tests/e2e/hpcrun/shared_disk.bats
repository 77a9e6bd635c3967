# What a run and a merge ask of a file system that many nodes share.
load ../helpers
load life

setup_file() {
    build processes
}

# rank N [FLAG...]: runs one task of a step, whose program is the user's own.
rank() {
    HPCRUN_STORAGE=write-behind strace -f -o calls -e trace=%file -e signal=none \
        -E SLURM_JOB_ID=1 -E SLURM_STEP_ID=0 -E SLURM_PROCID="$1" hpcrun -q "${@:2}" processes program
}

# on_remote_disk SCRIPT: runs it in a ramfs, which is no local disk to hpclite, and leaves ./calls.
on_remote_disk() {
    mkdir -p remote
    need user-namespaces unshare -rm mount -t ramfs none remote
    export -f traced
    unshare -rm bash -ec "mount -t ramfs none remote; cd remote; $1"
}

traced() {
    strace -f -y -A -o "$BATS_TEST_TMPDIR/calls" -e trace=fsync,fdatasync,pwrite64,rename -e signal=none "$@"
}

# The calls in order: w for a write, h for the header's, s for a sync, r for the database's rename.
letters() {
    sed -nE 's/.*pwrite64.*, 0(\)| <unfinished) .*/h/p; s/.*pwrite64\(.*/w/p; s/.*sync\(.*/s/p; s/.*rename\(.*, "db"\).*/r/p' calls |
        uniq | tr -d '\n'
}

@test "a rank's only change to the directory is to create its file, and it looks up few names" {
    need_program strace
    local flags
    for flags in '-o a/b/c/d/measurements' ''; do
        # shellcheck disable=SC2086 # No word, or two.
        rank 0 $flags && rank 1 $flags
        # By chance this rank may be the first with a sample in the vDSO, which it then copies.
        grep -E 'measurements|mkdir' calls | grep -vE 'execve|-vdso|/binaries", F_OK' | tee own
        [[ $(grep -cE 'mkdir|O_CREAT|rename|[^d]link(at)?\(|chmod|utime|truncate' own) == 1 ]]
        [[ $(grep -c 'open' own) == 1 ]]
        grep -q /binaries/ own
        between 1 "$(wc -l <own)" 8
    done
}

# It is short if it ends within a second, which a busy machine may not allow at the first try.
is_short_process_spared() {
    rm calls
    on_remote_disk 'traced hpcrun -q -o m true'
    [[ $(letters) == hwh ]]
}

@test "write-behind storage syncs its data and then its header, and spares a short process" {
    need_program strace
    on_remote_disk 'timeout 60 sh -c "until grep -qs fdatasync ../calls; do sleep 0.1; done" |
        traced hpcrun -q -e REALTIME -o m cat'
    [[ $(letters) =~ ^hwshs.*shs$ ]]
    eventually is_short_process_spared
}

@test "a database is synced before it gets its name, by each rank that wrote to it" {
    need_program strace
    hpcrun -q -t -e REALTIME@1000 -o m processes program
    traced hpcmerge -o local m
    [[ $(letters) != *s* ]]
    rm calls
    on_remote_disk 'traced hpcmerge -o db ../m; find db -printf "/%P\n" | sort >../written'
    [[ $(letters) == *[wh]srs ]]
    sed -nE 's|.*fsync\(.*/\.hpcmerge-[^/>]*/?([^>]*)>.*|/\1|p' calls | sort | diff - written
    need_mpi
    rm calls
    on_remote_disk 'traced timeout 100 mpirun -n 2 hpcmerge -o db ../m'
    [[ $(grep -c 'fsync(.*/trace.db>' calls) == 2 ]]
}
