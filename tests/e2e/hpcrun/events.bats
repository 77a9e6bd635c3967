#!/usr/bin/env bats
# Event syntax, the checks before the program starts, and -L.
load ../helpers
load life
load sources

# refused STATUS TEXT OPTION...
refused() {
    run "-$1" hpcrun -o m "${@:3}" touch ran
    [[ $output == *"$2"* ]]
    [[ ! -e ran && ! -e m ]]
}

@test "an unknown event is refused with the nearest name" {
    refused 1 "did you mean 'CPUTIME'" -e cputime
    refused 1 "did you mean 'MEMLEAK'" -e MEMLEAKS
    refused 1 "did you mean 'page-faults'" -e page-fault@10
    refused 1 "did you mean 'BLOCKTIME'" -e BLOCKTIME:p
    refused 1 "unknown event 'NO_SUCH_THING_AT_ALL'; hpcrun -L" -e NO_SUCH_THING_AT_ALL
    refused 1 "does not have HPCToolkit's event 'RETCNT'" -e RETCNT
}

@test "bad syntax is a usage error that shows the right form" {
    refused 2 "'fast' is not a rate" -e CPUTIME@fast
    refused 2 "at least 1 microsecond" -e REALTIME@0
    refused 2 "above the limit" -e task-clock@99999999999999999999999
    refused 2 "no closing brace" -e '{cycles,instructions'
    refused 2 "only perf events form groups" -e '{CPUTIME,cycles}'
    refused 2 "-mp tracks a share" -e MEMLEAK@10
    refused 2 "-mp takes a share" -e MEMLEAK -mp 2
    refused 2 "-c: 'x' is not a rate" -c x
    refused 2 "at most 64 events" -e "$(seq -f 'r%g' 65)"
}

@test "--detailed adds the cheap events to those of -e, whose timer replaces its own" {
    events() {
        hpcrun -q -o m --detailed "$@" printenv HPCRUN_EVENTS | grep -oE '[A-Z_]{2,}'
    }
    [[ $(events | grep -cxE 'REALTIME|IO|MEMLEAK') == 2 ]]
    [[ $(events -e MEMLEAK,IO | grep -cxE 'REALTIME|IO|MEMLEAK') == 3 ]]
    [[ $(events -e CPUTIME | grep TIME) == CPUTIME ]]
}

@test "events that cannot go together are refused" {
    refused 1 "one timer" -e CPUTIME -e REALTIME
    refused 1 "given twice" -e CPUTIME@1000 -e WALLCLOCK
    refused 1 "a trace needs an event that measures time" -t -e IO
}

@test "a default precision that does not exist is refused" {
    HPCRUN_PRECISE_IP=4 refused 1 "HPCRUN_PRECISE_IP is '4', and must be a number from 0 to 3" -e cycles
    HPCRUN_PRECISE_IP=max refused 1 "HPCRUN_PRECISE_IP is 'max'" -e cycles
}

@test "a hardware event either works or is refused with its cause" {
    run hpcrun -q -o m -e cycles touch ran
    if ((status == 0)); then
        [[ -e ran ]]
    else
        [[ $status == 1 && ! -e ran ]]
        [[ $output =~ no\ hardware\ counters|perf_event_paranoid|seccomp ]]
    fi
}

@test "-L lists only what works, and gives a cause for the rest" {
    hpcrun -L >list 2>said
    [[ ! -s said ]]
    local name names
    names=$(sed '/^Not available/,$d' list | awk '/^  [a-zA-Z]/ && $1 !~ /::/ && !/^  PAPI_/ { print $1 }')
    [[ $names == CPUTIME*REALTIME*IO*MEMLEAK* ]]
    for name in $names; do
        hpcrun -q -o m -e "$name" true
    done
    grep -qw cycles <<<"$names" || sed -n '/^Not available/,$p' list | grep -qw cycles
}

@test "a run loads no wrapper and no library that it did not ask for" {
    LD_DEBUG=files hpcrun -q -o m true 2>loaded
    grep -q libhpcrun.so loaded
    run ! grep -E 'libhpcrun_(io|heap|papi)|libpapi|libpfm|libsde' loaded
    LD_DEBUG=files hpcrun -q -o m -e IO true 2>loaded
    grep -q libhpcrun_io.so loaded
    run ! grep -E 'libhpcrun_(heap|papi)|libpapi|libpfm' loaded
}

@test "all sources combine in one run" {
    need_perf software
    known workloads.c
    hpcrun -q -t -o m -e 'CPUTIME;IO MEMLEAK' -e DATACENTRIC,task-clock@1000000 \
        ./workloads touch_1000 spin_300ms write_100
    between 240000 "$(total CPUTIME spin_300ms)" 330000
    between 240000000 "$(total task-clock spin_300ms)" 900000000
    between 1000 "$(total FAULTS touch_1000)" 1010
    is 100 'IO Bytes Written' .
}

# bats test_tags=racy
@test "no source changes a program that forks among threads, cancels them or has tiny stacks" {
    need_perf software
    build processes
    build threads
    export OPTIONS='-e REALTIME@200,IO,MEMLEAK,DATACENTRIC,task-clock@f5000'
    unchanged processes forks_among_threads
    unchanged threads cancelled
    unchanged threads tiny_stack
}

@test "the last line does not count calls as samples" {
    run -0 hpcrun -e IO -o m dd if=/dev/zero of=/dev/null count=1000 status=none
    [[ $output == 'hpcrun: 0 samples and exact counts in this process, '* ]]
}
