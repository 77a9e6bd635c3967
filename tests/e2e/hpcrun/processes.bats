load ../helpers
load life

setup_file() {
    build processes
}

# bats test_tags=racy
@test "a forked child has its own file, and none of its parent's samples" {
    for storage in mapped write-behind; do
        HPCRUN_STORAGE=$storage unchanged processes forks
        fact '[0,2]' '[.processes[] | .status // 0] | sort'
        child=$(jq '.processes[] | select(.status == 2).pid' "$(hpcmerge m)/run.json")
        mv m/*-"$child"-0.hpcrun child.hpcrun
        spent 60 'main;forks;in_parent'
        never in_child
        rm m/*.hpcrun && mv child.hpcrun m
        spent 40 'main;forks;.*in_child'
        never in_parent
    done
}

# bats test_tags=racy
@test "a fork among busy threads neither hangs nor loses the child" {
    unchanged processes forks_among_threads
    spent 40 'fork_repeatedly;in_child'
    fact 11 '.processes | length'
}

# bats test_tags=racy
@test "a hundred forks give a hundred files" {
    unchanged processes forks_many
    fact 101 '.processes | length'
}

@test "a fork that takes longer than the period finishes" {
    unchanged processes forks_large
    spent 40 'forks;in_child'
}

@test "the children of clone are measured" {
    for storage in mapped write-behind; do
        HPCRUN_STORAGE=$storage unchanged processes clones
        spent 40 'work_in_clone;in_child'
        fact '[0,4,4]' '[.processes[] | .status // 0] | sort'
    done
}

# bats test_tags=racy
@test "the child of vfork leaves its parent's measurement alone" {
    unchanged processes vforks
    spent 40 'main;vforks;in_parent'
    spent 20 'main;program;in_program'
    fact '[["exit",0],["exit",0]]' '[.processes[] | [.end, .status // 0]]'
}

# bats test_tags=racy
@test "spawned programs are measured, even with an empty environment" {
    unchanged processes spawns
    spent 40 'main;program;in_program'
}

@test "system and popen are measured after clearenv, which stays in force" {
    unchanged processes uses_shell
    spent 40 'main;program;in_program'
}

# bats test_tags=racy
@test "measuring goes on after a failed exec, and follows a good one" {
    for storage in mapped write-behind; do
        HPCRUN_STORAGE=$storage unchanged processes execs
        spent 60 'main;execs;in_parent'
        spent 20 'main;program;in_program'
        fact '["exec","exec","exit"]' '[.processes[].end] | sort'
    done
}

@test "the write-behind thread does not keep a program from entering a user namespace" {
    need user-namespaces unshare -r true
    HPCRUN_STORAGE=write-behind unchanged unshare -r processes program
    spent 20 'main;program;in_program'
    fact '["exec","exit"]' '[.processes[].end] | sort'
}

@test "our variables are the only change to the environment" {
    env -i A=1 LD_PRELOAD=libm.so.6 "$(command -v hpcrun)" -q -o m /usr/bin/env >seen
    [[ $(grep -v '^HPCRUN_' seen) == A=1$'\n'LD_PRELOAD=/*/libhpcrun.so:libm.so.6 ]]
    hpcrun -q -o m env -i B=2 LD_PRELOAD=libm.so.6 /usr/bin/env >seen
    [[ $(grep -v '^HPCRUN_' seen | sort) == B=2$'\n'LD_PRELOAD=/*/libhpcrun.so:libm.so.6 ]]
}

# bats test_tags=racy
@test "the programs of a shell script and of make are measured" {
    printf 'all: a b\na b:\n\t@processes program | cat\n' >Makefile
    printf '#!/bin/sh\nprocesses program\nMAKEFLAGS= make -s -j2\nexit 9\n' >script
    chmod +x script
    unchanged ./script
    spent 60 'main;program;in_program'
}

@test "only the first process prints a summary" {
    run -0 hpcrun -o m sh -c 'processes program; (processes forks); exec processes program'
    [[ $(grep -c '^hpcrun: ' <<<"$output") == 1 && ${lines[-1]} == *"Next: hpcreport"* ]]
}

@test "wait sees no child of ours" {
    hpcrun -q --pipe -o m processes waits_for_none 2>said | cat >/dev/null
    [[ $(<said) == "wait 1" ]]
    spent 100 in_parent
}

@test "a static program runs, with a warning that it is not measured" {
    compile life/processes.c -static -o static
    run -0 hpcrun -o m ./static program
    [[ $output == *"./static is statically linked"*"program ran" ]]
    run -0 hpcrun -o m sh -c './static program'
    [[ $output == *"./static is statically linked"*"program ran"* ]]
}

@test "a 32-bit program gets a warning" {
    printf '\177ELF\1\1\1%.0s' {1..20} >narrow
    chmod +x narrow
    [[ $(hpcrun -o m ./narrow 2>&1) == *"./narrow is a 32-bit program"* ]]
}

@test "a setuid program runs, with a warning that it is not measured" {
    program=$(find /usr/bin/{mount,passwd,su} -perm -4000 ! -user "$EUID" 2>/dev/null | head -n 1)
    if ((EUID == 0)); then
        program=./setuid
        install -m 4755 -o 65534 /bin/true setuid
    fi
    need setuid-program test "$program"
    run hpcrun -o m "$program" --help
    [[ $output == *"$program is setuid"* ]]
}

@test "a program under AddressSanitizer runs" {
    compile life/processes.c -fsanitize=address -o checked
    need working-address-sanitizer ./checked program
    unchanged ./checked program
    spent 20 in_program
}
