load merge

@test "the default database stands beside the measurements and is reused until they change" {
    mkdir runs
    measure runs/app-measurements-7
    database=$(hpcmerge runs/app-measurements-7/)
    [ "$database" = runs/app-database-7 ]
    before=$(identity "$database")
    [ "$(cd runs/app-measurements-7 && hpcmerge .)" -ef "$database" ]
    [ "$(identity "$database")" = "$before" ]
    measure runs/app-measurements-7
    run -0 hpcmerge runs/app-measurements-7
    [[ $output == *"hold 2 runs"*"$database" ]]
    [ "$(total "$database" 'IO Bytes Written')" = 246 ]
    no_leftovers
}

@test "other options, a damaged database or --force make it again" {
    measure m
    hpcmerge m
    for change in 'hpcmerge -n other m' 'truncate -s 50 m-database/cct.db' 'hpcmerge --force m'; do
        before=$(identity m-database/meta.db)
        $change
        hpcmerge m
        [ "$(identity m-database/meta.db)" != "$before" ]
        audit check m-database
    done
}

@test "a running job is merged afresh each time" {
    measure m writes flag &
    eventually test -e flag
    run -0 hpcmerge m
    [[ $output == *"1 of 2 processes still running"* ]]
    [ "$(total m-database 'IO Bytes Written')" = 123 ]
    rm flag
    wait $!
    hpcmerge m
    [ "$(total m-database 'IO Bytes Written')" = 4123 ]
}

@test "replacing a default database keeps the files that the user put in it" {
    measure m
    hpcmerge m
    echo mine >m-database/notes.txt
    [ "$(hpcmerge -n other m)" = m-database ]
    [ "$(cat m-database/notes.txt)" = mine ]
}

@test "whatever else has the default name is left alone" {
    measure m
    hpcmerge -n mine -o m-database m
    mkdir m-database-2
    touch m-database-2/precious
    [ "$(hpcmerge m)" = m-database-3 ]
    grep -q mine m-database/meta.db
    [ -e m-database-2/precious ]
}

@test "different sets of inputs have different default databases" {
    measure a
    measure b
    [ "$(hpcmerge a b)" = "$(hpcmerge b a)" ]
    [ "$(hpcmerge a b)" != "$(hpcmerge a)" ]
    [ "$(total "$(hpcmerge a b)" 'IO Bytes Written')" = 246 ]
}

@test "-o replaces a database only under --force, and never anything else" {
    forge m 1 2 20
    mkdir db other
    touch other/precious file
    hpcmerge -o db/ m
    run -1 hpcmerge -o db m
    [[ $output == *"db exists; --force"* ]]
    hpcmerge --no-traces -O db m
    [ ! -e db/trace.db ]
    for target in other file m; do
        run -1 hpcmerge --force -o $target m
        [[ $output == *"never replaced"* ]]
    done
    mv m db
    run -1 hpcmerge --force -o db db/m
    [[ -e other/precious && -f file && -e db/m/forged-000000.hpcrun ]]
    no_leftovers
}

@test "a private folder stays private, and the current one is not taken away" {
    forge m 1 2 20
    mkdir -m 700 db here
    hpcmerge -o db m
    hpcmerge --force -o db m
    [ "$(stat -c %a db)" = 700 ]
    cd here
    run -1 hpcmerge -o . ../m
    [[ $output == *"is the current folder"* ]]
}

@test "structure that cannot be saved with the measurements still names them" {
    measure m
    mkdir -p m/structs/writes.hpcstruct/in-the-way
    hpcmerge -o db m
    [ "$(folded db | cost 'main;first')" = 100 ]
}

@test "inputs are not changed, but for structs/" {
    measure m
    cp -a m before
    hpcmerge -o db m
    diff -r -x structs before m
}

@test "a failed write leaves the old database and nothing else" {
    forge m 2 8 2000
    hpcmerge -o db m
    cp -r db before
    for kilobytes in 20 200 600; do
        run -1 bash -c "ulimit -f $kilobytes && hpcmerge -M stats --force -o db m"
        [[ $output == *"cannot write"*"File too large"* ]]
        diff -r before db
        no_leftovers
    done
}

# Starts a merge of m into db, which stops in its warning about an empty file: the pipe is full.
start_stuck_merge() {
    forge m 3 2 20
    touch m/empty.hpcrun
    mkfifo full
    exec 5<>full
    dd if=/dev/zero of=full oflag=nonblock bs=1 count=2000000 status=none 2>/dev/null || true
    hpcmerge -o db m 2>full 5>&- &
    timeout 60 sh -c 'until [ -e .hpcmerge-* ]; do sleep 0.01; done'
}

@test "what a killed merge leaves is removed by the next, and a live one's is not" {
    start_stuck_merge
    hpcmerge -o beside m
    run ! no_leftovers
    kill -KILL $!
    wait $! || true
    hpcmerge -o db m
    no_leftovers
}

# resume_merge COMMAND...: runs it between the two readings of the traces, and lets the merge end.
resume_merge() {
    local merge=$!
    # The spool is first written when the first trace has been counted.
    timeout 60 sh -c "until test -s \"\$(find /proc/$merge/fd -lname '*/spool*')\"; do sleep 0.01; done"
    "$@"
    exec 6<full 5>&-
    tr -d '\0' <&6 >said
    wait $merge
}

@test "what is added to a trace during a merge is left out" {
    start_stuck_merge
    hpcmerge -q -o before m
    tail -c 120 m/forged-000000.hpctrace >records
    resume_merge dd if=records of=m/forged-000000.hpctrace oflag=append conv=notrunc status=none
    diff -r before db
}

@test "a trace that is cut during a merge is a failure that says so" {
    start_stuck_merge
    resume_merge truncate -s 100 m/forged-000000.hpctrace || [ $? -eq 1 ]
    grep -q 'the trace of .*000000.hpcrun became shorter during the merge' said
    [ ! -e db ]
    no_leftovers
}

@test "the folder of a merge on another host is removed only after a week" {
    forge m 3 2 20
    mkdir .hpcmerge-{00000000-1-recent,00000000-1-ABC123,notes}
    touch -d '8 days ago' .hpcmerge-{00000000-1-ABC123,notes}
    hpcmerge -o db m
    [ "$(echo .hpcmerge-*)" = '.hpcmerge-00000000-1-recent .hpcmerge-notes' ]
}

@test "running out of memory is a failure that says so and leaves nothing" {
    need_memory_cap
    forge m 3 1 1 1000000
    run -1 bash -c 'ulimit -v 100000 && hpcmerge -j1 -o db m'
    [[ $output == *"out of memory"* && ! -e db ]]
    measure large
    truncate -s 200M "$(find large -name '*.hpcrun' -print -quit)"
    run -1 bash -c 'ulimit -v 100000 && hpcmerge -j1 -o db large'
    [[ $output == *"cannot map"*"ulimit -v"* && ! -e db ]]
    no_leftovers
}

@test "an interrupted merge leaves nothing" {
    start_stuck_merge
    kill -TERM $!
    wait $! || [ $? -eq 143 ]
    [ ! -e db ]
    no_leftovers
}

@test "measurements that cannot be written are merged in a temporary folder" {
    need dropping-capabilities unprivileged true
    mkdir locked tmp
    measure locked/m
    chmod a-w locked locked/m
    run -0 unprivileged env TMPDIR="$PWD/tmp" hpcmerge locked/m
    chmod u+w locked locked/m
    [[ $output == "$PWD"/tmp/hpclite-*/m-database-* && ! -e locked/m/structs ]]
    [ "$(folded "$output" | cost 'main;first')" = 100 ]
    [ "$(find tmp -mindepth 1 -maxdepth 1 -printf '%m')" = 700 ]
}

@test "a dry run keeps nothing" {
    forge m 4 1 20
    [ -z "$(hpcmerge -Q m)" ]
    [ "$(ls -A)" = m ]
}
