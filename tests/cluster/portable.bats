load helpers

CONDA=$BUILD/portable/tools/conda
OLD_ROOT=$BATS_FILE_TMPDIR/root
TREE="/home/a user/hpclite"

has_conda() {
    command -v micromamba || command -v mamba || command -v conda
}

# The old root holds glibc 2.28, a static shell, the unpacked archive and programs to measure.
setup_file() {
    has_conda >/dev/null || return 0
    env -u MAKEFLAGS make -s -C "$ROOT" portable BUILD="$BUILD"
    mkdir -p "$OLD_ROOT"/{bin,proc,dev,sys,tmp} "$OLD_ROOT$TREE"
    tar -xf "$BUILD"/hpclite-*-linux-*.tar.xz -C "$OLD_ROOT$TREE" --strip-components=1
    mkdir "$OLD_ROOT/lib64" && ln -s lib64 "$OLD_ROOT/lib"
    cp -L "$CONDA"/*/sysroot/lib64/{ld-linux*,lib{c,m,dl,rt,pthread,resolv,util}.so.*} "$OLD_ROOT/lib64"
    unpack_packages "$BUILD/cluster/shell" bash-static
    cp "$(find "$BUILD/cluster/shell" -path '*/bin/bash-static')" "$OLD_ROOT/bin/sh"
    local program
    for program in two_loops call_paths/odd_frames; do
        COMPILER=$CONDA/bin/gcc compile $program.c -o "$OLD_ROOT/bin/${program#*/}"
    done
}

setup() {
    need conda has_conda
    cd "$BATS_TEST_TMPDIR" || return
    PORTABLE=$OLD_ROOT$TREE/bin
}

# in_old_root SCRIPT: runs it in this folder, as a user without privileges or an environment.
in_old_root() {
    # shellcheck disable=SC2016 # For the inner shell.
    timeout 60 unshare -rm sh -c 'for part in proc dev sys; do mount --rbind /$part "$1/$part"; done &&
        mount --bind . "$1/tmp" &&
        exec env -i unshare --map-user=1000 --map-group=1000 --root="$1" --wd=/tmp /bin/sh -ec "$2"' \
        - "$OLD_ROOT" "((EUID == 1000)); export PATH='$TREE/bin:/bin'; $1"
}

# without_root PATH COMMAND...: as on a login node, whose pkg-config finds no library.
without_root() {
    unshare --map-user=1000 --map-group=1000 env -u MAKEFLAGS -u CONDA_EXE PKG_CONFIG_LIBDIR=/nowhere \
        PATH="$1" "${@:2}"
}

# tools NAME...: a folder that holds only those programs.
tools() {
    mkdir tools && type -P "$@" | xargs ln -s -t tools && echo "$PWD/tools"
}

@test "the archive measures, merges and reports where there is only glibc 2.28 and a shell" {
    need user-namespaces unshare -rm true
    in_old_root 'hpcrun -t -e REALTIME@1000 --pipe odd_frames outer | hpcstruct-lite | hpcmerge -o db
        hpcreport --format folded db >folded
        hpcreport --format html db >page.html
        hpcreport --format pprof db >profile.pb
        hpctraceserver --render timeline.png db
        hpcfnbounds /bin/two_loops >bounds'
    # These frames take libunwind.
    between 50 "$(percent '^main;outer;by_register;middle;by_expression;inner;by_register;leaf' <folded)" 100
    [[ -s page.html && -s profile.pb && -s timeline.png ]]
    grep -w main bounds
}

@test "there it has PAPI and libpfm4's names too" {
    need user-namespaces unshare -rm true
    need_perf software
    need papi-cpu-component grep -E '^Name: +perf_event ' <("$CONDA/bin/papi_component_avail" | sed -n '/^Active/,$p')
    local event
    for event in {,papi::}perf::TASK-CLOCK; do
        in_old_root "hpcrun -o m-$event -e $event@1000000 odd_frames outer; hpcreport --format folded m-$event >folded"
        between 50 "$(percent ';leaf' <folded)" 100
    done
}

@test "the measured program gets none of the archive's libraries" {
    local look='import ctypes, lzma, os, pyexpat, zlib
ctypes.CDLL("libelf.so.1"), ctypes.CDLL("libunwind.so.8"), ctypes.CDLL("libglib-2.0.so.0")
info = ctypes.create_string_buffer(32)
for library, name in ("libz.so.1", "inflate"), ("liblzma.so.5", "lzma_code"), ("libunwind.so.8", "unw_backtrace"):
    ctypes.CDLL(None).dladdr(getattr(ctypes.CDLL(library), name), info)
    print(ctypes.c_char_p.from_buffer(info).value)
print([value for value in os.environ.values() if "bundled" in value])'
    /usr/bin/python3 -c "$look" >alone
    "$PORTABLE/hpcrun" -q -o m --detailed -e MEMLEAK /usr/bin/python3 -c "$look" >measured
    diff alone measured
}

@test "older libraries on LD_LIBRARY_PATH do not reach the tools" {
    touch libglib-2.0.so.0 libz.so.1 libelf.so.1
    LD_LIBRARY_PATH=$PWD "$PORTABLE/hpcfnbounds" "$OLD_ROOT/bin/two_loops" | grep -w main
}

@test "merging works over the site's Open MPI and its MPICH" {
    need_program mpiexec.mpich
    "$PORTABLE/hpcrun" -q -o m sh -c "'$OLD_ROOT/bin/odd_frames' outer; '$OLD_ROOT/bin/odd_frames' multiply"
    "$PORTABLE/hpcmerge" -o alone m
    ranks 2 "$PORTABLE/hpcmerge" -o open-mpi m 2>errors
    timeout 60 mpiexec.mpich -launcher fork -hosts 127.0.0.1 -n 2 "$PORTABLE/hpcmerge" -o mpich m 2>>errors
    run -1 grep -E 'MPI|first task' errors
    cmp alone/cct.db open-mpi/cct.db
    cmp alone/cct.db mpich/cct.db
}

@test "without a site's MPI, the first task merges and says what it needs" {
    need user-namespaces unshare -rm true
    run -0 in_old_root 'hpcrun -q -o m odd_frames outer; PMI_RANK=0 PMI_SIZE=2 hpcmerge -o db m'
    [[ $output == *libmpi.so.40*libmpi.so.12*LD_LIBRARY_PATH* && -s db/meta.db ]]
}

@test "the archive carries the licences of what it includes" {
    cd "$OLD_ROOT$TREE/share/doc/hpclite/licences"
    grep -rqi 'lesser general public' libglib-* && grep -rqi 'general public' elfutils-* libiberty-dev
    grep -rqi 'permission is hereby granted' libzydis-dev libunwind-*
    grep -rqi 'runtime library exception' libgomp-*
}

@test "without root, make demo gets to its report through conda" {
    need user-namespaces unshare -r true
    mkdir no-sudo && install /bin/false no-sudo/sudo && install /bin/false no-sudo/id
    without_root "$PWD/no-sudo:$PATH" make -s -C "$ROOT" demo BUILD="$BUILD" | grep multiply
}

@test "without root or conda, make demo says in one line what to do" {
    need user-namespaces unshare -r true
    run -2 without_root "$(tools make sh find sort uname id dirname realpath)" make -s -C "$ROOT" demo BUILD="$PWD/build"
    [[ $(grep -v '^make' <<<"$output") == "To build without root, put micromamba or conda on PATH"*archive. ]]
}
