load merge

# build [FLAG...]: ./app, from a copy of its source in "the source".
build() {
    mkdir -p 'the source'
    cp "$PROGRAMS/merge/writes.c" 'the source/größe.c'
    touch -d '1 hour ago' 'the source/größe.c'
    gcc -O2 -g -pthread -o app "$@" "$PWD/the source/../the source/größe.c"
}

@test "threads, forks and several runs get unique tuples of one shape" {
    measure m sh -c 'writes; exec writes'
    measure m
    hpcmerge -o db m
    audit check db
    audit tuples db >listed
    count=$(wc -l <listed)
    seq -f 'node 0 thread %g' 0 $((count - 1)) | diff listed -
    [ "$(total db 'IO Bytes Written')" = 369 ]
    [ "$(jq -r '.processes[0].program' db/run.json)" = sh ] # It has calls of its own, and began first.
    [ "$(folded db --thread 1 | cost .)" = 100 ]
    [ "$(jq '.runs | length' db/run.json)" = 2 ]
}

@test "a process outside the MPI job never poses as a rank" {
    for rank in 1 0; do OMPI_COMM_WORLD_RANK=$rank OMPI_COMM_WORLD_SIZE=2 measure m; done
    measure m sh -c 'echo helper'
    hpcmerge -o db m
    diff <(audit tuples db) <(printf 'node 0 rank %s thread %s\n' 0 0 0 1 0 2 1 0 1 1 1 2 2147483647 0)
    [ "$(folded db --rank 0 | cost .)" = 123 ]
}

@test "run.json says how each process ended and who created each thread" {
    measure m writes flag &
    eventually test -e flag
    kill -KILL "$(hpcmerge -q m | xargs -I{} jq '.processes[0].pid' {}/run.json)"
    wait $! || true
    hpcmerge -o db m
    [ "$(jq -c '[.processes[].end]' db/run.json)" = '["unrecorded","exit"]' ]
    [ "$(jq -c '.creations[] | [.profile, .creator]' db/run.json)" = '[2,1]' ]
    hpcreport --view ranks --format json db | jq -r '.rows[1].created_at' | grep -q main
}

@test "names are stored in ASCII, sources are copied, and the report undoes the escape" {
    build -Dfirst=zuerst_ä
    measure m ./app
    hpcmerge -n 'naïve %41' -o db m
    audit check db
    grep -q 'na%C3%AFve %2541' db/meta.db
    cmp 'the source/größe.c' "db/src$PWD/the source/gr%C3%B6%C3%9Fe.c"
    [ "$(folded db | cost 'main;zuerst_ä')" = 100 ]
    hpcmerge --no-source -o bare m
    [ ! -e bare/src ]
}

@test "a source edited since the build is not copied, until the user vouches for it" {
    build
    touch -d '1 minute ago' app
    sed -i '1i // Every line moves.' 'the source/größe.c'
    measure m ./app
    run -0 hpcmerge m
    [[ $output == *"größe.c is newer than the measured build"* && -z $(find m-database -name 'gr*') ]]
    hpcmerge -R /=/ m
    run -0 hpcmerge m
    [[ $output == m-database && -n $(find m-database -name 'gr*') ]]
}

@test "merging again after an edit keeps the source of that build, and gives it to no other" {
    build
    touch -d '2 minutes ago' app
    measure m ./app
    hpcmerge m
    sed -i '1i // Every line moves.' 'the source/größe.c'
    run -0 hpcmerge -M stats m
    [ "$output" = m-database ]
    cmp "$PROGRAMS/merge/writes.c" m-database/src/"$PWD"/the*/gr*
    rm -r m
    gcc -O2 -g -pthread -o app "$PWD/the source/größe.c"
    touch -d '1 minute ago' app
    measure m ./app
    hpcmerge m
    [ -z "$(find m-database -name 'gr*')" ]
}

@test "a touched source is copied once it has given the same build again" {
    build -Wl,--build-id
    touch -d '2 minutes ago' app
    measure m ./app
    rm app
    build -Wl,--build-id
    hpcmerge m
    [ -n "$(find m-database -name 'gr*')" ]
}

@test "a source that was missing is copied when it is back" {
    build
    measure m ./app
    mv 'the source' away
    hpcmerge -R /=/ m # Otherwise the move would count as a change.
    [ -z "$(find m-database -name 'gr*')" ]
    mv away 'the source'
    hpcmerge -R /=/ m
    [ -n "$(find m-database -name 'gr*')" ]
}

@test "-R finds sources and binaries that have moved" {
    mkdir old
    (cd old && build && measure ../m ./app)
    find m -mindepth 2 -delete
    mv old 'new=place'
    hpcmerge -R "$PWD/old/=new\\=place" -o db m
    [ "$(folded db | cost 'main;first')" = 100 ]
    [ -e "db/src$PWD/new=place/the source/gr%C3%B6%C3%9Fe.c" ]
}

@test "a run is named rightly after a rebuild, and beside a run of the new build" {
    build
    measure before ./app
    rm app
    build -Dfirst=renamed
    measure after ./app
    hpcmerge -o db before after
    [ "$(folded db | cost 'main;first')" = 100 ]
    [ "$(folded db | cost 'main;renamed')" = 100 ]
}

@test "two binaries of one name, size and time, without build ids, keep their own names" {
    for name in alpha omega; do
        mkdir $name
        build -Wl,--build-id=none -Dfirst=$name
        truncate -s 1M app
        touch -d 2020-01-01 app
        mv app $name
        measure m $name/app
    done
    rm -r alpha omega
    [ "$(folded m | cost 'main;alpha')" = 100 ]
    [ "$(folded m | cost 'main;omega')" = 100 ]
}

@test "a binary without a build id that could not be copied is not taken for its successor" {
    build -Wl,--build-id=none
    truncate -s 12M app
    (ulimit -f 8192 && measure m ./app)
    mv app measured
    build -Wl,--build-id=none -Dfirst=renamed
    truncate -s 12M app
    cat app >measured
    rm measured
    [ "$(folded m | cost 'app\+0x')" = 123 ]
}

@test "a binary that is truly gone leaves module and offset, until it is back" {
    build
    measure m ./app
    find m -mindepth 2 -delete
    mv app kept
    build -Dfirst=renamed
    for _ in merged reused; do
        run -0 hpcmerge m
        [[ $output == *"app was rebuilt"*"module and offset"* ]]
    done
    [ "$(folded m-database | cost 'app\+0x')" = 123 ]
    run ! grep -q renamed m-database/meta.db
    mv kept app
    [ "$(folded m | cost 'main;first')" = 100 ]
}

@test "directories that sampled different functions of one binary are all named" {
    measure m
    mkdir a b
    set -- m/*.hpcrun
    mv "$1" a
    mv "$2" b
    run -0 hpcmerge -o db a b
    [ "$output" = db ]
    [ "$(folded db | cost ';(first|second|third)')" = 123 ]
}

@test "costs by variable lie below an entry point and double no total" {
    need_perf software
    hpcrun -q -e DATACENTRIC -o m writes
    hpcmerge -o db m
    audit check db
    [ "$(total db FAULTS)" = "$(total db 'FAULTS (by variable)')" ]
    audit values db | grep -q '^FAULTS (by.* pages/1 < <static variable>/1 < <datacentric>/1 < main thread$'
    run ! grep '^FAULTS [0-9].*<datacentric>' <(audit values db)
}

@test "the time after a thread's end is in its trace, and costs nothing" {
    hpcrun -q -t -e REALTIME@1000 -e IO -o m writes
    hpcmerge -o db m
    audit check db
    audit trace db | grep -q 'thread 1 .*: <no thread>/1 < application thread$'
    run ! grep '<no thread>' <(audit values db)
}

@test "--only-exe keeps the named programs" {
    cp "$(command -v writes)" other
    measure m sh -c 'writes; ./other; echo shell'
    hpcmerge --only-exe other -o one m
    hpcmerge --only-exe ./other --only-exe writes -o two m
    [ "$(total one 'IO Bytes Written') $(total two 'IO Bytes Written')" = '123 246' ]
    run -1 hpcmerge --only-exe missing m
    [[ $output == *"no process"*"named 'missing'"* ]]
}

@test "no samples, no measurements and a database as input are errors that say why" {
    hpcrun -q -o m -e CPUTIME@10000000 true
    run -1 hpcmerge m
    [[ $output == *"no samples in"*"too short"* && ! -e m-database ]]
    mkdir empty
    run -1 hpcmerge empty
    [[ $output == *"no measurements in empty"* ]]
    run -1 hpcmerge <empty
    [[ $output == *"cannot read the paths from stdin: Is a directory"* ]]
    measure some
    run -1 hpcmerge "$(hpcmerge some)"
    [[ $output == *"is a database already"* ]]
    no_leftovers
}

@test "bad options are usage errors" {
    for options in '-j 0' '-M median' '-R nothing' '--no-such-option' '-f xml' '-o'; do
        # shellcheck disable=SC2086 # Several words.
        run -2 hpcmerge . $options
    done
    hpcmerge --help | grep -q Examples
}
