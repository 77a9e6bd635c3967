# Programs that bring a C library, a runtime or a sanitizer of their own.
load ../helpers
load life

# build_go NAME [FLAG...]: with any other Go files of this folder.
build_go() {
    need_program go
    cp "$PROGRAMS/life/goroutines.go" .
    GOCACHE=$BATS_FILE_TMPDIR/go go build -o "$1" "${@:2}" ./*.go
}

# only_message PATTERN COMMAND...: it prints and ends as alone, but for one message of hpcrun's.
only_message() {
    outcome "${@:2}" >alone
    outcome hpcrun -q -o m -e REALTIME@200 "${@:2}" >measured
    [[ $(diff alone measured | grep '^[<>]') =~ ^'> hpcrun: warning: '[^$'\n']*$1[^$'\n']*$ ]]
}

# bats test_tags=racy
@test "programs under ThreadSanitizer and MemorySanitizer are measured" {
    for build in gcc:thread clang:thread clang:memory; do
        COMPILER=${build%:*} compile life/plain.c -fsanitize="${build#*:}" -DROUNDS=5000
        # Some kernels lay out memory so that a sanitizer cannot start, unless that is turned off.
        unchanged setarch -R ./plain
        grep -qx ok alone
        spent 5 ';work[; ]'
    done
}

@test "a program with options of its own for AddressSanitizer is measured, and keeps them" {
    compile life/plain.c -fsanitize=address -DASAN_OPTIONS='"atexit=1"' -DROUNDS=5000
    run -0 hpcrun -o m -e REALTIME@200 setarch -R ./plain
    [[ $output == *'exit stats'* ]]
    spent 5 ';work[; ]'
    [[ $(setarch -R hpcrun -q -o m ./plain 2>&1) == *'exit stats'* ]]
    unchanged env ASAN_OPTIONS=atexit=0 setarch -R ./plain
    [[ $(<alone) == $'ok\nstatus 0' ]]
}

@test "faketime changes the program's clock, and not the measurement's" {
    need_program faketime
    compile life/plain.c
    hpcrun -q -o m -e REALTIME@1000 faketime -f '@2001-01-01 00:00:00 x100' sh -c './plain; date +%Y' >out
    [[ $(<out) == $'ok\n2001' ]]
    between 1 "$(folded | cost ';work[; ]')" $(((SECONDS + 1) * 4000000))
    fact true "[.processes[].start_ns] | min > $((EPOCHSECONDS - 1000))e9"
}

@test "a musl program runs unmeasured with one message, however it is started" {
    need_program musl-gcc
    COMPILER=musl-gcc compile life/plain.c -DROUNDS=1
    only_message 'linked with musl' ./plain
    only_message 'linked with musl' sh -c './plain && true'
    only_message 'linked with musl' python3 -I -c \
        'import os; os.execve(os.open("plain", os.O_RDONLY), ["plain"], os.environ)'
    grep -qx ok alone
}

@test "under a static or Go parent, a musl program runs and a glibc one is measured" {
    need_program musl-gcc go
    COMPILER=musl-gcc compile life/plain.c -DROUNDS=1 -o with-musl
    compile life/plain.c -DROUNDS=1
    echo '#include <unistd.h>
          int main(int count, char **words) { return execv(words[1], words + 1); }' | gcc -static -x c - -o static
    printf '%s\n' 'package main' 'import ("os"; "syscall")' 'import "C"' \
        'func main() { panic(syscall.Exec(os.Args[1], os.Args[1:], os.Environ())) }' >parent.go
    GOCACHE=$BATS_FILE_TMPDIR/go go build -o with-go parent.go
    for parent in ./static 'env ./static' ./with-go 'env ./with-go'; do
        rm -rf m
        for child in ./with-musl ./plain; do
            # shellcheck disable=SC2086 # It may be two words.
            hpcrun -q -o m -e IO -e REALTIME $parent $child >out 2>&1
            [[ $(grep -v 'statically linked' out) == ok ]]
        done
        ls m/plain-*.hpcrun
    done
}

# bats test_tags=racy
@test "a Go program without libc runs unmeasured with one message" {
    CGO_ENABLED=0 build_go pure -buildmode=pie
    only_message 'unmeasured' ./pure
    only_message 'unmeasured' ./pure terminated
    grep -qx 'status 143' alone
}

# bats test_tags=racy
@test "a cgo program's short run is whole in either storage, and has ended" {
    printf 'package main\nimport "C"\n' >with_libc.go
    build_go mixed
    for storage in mapped write-behind; do
        HPCRUN_STORAGE=$storage OPTIONS='-e REALTIME@1000' unchanged ./mixed
        spent 10 'main\.work'
        fact '["unknown"]' '[.processes[].end]'
    done
}

# bats test_tags=racy
@test "a library opened with RTLD_DEEPBIND or dlmopen has its threads measured and its sleeps whole" {
    compile life/private_scopes.c -Wl,-rpath,"$PWD" -ldl
    for binding in lazy now; do
        compile life/private_library.c -shared -fPIC -Wl,-z,$binding -o libprivate.so
        for scenario in deep apart; do
            unchanged ./private_scopes $scenario
            spent 160 '^<thread root>;.*in_library'
            fact '[1,4]' '[.profiles[] | .threads // 1]'
        done
    done
    unchanged ./private_scopes by_search
    grep -qx 'found 1' alone
}
