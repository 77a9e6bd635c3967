# The whole pipeline gives the same result however its paths and surroundings are spelled.
load ../helpers

# build FOLDER [FLAG...]: FOLDER/app, from a copy of its source there.
build() {
    mkdir -p -- "$1"
    cp -p -- "$PROGRAMS/merge/writes.c" "$1"
    gcc -O2 -g -pthread -o "$PWD/$1/app" "${@:2}" "$PWD/$1/writes.c"
}

# measure DIRECTORY PROGRAM
measure() {
    hpcrun -q --pipe -t -e IO -e REALTIME@1000 -f 1.0 -o "$1" "$2"
}

# results < LIST: what the later stages make of the measurements, warnings included.
results() {
    local database metric=(--metric 'IO Bytes Written')
    database=$(hpcstruct-lite | hpcmerge)
    hpcreport "${metric[@]}" --format folded <<<"$database"
    hpcreport "${metric[@]}" --view source <<<"$database" | grep -v 'writes\.c\|app'
    hpcreport --metric 'Third = IO Bytes Written / 3.5' --view flat --format json <<<"$database" |
        jq -c '.rows[] | select(.name == "first") | del(.file, .module)'
    rm -f timeline.png
    hpctraceserver --render timeline.png <<<"$database" >/dev/null
    head -c 4 timeline.png
} 2>&1

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    build clean
    measure m clean/app | results >expected
    [ "$(cost '^main;first' <expected)" = 100 ]
    grep -q 'written += write(sink, bytes, size)' expected
    grep -q '28\.57' expected
    grep -q PNG expected
}

is_as_usual() {
    results | diff -a "$BATS_FILE_TMPDIR/expected" -
}

@test "paths with spaces, colons, quotes and letters of any encoding" {
    # shellcheck disable=SC2016 # Nothing may expand it.
    for name in 'a b: größe 計' $'caf\xe9 "&<\'%41*\\ ' '-x=$(y);#'; do
        build "$name"
        measure "$name/$name" "./$name/app" | is_as_usual
        (cd -- "$name" && measure m ./app | is_as_usual)
    done
}

@test "trailing slashes and symbolic links" {
    build real
    mkdir -p deep/below
    ln -s real/app app
    ln -s deep/below link
    measure link/../m// ./app | is_as_usual
    ln -s deep/m alias
    for spelling in deep/m/ alias alias/ ./deep//m/.; do
        rm -r deep/m/structs deep/m-database
        is_as_usual <<<"$spelling"
    done
}

@test "measurements taken to a machine where the program is gone, or another has its place" {
    build there
    measure there/m there/app >/dev/null
    tar -cf packed -C there m
    rm -r there/m there/app
    for place in gone other; do
        mkdir $place
        tar -xf packed -C $place
        is_as_usual <<<$place/m
        gcc -O2 -g -pthread -o there/app -Dfirst=renamed "$PWD/there/writes.c"
    done
}

@test "measurements and their database copied without their times, by way of a Mac" {
    build there -Wl,--build-id=none
    measure there/m there/app | hpcmerge
    cp -r there here
    rm -r there
    for file in here/m/*.hpcrun here/m/structs/*; do echo attributes >"${file%/*}/._${file##*/}"; done
    is_as_usual <<<here/m
    rm -r here/m/structs
    is_as_usual <<<here/m
}

@test "a list on stdin with CRLF, a byte order mark, blank lines, repeats or no last newline" {
    build here
    measure m here/app >/dev/null
    for list in 'm\r\n' '\xef\xbb\xbfm\n' '\n \n\r\nm\n\n' 'm\n./m/\n' '  m\t' m; do
        printf %b "$list" | is_as_usual
        for tool in hpcmerge hpcreport 'hpctraceserver --render other.png'; do
            printf %b "$list" | $tool 2>warnings >/dev/null
            [ ! -s warnings ]
        done
    done
}

@test "a locale with a decimal comma" {
    need locales localedef -f UTF-8 -i de_DE "$PWD/de_DE.UTF-8"
    export LOCPATH=$PWD LC_ALL=de_DE.UTF-8
    [ "$(locale decimal_point)" = , ]
    build here
    measure m here/app | is_as_usual
}

@test "a parent that ignores SIGCHLD" {
    build here
    measure m here/app >/dev/null
    (trap "" CHLD && exec hpcreport --format json m) | jq -e ".run.processes == 2"
}
