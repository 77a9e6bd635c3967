#!/usr/bin/env bats
# A build on a machine whose pkg-config knows none of the optional libraries.
load ../helpers
load ../../protocol

LEAN=$BATS_FILE_TMPDIR/build

# It starts from a copy of the build under test, so that only what differs is compiled.
setup_file() {
    cd "$ROOT" || return
    cp -a --parents Makefile libcommon hpc* share tests/build.mk "$BATS_FILE_TMPDIR"
    mkdir -p "$LEAN/obj"
    cp -a "$BUILD"/obj/{config.h,libcommon,hpc*} "$LEAN/obj"
    cd "$BATS_FILE_TMPDIR" || return
    find build -name '*.d' -exec sed -i 's|[^ ]*obj/|build/obj/|g' {} +
    printf '%s\n' '#!/bin/sh' 'case $* in *zstd*|*lzma*|*png*|*protobuf*|*microhttpd*|*mpi*) exit 1; esac' \
        'exec pkg-config "$@"' >lean-pkg-config
    chmod +x lean-pkg-config
    MAKEFLAGS='' make -s -j2 PKG_CONFIG=./lean-pkg-config CFLAGS=-O0 WERROR=1 offline >said
    compile trace_client.c -lz
}

setup() {
    PATH=$LEAN/bin:$PATH
    cd "$BATS_TEST_TMPDIR" || return
}

@test "make names each library that it lacks, and the main job needs none of them" {
    for library in libzstd liblzma libpng protobuf-c libmicrohttpd; do
        grep "^Built without $library: " "$BATS_FILE_TMPDIR/said"
    done
    readelf -d "$LEAN"/bin/* >needed
    run -1 grep -E 'zstd|lzma|png|protobuf|microhttpd|deflate' needed
    compile two_loops.c -gz
    hpcrun -q --pipe ./two_loops | hpcreport --view loops | grep two_loops.c
}

@test "make says when the compiler finds no libunwind" {
    echo '#error there is none' >libunwind.h
    run -0 make -n -C "$BATS_FILE_TMPDIR" CPPFLAGS="-I$PWD" collector
    [[ $output == *'Built without libunwind: '* ]]
}

@test "an MPI that only its compiler knows is used" {
    need_mpi
    need_program mpicc
    hpcrun -q -o m -e REALTIME sleep 0.05
    [[ $(ranks 2 hpcmerge --mpi -o db m) == *db ]]
}

@test "asking for what was left out names the library" {
    weave db 1 1 10
    run -1 hpcreport -o out.pprof db
    [[ $output == *'needs protobuf-c'* && ! -e out.pprof ]]
    run -1 hpctraceserver --render out.png db
    [[ $output == *'needs libpng'* && ! -e out.png ]]
    run -1 timeout 60 hpctraceserver db
    [[ $output == *'needs libmicrohttpd'* ]]

    compile two_loops.c
    echo symbols | xz >symbols
    objcopy --strip-all --add-section .gnu_debugdata=symbols two_loops stripped
    hpcfnbounds stripped 2>&1 | grep 'needs liblzma'
    need objcopy-with-zstd objcopy --compress-debug-sections=zstd two_loops
    hpcstruct-lite --nocache two_loops 2>&1 | grep 'needs libzstd'
}

@test "the hpcserver protocol is served without the viewer" {
    weave db 1 1 10
    start hpctraceserver -p 0 -x 1 db
    client open db | grep DBOK
    finish
}
