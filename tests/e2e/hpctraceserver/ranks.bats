load ../helpers
load protocol

export ASAN_OPTIONS=detect_leaks=0 # Open MPI leaks.

views() {
    client open db data 0 3 0 end 3 50 data 0 3 300000000 400000000 2 500 filter 1 1 0 0 1 -1 -1 1 \
        data 0 2 0 end 9 7 open second data 0 10 0 end 10 30
}

rank_pids() {
    pgrep -P "$(pgrep -P "$SERVER")"
}

cpu_ticks() {
    for pid in $(rank_pids); do cat "/proc/$pid/stat"; done | awk '{ sum += $14 + $15 } END { print sum }'
}

@test "views are the same on one thread, on several, and on more ranks than lines" {
    need_mpi
    weave db 3 1 300
    weave second 5 2 100
    start hpctraceserver -j 1 -p 0 db second
    views >expected
    finish
    for launch in 'hpctraceserver -j 4' 'mpirun -n 2 hpctraceserver' 'mpirun -n 5 hpctraceserver'; do
        read -ra command <<<"$launch"
        start "${command[@]}" -p 0 db second
        diff expected <(views)
        [[ $(grep -c ^http out) == 1 ]]
        finish
    done
}

@test "a picture is the same on ranks" {
    need_mpi
    weave db 5 1 300
    hpctraceserver --render threads.png db
    echo db | ranks 3 hpctraceserver --render ranks.png
    cmp threads.png ranks.png
}

@test "idle ranks sleep, and Ctrl-C ends them all" {
    need_mpi
    weave db 3 1 10
    start mpirun -n 3 hpctraceserver -p 0 db
    before=$(cpu_ticks)
    sleep 1
    between 0 $(($(cpu_ticks) - before)) 20
    read -ra pids < <(rank_pids | xargs)
    ((${#pids[@]} == 3))
    kill -INT "$(pgrep -P "$SERVER")"
    wait "$SERVER" || true
    for pid in "${pids[@]}"; do
        timeout 20 bash -c "while grep -qs '^State:.[^Z]' /proc/$pid/status; do sleep 0.05; done"
    done
}

@test "a database that does not open ends all ranks with one message" {
    need_mpi
    weave db 3 1 10
    truncate -s 100 db/meta.db
    run -1 ranks 3 hpctraceserver db
    [[ $(grep -c '^hpctraceserver: .*meta.db' <<<"$output") == 1 ]]
}
