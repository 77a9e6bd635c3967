#!/usr/bin/env bats
# Why ranks wait. The figures are checked on made-up jobs, whose true waiting is known however busy
# the machine is; real programs show that measurements give the same kind of data.
load report

# job PLOT RANKS HOSTS SECONDS STEP_US [SKEW_US]: see bench/tools/made_up_job.c.
job() {
    rm -rf m db
    "$BUILD/tests/bench/tools/made_up_job" m "$@"
    hpcmerge -q -o db m >/dev/null
}

caused() {
    hpcreport --metric 'Waiting Caused' --format folded "$@"
}

kinds() {
    ask '[.findings[].kind] | join(",")' "$@"
}

# stamps DATABASE THREAD: the microseconds at which its samples are dated.
stamps() {
    python3 -c 'import struct, sys
data = open(sys.argv[1] + "/trace.db", "rb").read()
first, _, size = struct.unpack_from("<QIB", data, struct.unpack_from("<Q", data, 24)[0])
start, end = struct.unpack_from("<QQ", data, first + size * int(sys.argv[2]) + 8)
for time, context in struct.iter_unpack("<QI", data[start:end]):
    if context: print(time // 1000)' "$@"
}

@test "waiting is charged to a small late function, in steps far shorter than the period" {
    job turns 4 1 100 211
    between 85e6 "$(caused db | cost 'main;step;extra')" 95e6
    same "$(caused db | cost 'even|MPI')" 0
    between 85e6 "$(hpcreport --metric 'MPI Late' --format folded db | cost MPI_Allreduce)" 95e6
    between 19e6 "$(caused --rank 2 db | cost extra)" 26e6
    same "$(ask '.findings[] | [.kind, .evidence.take_turns, .place.function]' db)" '["imbalance",true,"extra"]'
    between 75 "$(ask '.findings[0].evidence.prediction.most_seconds' db)" 80
    same "$(ask '.efficiency | [.parallel, .load_balance, .communication] | map(. * 10 | round)' db)" '[8,10,8]'
    hpcreport db | grep -E '^Efficiency: parallel 7.% = load balance [0-9]+% x communication [0-9]+%$'
}

@test "one late rank is no taking of turns, and shows in the load balance" {
    job first 4 1 100 211
    same "$(ask '.findings[] | [.kind, .evidence.take_turns, .place.function, .place.ranks]' db)" '["imbalance",false,"extra","0"]'
    same "$(ask '.efficiency | [.load_balance, .communication] | map(. * 10 | round)' db)" '[8,10]'
}

@test "calls that only happen to meet the others' work are no imbalance, and the report says so" {
    job chatter 2 1 100 211
    same "$(kinds db)" communication
    [[ $(ask '.findings[0].text' db) == *'more often than chance'* ]]
}

@test "ranks that are mostly all in MPI at once are not late, and only several hosts are given as the reason" {
    local ranks_and_hosts
    for ranks_and_hosts in '2 1' '4 1' '16 4'; do
        # shellcheck disable=SC2086 # It holds two words.
        job flood $ranks_and_hosts 100 211
        same "$(kinds db)" communication
        [[ $(ask '.findings[0].text' db) == *'more often than chance'* ]]
    done
    job flood 2 2 100 211
    [[ $(ask '.findings[0].text' db) == *'different hosts'* ]]
}

@test "hosts whose samples lie apart are compared only where the waits are long" {
    job turns 4 4 15 307000 1300
    between 95 "$(caused db | percent extra)" 100
    between 12e6 "$(caused db | cost .)" 15e6
    job turns 4 4 15 211 1300
    same "$(caused db | cost .)" 0
    [[ $(ask '.findings[] | select(.kind == "communication").text' db) == *'too short'* ]]
    [[ $(hpcreport --metric Waiting db) == *'too short'* ]]
    job turns 4 2 15 211 1300
    same "$(caused db | percent extra)" 100.000
}

@test "clocks that drift apart give the right blame, or none once they drift further than a wait is long" {
    job drift 2 2 15 307000 3000
    between 95 "$(caused db | percent extra)" 100
    job drift 2 2 15 307000 150000
    same "$(caused db | cost .)" 0
    [[ $(hpcreport --metric Waiting db) == *'too short'* ]]
    # Three days, and clocks that are wrong by 100 parts in a million.
    job drift 2 2 259200 3070000000 25920000
    between 90 "$(caused db | percent extra)" 100
}

@test "blame is the same for any number of threads and ranks of hpcmerge" {
    need_mpi
    job turns 12 6 15 307000 1300
    hpcmerge -q -j1 -o alone m
    ranks 3 hpcmerge -q -j2 -o together m
    cmp db/profile.db alone/profile.db
    cmp db/profile.db together/profile.db
    same "$(ls together)" "$(ls alone)"
    [[ ! -e db/blame ]]
}

@test "a day's timeline is as small as a minute's, and all that reads it says how coarse it is" {
    job hang 3 1 86400 211
    between 16000 "$(wc -c <m/job-000000.hpcrun)" 65536
    cmp <(stamps db 0) <(stamps db 2)
    same "$(stamps db 0 | head -n -1 | awk 'NR > 1 { print $1 - last } { last = $1 }' | sort -u)" 40960000
    same "$(ask .timeline_step_seconds --time 0:1h db)" 40.96
    [[ $(hpcreport --view flat --time 0:1h db) == *'a sample every 41.0 s'* ]]
    [[ $(hpcreport --format perfetto db) == *'rank 0 (a sample every 41.0 s)'* ]]
    # Only the last rank keeps the others waiting in the second half, and all the time.
    between 7000e6 "$(caused --time 20h:21h --rank 2 db | cost extra)" 7400e6
    same "$(caused --time 20h:21h --rank 0-1 db | cost .)" 0
}

@test "a hung job leads with where its ranks stand, and one that was only killed does not" {
    job hang 40 2 1440 211
    same "$(kinds db)" stuck
    same "$(ask '.findings[0].text' db)" \
        'ranks 0-38 in MPI_Allreduce (job.c:20) for 12 min; rank 39 in extra (job.c:40) for 12 min.'
    same "$(ask '.rows[] | [.who, .threads, .state, .function, .line, (.seconds / 10 | round)]' --view stacks db)" \
        $'["ranks 0-38",39,"waiting","MPI_Allreduce",20,72]\n["rank 39",1,"working","extra",40,72]'
    same "$(ask '[.rows[].seconds] | max < 10' --view stacks --time :600 db)" true
    job turns 4 1 60 10000000
    jq 'del(.processes[].end)' db/run.json >edited && mv edited db/run.json
    same "$(kinds db)" imbalance
}

@test "ranks that only repeat one collective are not stuck, whatever their other threads and last samples" {
    job repeat 4 1 10 211
    same "$(ask '[.rows[] | select(.function == "MPI_Allreduce") | .who, .seconds > 4]' --view stacks db)" '["ranks 0-2",true]'
    same "$(ask '[.rows[].threads] | add' --view stacks db)" 8
    [[ $(kinds db) != *stuck* && $(kinds --rank 0-2 db) != *stuck* ]]
}

@test "a real timeline is thinned to instants that processes share, and survives SIGKILL" {
    local storage pids=()
    for storage in mapped write-behind; do
        HPCRUN_STORAGE=$storage timeout -s KILL 2 hpcrun -q -o m -e REALTIME@200 sleep 100 &
        pids+=($!)
    done
    wait "${pids[@]}" || true
    hpcmerge -q -o db m
    between 1 "$(jq '[.profiles[].trace_halvings // 0] | min' db/run.json)" 3
    between 1 "$(stat -c %s m/*.hpcrun | sort -n | tail -n 1)" 200000
    between 2000 "$(stamps db 0 | wc -l)" 4065
    between 1000 "$(comm -12 <(stamps db 0) <(stamps db 1) | wc -l)" 4065
}

@test "-t keeps every sample, and both timers take theirs on the grid" {
    compile report/phases.c
    profile real -t -e REALTIME@200 ./phases 0 0 1000
    between "$(all_samples real)" "$(stamps real 0 | wc -l)" 1e9
    between 0 "$(stamps real 0 | awk '{ print ($1 + 10) % 200 }' | sort -n | awk '{ all[NR] = $1 } END { print all[int(NR / 4)] }')" 100
    profile cpu -t ./phases 200 0 0
    same "$(jq '.processes[0] | .grid_step_ns % .grid_tick_ns' cpu/run.json)" 0
}

# extra() is 18% of the work. On an idle machine it gets nearly all the blame, as `make bench` shows.
@test "real ranks that take turns get blame under both timers" {
    need_mpi
    COMPILER=mpicc compile report/late_ranks.c
    local event
    for event in CPUTIME REALTIME; do
        ranks 2 hpcrun -q -o $event -e $event ./late_ranks 400 800 turns
        between 30 "$(caused $event | grep take_steps | percent extra)" 100
    done
}

@test "so do OpenMP's threads, and pools of threads and of processes" {
    compile report/late_threads.c -fopenmp
    local team
    for team in openmp threads processes; do
        hpcrun -q -o $team-CPUTIME ./late_threads 300 600 turns $team
        between 18 "$(caused $team-CPUTIME | percent extra)" 100
        hpcrun -q -o $team-REALTIME -e REALTIME@1000 ./late_threads 400 1600 turns $team
        hpcmerge -q -o $team $team-REALTIME
        ignore_load $team
        same "$(ask '.findings[] | select(.kind == "imbalance") | [.evidence.take_turns, .place.function]' $team)" '[true,"extra"]'
    done
}

@test "a wait for another thread is no work" {
    compile report/late_threads.c -fopenmp
    hpcrun -q -o barrier -e REALTIME ./late_threads 100 1000 first threads
    between 0.12 "$(ask '[.rows[].thread_wait] | max' --view ranks barrier)" 1e9
    between 0.12 "$(ask '[.rows[].work] | max - min' --view ranks barrier)" 1
    hpcreport barrier | grep '^Time per thread: work .*, thread waits '
}

@test "a thread is kept waiting by one that shares its job, not by one that has another" {
    compile report/two_jobs.c
    hpcrun -q -o two -e REALTIME ./two_jobs
    hpcrun -q -o one -e REALTIME ./two_jobs same
    for run in one two; do
        hpcmerge -q -o $run.db $run
        ignore_load $run.db
    done
    [[ $(kinds one.db) == *imbalance* ]]
    [[ $(kinds two.db) != *imbalance* ]]
}

@test "where all threads only wait for each other, none is left out" {
    compile report/only_waits.c
    hpcrun -q -o m -e REALTIME ./only_waits
    between 5e6 "$(hpcreport -f folded m | cost 'wait_in_vain|pthread_join')" 1e9
}

@test "threads that sleep between polls are no pool with uneven work" {
    hpcrun -q -o m -e REALTIME /usr/bin/python3 -Ic 'import threading, time
def poll(seconds):
    time.sleep(seconds)
    threading.Event().wait(1.2 - seconds)
for seconds in 0.3, 1.2: threading.Thread(target=poll, args=[seconds]).start()'
    same "$(kinds m)" ''
}

@test "a script that waits for its program is idle, and so is a main thread that only joins" {
    compile report/uneven_pool.c
    hpcrun -q -o m -e REALTIME bash -c './uneven_pool 8; true'
    same "$(hpcreport -f folded m | cost 'wait4|pthread_join')" 0
    between 5e6 "$(hpcreport -f folded --all-threads m | cost 'wait4|pthread_join')" 1e9
}

@test "a launcher is idle, and so is a thread that only polls" {
    need_mpi
    COMPILER=mpicc compile report/uneven_ranks.c
    hpcrun -q -o job -e REALTIME mpirun --oversubscribe -n 2 ./uneven_ranks 200 200
    same "$(ask '[.rows[] | select(.active).program] | unique' --view ranks job)" '["uneven_ranks"]'
    hpcrun -q -o loop -e REALTIME /usr/bin/python3 -Ic 'import select, threading, time
threading.Thread(target=select.epoll().poll, daemon=True).start()
time.sleep(0.1)
while time.process_time() < 2: pass'
    same "$(ask .left_out_threads loop)" 1
}

@test "a run that has ended normally is not stuck for the daemon that it leaves" {
    hpcrun -q -o m -e REALTIME /usr/bin/python3 -Ic 'import os, threading, time
if not os.fork():
    open("pid", "w").write(str(os.getpid()))
    threading.Thread(target=threading.Event().wait, args=[60]).start()
    threading.Event().wait(60)
while time.process_time() < 2: pass' >&- 2>&- 3>&-
    sleep 1.5
    run --separate-stderr ask '[.run.ended, .findings[].kind]' m
    kill "$(<pid)"
    same "$output" '["normally"]'
}

@test "threads that deadlock are stuck while the job still runs, under both timers and in a script" {
    compile report/deadlock.c
    is_stuck() { [[ $(kinds "$1" 2>/dev/null) == stuck* ]]; }
    timeout 70 hpcrun -q -o cpu ./deadlock &
    local first=$!
    timeout 70 hpcrun -q -o real -e REALTIME ./deadlock &
    local second=$! status=0
    timeout 70 hpcrun -q -o script -e REALTIME bash -c './deadlock; true' &
    local third=$!
    { eventually is_stuck real && eventually is_stuck cpu && eventually is_stuck script; } || status=$?
    kill $first $second $third
    wait $first $second $third || true
    same $status 0
    [[ $(ask '.findings[0].text' real) == *'thread 0 in pthread_mutex_lock (deadlock.c:'*'thread 1 in pthread_mutex_lock'* ]]
    same "$(ask '[.rows[].state] | unique' --view stacks cpu)" '["not running"]'
}

@test "ranks or threads that are bound to one core are named, with the cores that stay free" {
    need_mpi
    need two-cpus test "$(nproc)" -ge 2
    local cpu
    cpu=$(python3 -c 'import os; print(min(os.sched_getaffinity(0)))')
    COMPILER=mpicc compile report/uneven_ranks.c
    ranks 2 taskset -c "$cpu" hpcrun -q -o job ./uneven_ranks 400 400
    [[ $(ask '.findings[] | select(.kind == "placement").text' job) == "ranks 0-1 share core $cpu while the job has "* ]]
    compile report/uneven_threads.c -fopenmp
    taskset -c "$cpu" bash -c 'hpcrun -q -o team ./uneven_threads 0 200 200; true'
    same "$(ask '.findings[] | [.kind, .evidence.among, .evidence.free_cpus]' team)" '["placement","threads",0]'
}

@test "the binding that held for most of a run counts, and not a short visit to another core" {
    need two-cpus test "$(nproc)" -ge 2
    local script='import multiprocessing, os, sys, time
cpus = sorted(os.sched_getaffinity(0))
def burn(member):
    for binding, seconds in zip(sys.argv[1:], (0.8, 0.15)):
        os.sched_setaffinity(0, {cpus[member if binding == "apart" else 0]})
        end = time.monotonic() + seconds
        while time.monotonic() < end: pass
multiprocessing.get_context("fork").Pool(2).map(burn, (0, 1), 1)'
    hpcrun -q -o visit /usr/bin/python3 -c "$script" apart together
    [[ $(kinds visit) != *placement* ]]
    hpcrun -q -o crowd /usr/bin/python3 -c "$script" together apart
    [[ $(kinds crowd) == *placement* ]]
}

@test "a pool of processes that is bound to one core is named too, but not one process after another" {
    need two-cpus test "$(nproc)" -ge 2
    local cpu script='import multiprocessing, sys, time
def burn(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
burn(0.03)
multiprocessing.get_context("fork").Pool(int(sys.argv[1]), maxtasksperchild=1).map(burn, [0.2] * 3, 1)'
    cpu=$(python3 -c 'import os; print(min(os.sched_getaffinity(0)))')
    taskset -c "$cpu" hpcrun -q -o pool /usr/bin/python3 -c "$script" 3
    [[ $(ask '.findings[] | select(.kind == "placement").text' pool) == \
        'child processes, with '[23]" busy threads at a time, share core $cpu while the job has "* ]]
    taskset -c "$cpu" hpcrun -q -o row /usr/bin/python3 -c "$script" 1
    [[ $(kinds row) != *placement* ]]
}
