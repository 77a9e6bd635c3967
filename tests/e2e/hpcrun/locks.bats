#!/usr/bin/env bats
load ../hpcreport/report
load sources

# charges_both_sides KIND...: the waiter and the holder each have what the program itself timed.
charges_both_sides() {
    timeout 100 hpcrun -q -o m -e PTHREAD_WAIT ./holders "$@" nothing >timed
    paths 'Lock Wait (sec)' --all-threads >waits
    paths 'Lock Wait Caused' --all-threads >caused
    local kind waited
    while read -r kind waited; do
        echo "$kind"
        between 40000 "$(cost ";waits_${kind}[; ]" <waits)" $((waited + 100))
        between 40000 "$(cost ";holds_$kind [0-9]" <caused)" $((waited + 100))
    done < <(grep -v nothing timed)
    [[ $(cat waits caused) != *_nothing* ]]
}

@test "every kind of lock is charged to its waiter and its holder, and named by its variable" {
    compile sources/holders.c -fopenmp
    charges_both_sides mutex timed robust heap helpers condition reader writer spin c11 omp nested critical
    same "$(ask '[.rows[].lock | sub("0x.*"; "")] | sort | join(",")' --view locks m)" \
        'omp critical(table),the lock at ,the_c11,the_mutex,the_nested,the_omp,the_robust,the_rwlock,the_spin'
}

@test "so are the locks of LLVM's OpenMP runtime" {
    COMPILER=clang compile sources/holders.c -fopenmp
    charges_both_sides omp nested critical
}

@test "the finding names the function that holds a std::mutex, at any optimisation" {
    for level in -O0 -O2; do
        compile sources/guarded.cpp $level
        hpcrun -q -o m$level --detailed ./guarded
        [[ $(ask '.findings[] | select(.kind == "contention").text' m$level) == "Ledger::audit (guarded.cpp:1"[24]") holds ledger "* ]]
    done
}

@test "every kind of mutex answers as it does alone" {
    known mutex_kinds.c
    timeout 60 ./mutex_kinds >alone
    timeout 60 hpcrun -q -o m -e PTHREAD_WAIT -e REALTIME@200 ./mutex_kinds >measured
    diff alone measured
}

@test "a child's early handler for fork does not write into its parent's measurement" {
    known early_atfork.c
    timeout 60 hpcrun -q -o m -e PTHREAD_WAIT -e IO ./early_atfork
    same "$(ask '[.rows[].waits] | add' --view locks m)" 5
    is 5 'IO Bytes Written' .
}

@test "a wait that never ends has its time and its holder, and is no contention" {
    known mutex_kinds.c
    run -137 hpcrun -q -o m --detailed ./mutex_kinds deadlock
    between 200000 "$(total 'Lock Wait (sec)' takes_pears_first --all-threads)" 1e9
    hpcreport --view stacks m | grep 'Thread 1 waits for pears, held by thread 2'
    [[ $(ask '[.rows[].locks]' --view stacks m) == *'thread 2 waits for apples, held by thread 1'* ]]
    same "$(ask '[.findings[] | select(.kind == "contention")]' m)" '[]'
}

@test "the locks that are told apart are bounded, and the waits for the rest still count" {
    known mutex_kinds.c
    hpcrun -q -o m -e PTHREAD_WAIT ./mutex_kinds many
    same "$(ask '[.rows[].waits] | add' --view locks m)" 20000
    between 18000 "$(ask '.rows[] | select(.lock == "<other locks>").waits' --view locks m)" 19999
    between 1 "$(du -k m/*.hpcrun | cut -f 1)" 512
}
