load structure

INLINED='^inlined_nest / loop @rounds / @sweep_call / sweep / loop @sweep_loop / @step_call / step / @step_body$'

# A warning that contains the text, and still functions and loops.
degrades_saying() {
    hpcstruct-lite loops 2>warnings
    grep -F "$1" warnings
    scopes loops.hpcstruct | cut -f 3 | grep -E '^nest( / loop [^ ]*){3} '
}

# two_units COMPILER FLAG...: builds `loops` so that its unit is not the first.
two_units() {
    COMPILER=$1 compile structure/symbols.c "${@:2}" -Dmain=unused -c -o first.o
    COMPILER=$1 compile structure/loops.c "${@:2}" -c -o loops.o
    $1 first.o loops.o -o loops
}

# The chains of `loops` are those of the last build without split DWARF.
is_as_whole() {
    analyse "${1:-loops}"
    diff whole chains
}

@test "DWARF 4 and 5 are read alike whole, split, and from a package" {
    for build in {gcc,clang}\ -gdwarf-{4,5}; do
        read -ra words <<<"$build"
        two_units "${words[@]}"
        analyse loops
        has loops.c "$INLINED"
        mv chains whole
        rm -f loops.dwp
        two_units "${words[@]}" -gsplit-dwarf
        is_as_whole
        [[ $build != 'gcc -gdwarf-5' ]] || continue # llvm-dwp never finishes with that.
        timeout 60 llvm-dwp first.dwo loops.dwo -o loops.dwp
        rm ./*.dwo
        is_as_whole
    done
}

@test "the 64-bit form of DWARF is read" {
    for compiler in gcc clang; do
        COMPILER=$compiler compile structure/loops.c -gdwarf-5 -gdwarf64
        analyse loops
        has loops.c "$INLINED"
    done
}

@test "split DWARF is found beside a moved binary, compressed, and among type units" {
    two_units gcc -fno-reorder-blocks-and-partition -fno-reorder-functions
    analyse loops
    mv chains whole
    two_units gcc -fno-reorder-blocks-and-partition -fno-reorder-functions -gsplit-dwarf -gz -fdebug-types-section
    mkdir moved
    mv loops ./*.dwo moved
    is_as_whole moved/loops
}

@test "each way of compressing sections is read" {
    compile structure/loops.c
    for method in zlib-gnu zlib-gabi zstd; do
        [[ $method != zstd ]] || need objcopy-with-zstd objcopy --compress-debug-sections=zstd loops trial
        objcopy --compress-debug-sections=$method loops packed
        analyse packed
        has loops.c "$INLINED"
    done
}

@test "a debug file is found by its link or its build id, and only if it is of this build" {
    compile structure/loops.c -Wl,--build-id
    objcopy --only-keep-debug loops loops.debug
    objcopy --strip-all --add-gnu-debuglink=loops.debug loops
    analyse loops
    has loops.c "$INLINED"

    by_id=$(debug_file loops)
    install -D loops.debug "root/${by_id#/usr/lib/debug/}"
    compile structure/loops.c -O1 -o loops.debug
    analyse loops
    lacks loops.c 'loops\.c'
    HPCLITE_DEBUG_PATH=/nowhere:$PWD/root analyse loops
    has loops.c "$INLINED"
}

@test "without a build id, a debug file must have the link's checksum" {
    compile structure/loops.c -Wl,--build-id=none
    mkdir .debug
    objcopy --only-keep-debug loops .debug/loops.debug
    objcopy --strip-all --add-gnu-debuglink=.debug/loops.debug loops
    analyse loops
    has loops.c "$INLINED"
    echo >>.debug/loops.debug
    analyse loops
    lacks loops.c 'loops\.c'
}

@test "what dwz moved to a shared file is read, and its loss is reported" {
    for standard in '' --dwarf-5; do
        compile structure/loops.c
        compile structure/loops.c -O1 -o other
        dwz $standard -m common.debug loops other
        analyse loops
        has loops.c "$INLINED"
        rm common.debug
        degrades_saying "common.debug, which dwz made, is missing"
    done
}

@test "a missing split DWARF file is named, and lines and loops remain" {
    compile structure/loops.c -gsplit-dwarf
    rm ./*.dwo
    degrades_saying "loops.dwo is missing"
    scopes loops.hpcstruct | grep "loop $(place loops.c inner)"
}

@test "damaged DWARF is reported, and functions and loops remain" {
    compile structure/loops.c
    printf '%4096s' '' >noise
    objcopy --update-section .debug_abbrev=noise --update-section .debug_line=noise loops
    degrades_saying "some debug information is unreadable"
}

@test "the lines of a function that the linker dropped do not land on other code" {
    awk 'BEGIN { print "extern volatile int sink; void dropped(void) {"
        for (i = 0; i < 2000; i++) print "sink = " i ";"
        print "}\n#include \"loops.c\"" }' >both.c
    gcc -O2 -g -ffunction-sections -Wl,--gc-sections -I"$PROGRAMS/structure" both.c -o both
    analyse both
    has loops.c "$INLINED"
    lacks loops.c 'both\.c'
}

@test "lines and inlined calls agree with llvm-symbolizer" {
    for compiler in g++ clang++; do
        COMPILER=$compiler compile structure/names.cpp -w
        analyse names
        between 99 "$(symbolizer_agreement names analysed.hpcstruct 3000)" 100
    done
}
