load ../helpers
load life

setup_file() {
    build ends -Wno-infinite-recursion
    build weights
    build processes
}

# ends_as SCENARIO END STATUS: in both storage modes.
ends_as() {
    local storage
    for storage in mapped write-behind; do
        HPCRUN_STORAGE=$storage unchanged ends "$1"
        spent 60 "main;$1;work"
        fact "[\"$2\",$3]" '.processes[0] | [.end, .status // 0]'
    done
}

@test "a return from main keeps every sample" {
    ends_as returns exit 0
}

@test "SIGKILL loses nothing" {
    HPCRUN_STORAGE=mapped unchanged ends killed
    spent 60 'main;killed;work'
    fact '"unrecorded"' '.processes[0].end // "unrecorded"'
}

@test "SIGTERM is recorded, and still ends the program" {
    ends_as terminated signal 15
    ends_as raises_real_time signal 35
}

# bats test_tags=racy
@test "a thread that terminates its process goes no further" {
    ends_as terminated_by_thread signal 15
}

@test "the parent of a daemon loses nothing" {
    HPCRUN_STORAGE=write-behind unchanged ends detaches
    spent 60 'main;detaches;work'
    eventually fact '["exit","exit"]' '[.processes[].end]'
}

@test "a crash is recorded, even one from a full stack" {
    ends_as crashes signal 11
    ends_as overflows signal 11
}

@test "abort, and a signal raised again from a one-time handler, are recorded" {
    ends_as aborts signal 6
    ends_as aborts_past_handler signal 6
    ends_as handles_once signal 2
}

@test "_exit, quick_exit and the raw exit calls keep their status" {
    ends_as exits_at_once exit 3
    ends_as exits_quickly exit 6
    spent 30 farewell
    ends_as exits_last_thread exit 8
    ends_as exits_raw exit 4
}

@test "the write-behind thread does not outlive a program that leaves in assembly" {
    HPCRUN_STORAGE=write-behind unchanged ends exits_thread_in_assembly
    spent 60 'main;exits_thread_in_assembly;work'
}

# bats test_tags=racy
@test "exit keeps the samples of threads that are still running" {
    ends_as exit_among_threads exit 5
    spent 10 'keep_working;background'
}

# bats test_tags=racy
@test "a thread that outlives the main thread is measured to its end" {
    ends_as main_leaves_first exit 0
    spent 30 'work_briefly;background'
}

@test "exit handlers are measured, and closing stderr does not hide the summary" {
    run -7 hpcrun -o m ends exits_with_handler
    [[ $output =~ ^hpcrun:\ [0-9]+\ samples.*0.0%\ partial.*hpcreport\ m$ ]]
    spent 100 'say_farewell;farewell'
}

@test "the summary comes after the program's buffered output" {
    run -0 hpcrun -o m getconf _POSIX_VERSION
    [[ ${lines[0]} == 2* && ${lines[1]} == "hpcrun: "* ]]
}

@test "a broken stderr does not change the exit status" {
    mkfifo pipe
    # shellcheck disable=SC2094 # Leaves a pipe that nobody reads.
    exec {reader}<>pipe {writer}>pipe {reader}<&-
    hpcrun -o m ends returns 2>&"$writer"
}

has_work() {
    folded 2>/dev/null | grep -q 'main;hangs;work'
}

@test "a hung job can be read, and written behind it survives SIGKILL" {
    for storage in mapped write-behind; do
        rm -rf m m-database ready
        HPCRUN_STORAGE=$storage timeout 60 hpcrun -o m ends hangs 3>&- &
        eventually test -e ready
        eventually has_work
        fact '"running"' '.processes[0].end'
        kill -KILL "$(jq '.processes[0].pid' "$(hpcmerge m)/run.json")"
        wait $! || true
        spent 60 'main;hangs;work'
        fact '"unrecorded"' '.processes[0].end // "unrecorded"'
    done
}

@test "a file size limit stops the measurement with one message, and not the program" {
    for storage in mapped write-behind; do
        rm -rf m m-database
        HPCRUN_STORAGE=$storage run -0 prlimit --fsize=4096 \
            hpcrun -t -e REALTIME@100 -o m weights prints_wall_time
        [[ ${#lines[@]} == 2 && ${lines[0]} == *"has stopped"*"File too large"* ]]
        fact true '.processes[0].stopped_by | test("too large")'
        spent 1 'main;prints_wall_time'
    done
}

@test "a full disk stops the measurement with one message, and not the program" {
    need user-namespaces unshare -rm mount -t tmpfs none .
    mkdir small
    for storage in mapped write-behind; do
        HPCRUN_STORAGE=$storage run -0 unshare -rm sh -c 'mount -t tmpfs -o size=8k none small &&
            hpcrun -t -e REALTIME@100 -o small weights prints_wall_time'
        [[ ${#lines[@]} == 2 && $output == *"has stopped"*"No space left on device"* ]]
    done
}

@test "measuring goes on when its directory is moved" {
    for storage in mapped write-behind; do
        rm -rf m m-database
        HPCRUN_STORAGE=$storage run -0 hpcrun -q -t -e REALTIME@100 -o first processes moves first m
        [[ ! $output ]]
        spent 200 'main;moves;in_parent'
    done
}

@test "measuring goes on when the program gives up root" {
    need_root
    run -0 hpcrun -q -t -e REALTIME@100 -o m processes gives_up_root
    [[ ! $output ]]
    spent 200 'main;gives_up_root;in_parent'
}

@test "an unwritable directory is refused before the program starts" {
    mkdir -m 555 locked
    run -1 unprivileged hpcrun -o locked touch ran
    [[ $output == *"cannot write measurements to locked: Permission denied"* && ! -e ran ]]
}
