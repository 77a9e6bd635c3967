# shellcheck disable=SC2016 # Scripts are quoted for the machine's shell.
load helpers
load aarch64/machine
load ../e2e/hpcrun/sources

export BATS_TEST_TIMEOUT=300
NEEDED=(apt-get qemu-system-aarch64 aarch64-linux-gnu-g++ cpio)

setup_file() {
    type "${NEEDED[@]}" &>/dev/null || return 0
    start_machine
    on_machine sh -ec 'mkdir -p /srv /nfs /var/lib/nfs/v4recovery && touch /var/lib/nfs/etab /var/lib/nfs/rmtab
        mount -t tmpfs -o size=32m disk /srv
        mount -t nfsd nfsd /proc/fs/nfsd
        echo "/srv 127.0.0.1(rw,fsid=0,no_root_squash,no_subtree_check)" >/etc/exports
        exportfs -r && rpc.mountd --no-nfs-version 3 && rpc.nfsd --no-nfs-version 3 --host 127.0.0.1 2
        echo Y >/proc/fs/nfsd/v4_end_grace
        /busybox mount -t nfs4 -o vers=4.2,addr=127.0.0.1,clientaddr=127.0.0.1 127.0.0.1:/ /nfs'
    cd "$MACHINE" || return
    COMPILER=aarch64-linux-gnu-gcc known instructions.c
    COMPILER=aarch64-linux-gnu-gcc compile life/ends.c -fno-optimize-sibling-calls -Wno-infinite-recursion
}

teardown_file() {
    stop_machine
}

setup() {
    need_program "${NEEDED[@]}"
    cd "$(mktemp -d "$MACHINE/test.XXXXXX")" || return
}

# passes FILE PATTERN...: those tests of tests/e2e/hpcrun pass, with the machine measuring and the
# host reading. Each pattern is a part of one test's name. The machine counts its waits for the
# host's files as CPU time, so a program's start can take any share; no path may be partial all the same.
passes() {
    local IFS='|'
    run -0 env -i PATH="${PATH//"$BATS_LIBEXEC":/}" TMPDIR="$PWD" MACHINE="$MACHINE" HPCLITE_BUILD="$BUILD" \
        HPCLITE_TOOLS="$MACHINE/stand-ins" MOSTLY_PERCENT=20 bats --tap -f "${*:2}" "$ROOT/tests/e2e/hpcrun/$1.bats"
    [[ ${lines[0]} == "1..$(($# - 1))" && $output != *'# skip'* ]]
}

# count EVENT...: measures the program of known instructions.
count() {
    on_machine hpcrun -q -o m -e "$*" instructions
}

# is_known METRIC FACTOR PERCENT: both functions have that many for each instruction, so nearly. At
# the usual period, one sample is 1.7% of the shorter.
is_known() {
    local millions
    for millions in 140 60; do
        between $((millions * $2 * (100 - $3) * 10000)) "$(total "$1" "^main;run_${millions}_million")" \
            $((millions * $2 * (100 + $3) * 10000)) || return
    done
}

@test "call paths are whole, also by libunwind" {
    passes stacks 'alternate signal' 'Boost fiber' 'null pointer' smashed 'libunwind takes' 'omits its frame'
}

@test "call paths are whole without tables, also by hpcfnbounds" {
    passes no_tables 'is stripped' 'bounds server mends'
}

@test "signals and system calls go as they do alone" {
    passes signals 'no sleep ends' 'signal stack'
}

@test "ends, threads and children are measured" {
    passes ends 'SIGTERM is' 'crash is recorded'
    passes threads 'pthreads and C11' cancelled SIGEV_THREAD
    passes processes 'forked child' 'of clone' 'of vfork' 'failed exec'
}

@test "private libraries, OpenMP and the heap are measured" {
    passes runtimes DEEPBIND
    passes openmp 'every kind of region'
    passes memleak 'every allocator' 'every form of new'
}

@test "instructions and cycles are the known ones" {
    count instructions:u@1000000 cycles:u@f300
    is_known instructions:u 1 6
    is_known cycles:u 4 6
}

@test "a group's members are read at its leader's samples" {
    count '{cycles:u,instructions:u}@f300'
    is_known instructions:u 1 5
    is_known cycles:u 4 5
}

@test "raw codes and libpfm4's names count the same" {
    count r8@1000000 arm_n1::INST_RETIRED@1000000
    is_known r8 1 10 # The kernel's instructions count too.
    is_known arm_n1::INST_RETIRED 1 10
}

@test "a period that a signal alone exceeds many times loses no instruction" {
    count instructions@300
    is_known instructions 1 10
}

@test "ten events on seven counters are scaled up, and the report says so" {
    local code codes=(r{,0,00,000,0000,00000,000000,0000000,00000000,000000000}8)
    count "${codes[@]/%/:u@1000000}"
    # Unscaled, an event has 125 million. A function lasts too few turns for one event's estimate of it.
    local in_short=0
    for code in "${codes[@]}"; do
        between 165000000 "$(total "$code:u" ^main)" 235000000
        in_short=$((in_short + $(total "$code:u" '^main;run_60_million')))
    done
    between 54000000 $((in_short / 10)) 66000000
    hpcreport m | grep 'was multiplexed'
}

@test "a rate that the kernel throttles loses no instruction" {
    on_machine sh -c 'limit=/proc/sys/kernel/perf_event_max_sample_rate; usual=$(cat $limit)
        echo 500 >$limit; hpcrun -q -o m -e instructions:u@50000 instructions; echo $usual >$limit'
    is_known instructions:u 1 5
    between 100000 "$(hpcreport --format json m | jq '.total / .run.samples')" 5000000
}

# on_nfs SCRIPT: runs it in an empty folder of NFS. The server has its files below /srv.
on_nfs() {
    on_machine bash -ec "cd \$(mktemp -d /nfs/XXXXXX); $1"
}

@test "on NFS, the server has a running job's samples within 5 seconds, and keeps them after SIGKILL" {
    on_nfs 'hpcrun -q -o m ends hangs &
        until [[ -e ready ]]; do sleep 0.1; done
        sleep 5
        cp -r "/srv/${PWD#/nfs/}/m" "$OLDPWD/on-server"
        hpcreport --format folded m >"$OLDPWD/live"
        kill -KILL $!; wait $! || true
        hpcreport --format folded m >"$OLDPWD/killed"'
    hpcreport --format folded on-server >lost-node
    local report
    for report in live killed lost-node; do between 36000 "$(cost '^main;hangs;work' <$report)" 200000; done
}

@test "a merge on NFS gives the lines that the host's gives" {
    on_nfs 'hpcrun -q -t -o m instructions && cp -r m "$OLDPWD" && hpcmerge -o db m && cp -r db "$OLDPWD"'
    hpcmerge -o by-host m
    diff <(hpcreport --view flat --by line --format csv db) <(hpcreport --view flat --by line --format csv by-host)
    between 65 "$(hpcreport --format folded db | percent '^main;run_140_million')" 75
}

@test "a full NFS server stops the measurement with one message, and not the program" {
    run -0 on_nfs 'trap "rm /srv/filler" EXIT
        hpcrun -t -e REALTIME@500 -o m bash -c "echo >/tmp/started; until [[ -e /tmp/full ]]; do sleep 0.1; done 2>&-
            for ((i = 0; i < 5000; i++)); do :; done; echo finished" &
        until [[ -e /tmp/started ]]; do sleep 0.1; done
        cat /dev/zero >/srv/filler 2>&- || touch /tmp/full
        wait $!'
    [[ $output == *finished* && $(grep -c 'has stopped.*No space left on device' <<<"$output") == 1 ]]
}
