load merge

# The test's own folder lies below a private one, which would hide every other cause.
setup() {
    umask 022
    PUBLIC=$(mktemp -d /tmp/hpclite-test-XXXXXX)
    chmod 755 "$PUBLIC"
    cd "$PUBLIC" || return
    mkdir source bin
    cp "$PROGRAMS/merge/writes.c" source
    cp "$BATS_FILE_TMPDIR/writes" bin/app
}

teardown() {
    rm -rf "$PUBLIC"
}

build() {
    gcc -O2 -g -pthread -Wl,--build-id -o bin/app "$PWD/source/writes.c"
}

derive() {
    hpcrun -q -t -e REALTIME@1000 -e IO -o m bin/app
    hpcstruct-lite -c cache bin/app
    hpcmerge -o db m
    hpcreport --format html -o page.html db
    hpctraceserver --render trace.png db
}

# modes [FORMAT]: of the kept binary, its three structure files, the database, a file in it, and two exports.
modes() {
    stat -c "${1:-%a}" m/binaries/*-app m/structs/app.hpcstruct app.hpcstruct cache/*/*/* db db/run.json page.html trace.png | xargs
}

need_acls() {
    need_program setfacl
    need access-control-lists setfacl -m u:65534:r source/writes.c
    setfacl -b source/writes.c
}

# Sets GROUP to one that we can give files to, and that new files do not get.
need_second_group() {
    GROUP=$( ((EUID == 0)) && echo 54321 || id -G | tr ' ' '\n' | grep -vxm 1 "$(id -g)") || true
    need second-group test "$GROUP"
}

@test "what comes from public files is as public as the umask allows" {
    build
    derive
    [ "$(modes)" = '644 644 644 644 755 644 644 644' ]
    [ "$(find db/src -name writes.c -printf %m)" = 644 ]
}

@test "a binary in a private folder gives nothing that others can read" {
    chmod 700 bin
    derive
    [ "$(modes)" = '600 600 600 600 700 600 600 600' ]
}

@test "a source in a private folder makes its copy and the exports private, but not the profile" {
    chmod 700 source
    build
    derive
    [ "$(modes)" = '644 644 644 644 755 644 600 600' ]
    [ "$(find db/src -name writes.c -printf %m)" = 600 ]
}

@test "private measurements give a private database, which chmod shares for good" {
    mkdir -m 700 m
    derive
    [ "$(modes)" = '644 600 644 644 700 600 600 600' ]
    hpcmerge m
    chmod -R go+rX m-database
    hpcreport -o report.txt m
    [ "$(stat -c %a m-database report.txt | xargs)" = '755 644' ]
    hpcreport --diff db -o both.txt m-database
    [ "$(stat -c %a both.txt)" = 600 ]
}

@test "what is for one group stays for that group, and what is for two is for neither" {
    need_second_group
    chgrp "$GROUP" bin
    chmod 750 bin
    derive
    [ "$(modes)" = '640 640 640 640 750 640 640 640' ]
    [ "$(modes %g | tr ' ' '\n' | sort -u)" = "$GROUP" ]
    chmod 750 m
    hpcmerge -o both m
    [ "$(stat -c %a both)" = 700 ]
}

@test "an ACL's mask is not taken for the group's rights, and whom an ACL shuts out stays out" {
    need_acls
    for entries in u:65534:rx,g::-,o::- u:65534:-; do
        rm -rf m db cache app.hpcstruct page.html trace.png
        setfacl --set u::rwx,g::rx,o::rx bin
        setfacl -m $entries bin
        derive
        [ "$(modes)" = '600 600 600 600 700 600 600 600' ]
    done
}

@test "a default ACL at the destination lets nobody in" {
    need_acls
    chmod 750 bin
    setfacl -d -m u:65534:rx .
    derive
    [ "$(modes)" = '640 640 640 640 750 640 640 640' ]
    [ -z "$(getfacl --access --skip-base m/binaries/*-app db db/run.json page.html)" ]
}

@test "an export is no more readable than the file that it replaces" {
    install -m 600 /dev/null page.html
    derive
    [ "$(stat -c %a page.html)" = 600 ]
}

@test "private debug information makes the structure of a public binary private" {
    (cd source && gcc -O2 -g -gsplit-dwarf -c writes.c && gcc -pthread writes.o -o ../bin/split)
    build
    objcopy --only-keep-debug bin/app bin/app.debug
    objcopy --strip-all --add-gnu-debuglink=bin/app.debug bin/app
    chmod 600 source/writes.dwo bin/app.debug
    for _ in analysed cached; do
        rm -f ./*.hpcstruct
        hpcstruct-lite -c cache bin/app bin/split
        [ "$(stat -c %a ./*.hpcstruct cache/*/*/* | sort -u)" = 600 ]
    done
}
