load ../helpers
load call_paths
load life

RUNTIMES=(gomp llvm)
BODY='([^;]*OpenMP region[^;]*;)*' # Clang leaves a body by a jump where it can
IDLE='^<omp idle>'
BARRIER='<omp barrier wait> '

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile call_paths/openmp.c -fopenmp -o gomp
    COMPILER=clang compile call_paths/openmp.c -fopenmp -o llvm
}

scenario() {
    echo "with $runtime:"
    OMP_WAIT_POLICY=passive profile "$BATS_FILE_TMPDIR/$runtime" "$1"
}

# A waiting thread uses no CPU time here, so waits are measured by the clock.
waiting_scenario() {
    EVENT=REALTIME@1000 scenario "$1"
}

@test "workers' samples lie under the path that opened the region" {
    for runtime in "${RUNTIMES[@]}"; do
        scenario two_callers
        share 22 "^main;two_callers;small;region;${BODY}parallel_work[; ]" 38
        share 60 "^main;two_callers;large;region;${BODY}parallel_work[; ]" 78
    done
}

@test "a worker that waits during serial code is idle" {
    for runtime in "${RUNTIMES[@]}"; do
        waiting_scenario idling
        share 30 "$IDLE" 55
        share 30 "^main;idling;serial_work[; ]" 55
    done
}

@test "a worker that waits for the end of its region is at a barrier" {
    for runtime in "${RUNTIMES[@]}"; do
        waiting_scenario uneven_region
        share 30 "^main;uneven_region;$BARRIER" 60
    done
}

@test "a wait within a region is a barrier below its body" {
    for runtime in "${RUNTIMES[@]}"; do
        waiting_scenario uneven_phase
        share 30 "^main;uneven_phase;.*OpenMP region[^;]*;$BARRIER" 60
    done
}

@test "waits for a critical section, a lock, a task and copyprivate are each named" {
    for runtime in "${RUNTIMES[@]}"; do
        waiting_scenario in_turn
        share 10 "^main;in_turn;$BODY<omp mutex wait> " 45
        waiting_scenario locked
        share 10 "^main;locked;$BODY<omp mutex wait> " 45
        waiting_scenario awaiting_task
        share 30 "^main;awaiting_task;$BODY<omp task wait> " 60
        waiting_scenario copying_out
        share 30 "^main;copying_out;$BODY$BARRIER" 60
    done
}

@test "the waits that end a taskloop and an ordered iteration are named" {
    for runtime in "${RUNTIMES[@]}"; do
        waiting_scenario awaiting_taskloop
        share 30 "^main;awaiting_taskloop;$BODY<omp task wait> " 60
    done
    runtime=gomp waiting_scenario awaiting_order
    share 30 "^main;awaiting_order;$BODY<omp mutex wait> " 60
    runtime=gomp waiting_scenario awaiting_sink
    share 30 "^main;awaiting_sink;$BODY<omp mutex wait> " 60
}

@test "tasks that run at a barrier are work of their region" {
    for runtime in "${RUNTIMES[@]}"; do
        scenario tasks
        mostly "^main;tasks;([^;]+;){0,3}task_work[; ]"
    done
}

@test "nested regions lie under both of their openers" {
    for runtime in "${RUNTIMES[@]}"; do
        scenario nested
        mostly "^main;nested;${BODY}region;${BODY}parallel_work[; ]"
    done
}

# bats test_tags=racy
@test "every kind of region computes what it does alone" {
    for runtime in "${RUNTIMES[@]}"; do
        unchanged "$BATS_FILE_TMPDIR/$runtime" constructs
    done
}

@test "a runtime that only a plug-in has loaded is followed too" {
    compile call_paths/loading.c -ldl
    compile call_paths/openmp.c -fopenmp -shared -fPIC -o libfirst.so
    OMP_WAIT_POLICY=passive profile ./loading after_chdir
    mostly "^main;after_chdir;use;run;region;${BODY}parallel_work[; ]"
}

@test "a plug-in may jump to a barrier before any region was opened" {
    compile call_paths/loading.c -ldl
    compile call_paths/orphan.c -fopenmp -shared -fPIC -o libfirst.so
    hpcrun -q -o m ./loading after_chdir
}

@test "a program without OpenMP finds no runtime" {
    compile call_paths/probe_openmp.c -ldl
    [[ $(hpcrun -q -o m ./probe_openmp) == none ]]
}
