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
    [[ $(cat waits caused) != *_nothing* && $(<caused) != *waits_* ]]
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
    # It reports a release afterwards. On one core, its futex lets the waiter overtake the holder.
    rm -r m m-database
    taskset -pc "$(awk '/Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)" $BASHPID
    KMP_LOCK_KIND=futex charges_both_sides omp nested critical
}

@test "a long holding among countless brief ones is charged in full" {
    known odd_waits.c
    timeout 60 hpcrun -q -o m -e PTHREAD_WAIT ./odd_waits brief
    local waited
    waited=$(total 'Lock Wait (sec)' holds_briefly --all-threads)
    between 99000 "$(total 'Lock Wait Caused' holds_long --all-threads)" $((waited + 100))
}

@test "a recursive mutex is held by its outermost holder, who does not wait to take it again" {
    known odd_waits.c
    timeout 60 hpcrun -q -o m -e PTHREAD_WAIT ./odd_waits recursive
    same "$(ask '.rows[] | [.waits, .holder, .waiter] | join(",")' --view locks m)" 1,holds_outermost,takes_it_again
}

@test "a wait ends when its thread jumps out of it or is cancelled" {
    known odd_waits.c
    for mode in longjmp cancel; do
        rm -rf m m-database
        longest=$(timeout 60 hpcrun -q -o m -e PTHREAD_WAIT -e REALTIME@1000 ./odd_waits $mode)
        between 49000 "$(ask '.rows[] | select(.lock == "first").seconds * 1e6 | floor' --view locks m)" "$longest"
        between 49000 "$(total 'Lock Wait Caused' outlasts_waiter --all-threads)" \
            $(($(total 'Lock Wait (sec)' gives_up --all-threads) + 100))
        [[ $mode == cancel ]] || between 49000 "$(ask '.rows[] | select(.lock == "second").seconds * 1e6 | floor' --view locks m)" 1e9
    done
}

@test "a holder in another process is reported as that, and nobody else is charged" {
    known odd_waits.c
    longest=$(timeout 60 hpcrun -q -o m -e PTHREAD_WAIT ./odd_waits process)
    between 1 "$(total 'Lock Wait (sec)' waits_for_child --all-threads)" "$longest"
    same "$(ask '.rows[] | [.waits, .holder, .waiter] | join(",")' --view locks m)" '1,<another process>,waits_for_child'
    same "$(ask '[.rows[].inclusive] | add // 0' --view flat --metric 'Lock Wait Caused' --all-threads m)" 0
    [[ $(ask '.findings[] | select(.kind == "contention").text' m) == 'another process holds the lock at '*' in waits_for_child '* ]]
    run -137 hpcrun -q -o hung --detailed ./odd_waits hang
    hpcreport --view stacks hung | grep 'waits for the lock at .*, held by another process'
    same "$(ask '[.findings[] | select(.kind == "contention")]' hung)" '[]'
}

@test "a program or library that is bound to glibc's first conditions keeps them" {
    need_x86
    compile sources/old_condition.c -shared -fPIC
    mv old_condition libold.so
    compile sources/old_condition.c -ldl
    timeout 20 hpcrun -q -o m -e PTHREAD_WAIT ./old_condition
    timeout 20 hpcrun -q -o deep -e PTHREAD_WAIT ./old_condition ./libold.so
}

@test "the finding names the function that holds a std::mutex, at any optimisation" {
    for level in -O0 -O2; do
        compile sources/guarded.cpp $level
        hpcrun -q -o m$level --detailed ./guarded
        [[ $(ask '.findings[] | select(.kind == "contention").text' m$level) == "Ledger::audit (guarded.cpp:1"[24]") holds ledger "* ]]
    done
}

@test "two locks with equal waiting get a finding each, and the view's title has their sum" {
    compile sources/two_locks.c
    timeout 60 hpcrun -q -o m --detailed ./two_locks
    same "$(ask '[.findings[] | select(.kind == "contention").place.item] | sort' m)" '["apples","pears"]'
    [[ $(hpcreport --view locks m) =~ ^'two_locks, locks: total Lock Wait (sec) '([0-9.]+) ]]
    between 0 "$(ask "[.rows[].seconds] | add - ${BASH_REMATCH[1]} | fabs" --view locks m)" 0.001
}

@test "waiting for a mutex is no work, and no imbalance either" {
    known odd_waits.c
    timeout 60 hpcrun -q -o m -e REALTIME@1000 ./odd_waits unfair
    between 0.2 "$(ask '[.rows[].lock] | add' --view ranks m)" 1e9
    between 1 "$(ask '.time[] | select(.activity == "locks").percent' m)" 60
    same "$(ask '[.findings[] | select(.kind == "imbalance")]' m)" '[]'
}

@test "a timer alone points to --detailed when much time goes to locks" {
    known mutex_kinds.c
    run -137 hpcrun -q -o m -e REALTIME ./mutex_kinds deadlock
    [[ $(ask '.doubts[] | select(.kind == "locks").remedy' m) == *--detailed* ]]
    run -137 hpcrun -q -o detailed --detailed ./mutex_kinds deadlock
    same "$(ask '[.doubts[] | select(.kind == "locks")]' detailed)" '[]'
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

@test "a deadlock shows without a timer, and a run without waits is not called too short" {
    known mutex_kinds.c
    run -137 hpcrun -q -o m -e PTHREAD_WAIT ./mutex_kinds deadlock
    hpcreport --view stacks m | grep 'Thread 1 waits for pears, held by thread 2'
    same "$(ask '.rows[] | select(.lock == "pears") | [.waits, .waiter]' --view locks m)" '[1,"takes_apples_first"]'
    [[ $(ask '.doubts[] | select(.kind == "locks").remedy' m) == *'--view stacks'* ]]
    hpcrun -q -o calm -e PTHREAD_WAIT true
    run -1 hpcmerge calm
    [[ $output == *'never occurred'* && $output != *'too short'* ]]
}

@test "the locks that are told apart are bounded, and the waits for the rest still count" {
    known mutex_kinds.c
    hpcrun -q -o m -e PTHREAD_WAIT ./mutex_kinds many
    same "$(ask '[.rows[].waits] | add' --view locks m)" 20000
    between 18000 "$(ask '.rows[] | select(.lock == "<other locks>").waits' --view locks m)" 19999
    between 1 "$(du -k m/*.hpcrun | cut -f 1)" 512
}
