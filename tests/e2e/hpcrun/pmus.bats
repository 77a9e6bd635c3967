# What hpcrun makes of the PMUs that sysfs lists. Each test mounts a list of its own, in which
# the kernel's software events stand for the hardware's.
load ../helpers
load sources

SOFTWARE=1 ABSENT=77777 # types of PMU
PAGE_FAULTS=0x2 DUMMY=0x9

setup() {
    cd "$BATS_TEST_TMPDIR" && mkdir devices || return
    need_perf software
    need_program strace
    need user-namespaces with_devices true
    known variables.c -DLIBRARY -shared -fPIC -o libtable.so
    known variables.c -L. -ltable -Wl,-rpath,"$PWD"
}

with_devices() {
    unshare -rm sh -c 'mount --bind devices /sys/bus/event_source/devices && exec "$@"' sh "$@"
}

# pmu NAME TYPE [FILE:TEXT...]
pmu() {
    local entry
    mkdir -p "devices/$1"/{events,format}
    for entry in "type:$2" format/event:config:0-7 format/umask:config:8-15 format/ldlat:config1:0-15 "${@:3}"; do
        echo "${entry#*:}" >"devices/$1/${entry%%:*}"
    done
}

# opened ARGUMENT...: runs hpcrun, and leaves its perf_event_open calls in ./calls.
opened() {
    with_devices strace -v -X raw -o calls -e trace=perf_event_open -e signal=none hpcrun -o m "$@" true
}

# The accesses to one array, which has a fault for each page.
accesses() {
    total "$1 (by variable)" 'allocate_matrix;<memory access call-path>;'
}

@test "load latency follows its auxiliary event, at precision 2, and keeps its own count" {
    pmu cpu $SOFTWARE "events/mem-loads:event=$PAGE_FAULTS,umask=0x0,ldlat=3" "events/mem-loads-aux:event=$DUMMY"
    run -0 with_devices hpcrun -o m -c 1 -e DATACENTRIC ./variables
    [[ $output == *'DATACENTRIC samples no stores: '* ]]
    [[ $(accesses mem-loads) == $(accesses FAULTS) && $(accesses FAULTS) -gt 0 ]]
    opened -e DATACENTRIC
    grep -A1 "config=$DUMMY," calls | tail -n 1 | grep -E 'precise_ip=2.*config1=0x3,.*}, [0-9]+, -1, [0-9]+, '
}

@test "on a hybrid CPU each type of core gets its own code, and both add to one metric" {
    pmu cpu_core $SOFTWARE "events/mem-stores:event=$PAGE_FAULTS"
    pmu cpu_atom $SOFTWARE events/mem-stores:event=0x5 "events/mem-loads:event=$PAGE_FAULTS" # minor faults
    run -0 with_devices hpcrun -o m -c 1 -e DATACENTRIC ./variables
    [[ $output == *'mem-loads is not counted on the cores of cpu_core: they have no such event'* ]]
    [[ $(accesses mem-stores) == $((2 * $(accesses FAULTS))) && $(accesses FAULTS) -gt 0 ]]
    [[ $(jq '[.metrics[].name | select(. == "mem-stores")] | length' m-database/run.json) == 1 ]]
}

@test "on a hybrid CPU a generic event is opened for each type of core, and a raw code for its own" {
    pmu cpu_core 4
    pmu cpu_atom $ABSENT
    run opened -e instructions
    grep 'type=0, .*config=0x4<<32|0x1,' calls
    grep "type=0, .*config=$(printf %#x $ABSENT)<<32|0x1," calls
    run opened -e r1a8
    grep 'type=0x4, .*config=0x1a8,' calls
    run -1 grep "type=$(printf %#x $ABSENT)" calls
}

@test "IBS gets the driver's filter for the kernel's samples, and its failure is told" {
    pmu ibs_op $ABSENT
    run -0 opened -e DATACENTRIC
    [[ $output == *"no loads or stores: AMD's IBS needs Linux 6.2, and with this kernel CAP_PERFMON"* ]]
    pmu ibs_op $ABSENT format/swfilt:config2:0
    run -0 opened -e DATACENTRIC
    [[ $output == *"AMD's IBS needs Linux 6.2: IBS-OP: "* ]]
    grep "type=$(printf %#x $ABSENT), .*config2=0x1," calls
}

@test "the first rank tells of every fall-back, unless it is quiet" {
    run -0 with_devices hpcrun -o m -e DATACENTRIC -e task-clock@1 true
    [[ $output == *'DATACENTRIC samples page faults, but no loads or stores: '* ]]
    [[ $output == *'task-clock is sampled at @100000, the highest rate'* ]]
    run -0 with_devices hpcrun -q -o m -e DATACENTRIC true
    [[ -z $output ]]
    PMI_RANK=1 run -0 with_devices hpcrun -o m -e DATACENTRIC true
    [[ -z $output ]]
    need no-perf-kernel-events test "$(</proc/sys/kernel/perf_event_paranoid)" -ge 2
    run -0 with_devices hpcrun -o m -e page-faults true
    [[ $output == *'page-faults counts in user mode only'* ]]
}
