#!/usr/bin/env bats
load ../helpers

# make_here TARGET [VARIABLE...]: on the build under test, which it must not have to change.
make_here() {
    make -s -C "$ROOT" BUILD="$(realpath --relative-to="$ROOT" "$BUILD")" "$@"
}

# main_job PREFIX: with nothing of ours but that prefix, and no home.
main_job() {
    gcc -O2 -g -o app "$ROOT/share/examples/loop-order/matrix.c"
    env -i HOME=/nonexistent PATH="$1/bin:/usr/bin:/bin" bash -o pipefail -c \
        'hpcrun -t --pipe ./app | hpcstruct-lite | hpcmerge | hpcreport >report &&
            hpcreport --format html hpctoolkit-app-measurements >page.html'
    grep -q 'matrix.c:20 in multiply' report
    grep -q 'id="snapshot"' page.html
}

@test "an installed tree works after it has been moved to a path with spaces and accents" {
    make_here install DESTDIR="$PWD/stage" PREFIX=/opt/hpclite
    mv stage/opt/hpclite "my outils é"
    main_job "$PWD/my outils é"
}

@test "uninstall removes what was installed, and nothing else" {
    mkdir -p "the prefix/bin"
    touch "the prefix/bin/other"
    make_here install PREFIX="$PWD/the prefix"
    [ -x "the prefix/bin/hpcrun" ]
    [ -f "the prefix/share/man/man1/hpcreport.1" ]
    make_here uninstall PREFIX="$PWD/the prefix"
    [ "$(find "the prefix" ! -type d)" = "the prefix/bin/other" ]
}

@test "the Debian package declares its libraries and does the main job" {
    need_program dpkg-shlibdeps
    make_here deb PACKAGE_DIR="$PWD"
    [[ $(dpkg-deb --field hpclite_*.deb Depends) == *libdw1* ]]
    [[ $(dpkg-deb --field hpclite_*.deb Recommends) == *libpfm4* ]]
    dpkg-deb --extract hpclite_*.deb root
    main_job "$PWD/root/usr"
}

@test "the module file puts its own tree on PATH" {
    local init=/usr/share/modules/init/bash
    need environment-modules test -e $init
    run -0 env -i PATH=/usr/bin:/bin bash -c \
        "source $init && module use '$BUILD/share/modulefiles' && module load hpclite && command -v hpcrun"
    [ "$output" = "$BUILD/bin/hpcrun" ]
}
