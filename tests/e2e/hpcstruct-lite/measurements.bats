# shellcheck disable=SC2154 # `run` sets stderr.
load structure

functions_in() {
    sed -n 's/^<P i="[0-9]*" n="\(first\|second\)".*/\1/p' "$@" | sort | xargs
}

@test "only sampled functions are analysed, and the file grows with the samples" {
    compile structure/spin.c
    hpcrun -q -o m ./spin
    run -0 hpcstruct-lite m/
    [ "$output" = m ]
    [ "$(functions_in m/structs/spin.hpcstruct)" = first ]
    grep -q covers=sampled m/structs/spin.hpcstruct

    before=$(stat -c %i m/structs/spin.hpcstruct)
    hpcstruct-lite m
    [ "$(stat -c %i m/structs/spin.hpcstruct)" = "$before" ]

    hpcrun -q -o m ./spin again
    hpcstruct-lite m
    [ "$(functions_in m/structs/spin*.hpcstruct)" = "first second" ]
}

# sampled_is_as_whole PROGRAM [OPTION OF HPCRUN...]
sampled_is_as_whole() {
    rm -rf m sampled whole
    hpcrun -q "${@:2}" -o m "./$1"
    hpcstruct-lite -o whole.hpcstruct "$1"
    hpcmerge -o sampled m
    grep -q covers=sampled "m/structs/$1.hpcstruct"
    scopes "m/structs/$1.hpcstruct" | sort >sampled.txt
    between 3 "$(wc -l <sampled.txt)" 100000
    scopes whole.hpcstruct | sort | comm -23 sampled.txt - | diff /dev/null -
    hpcmerge -S whole.hpcstruct -o whole m
    diff <(hpcreport --view top-down --format csv whole | sort) <(hpcreport --view top-down --format csv sampled | sort)
}

# The filler brings the code without symbols or tables above what is searched at once.
@test "stripped code is searched only around its samples, with the answers of a whole search" {
    need_x86
    # shellcheck disable=SC2016 # The dollar is the assembler's.
    printf '%s\n' '.rept 8500; .p2align 8; push %rbx; .rept 24; movabs $1, %rax; .endr; pop %rbx; ret; .endr' \
        '.section .note.GNU-stack' >filler.s
    compile call_paths/containers.cpp -w filler.s -static-libstdc++ -o full
    strip_bare full bare --rename-section .eh_frame=.hidden # The program needs it to throw.
    read -r found _ < <(starts_found full bare)
    between 80 "$found" 100
    sampled_is_as_whole bare
    strip_bare full with_tables
    sampled_is_as_whole with_tables
}

# three_units COMPILER FLAG...: builds `units`.
three_units() {
    local unit
    for unit in unused callee caller; do
        COMPILER=$1 compile structure/units.c "${@:2}" -D"${unit^^}" -c -o $unit.o
    done
    "$@" -O2 -g unused.o callee.o caller.o -o units
}

units_are_as_whole() {
    sampled_is_as_whole units -e IO
    grep -q 'put / ' sampled.txt
    run ! grep -q never_called sampled.txt
}

@test "the units that hold samples are read as in a whole analysis, however they are stored" {
    three_units gcc -gz -fdebug-types-section
    units_are_as_whole
    three_units gcc -flto
    units_are_as_whole
    three_units clang
    units_are_as_whole
    three_units gcc
    dwz units
    units_are_as_whole
    three_units gcc -gdwarf-4 -gsplit-dwarf
    units_are_as_whole
    timeout 60 llvm-dwp ./*.dwo -o units.dwp
    rm ./*.dwo
    units_are_as_whole
}

@test "compressed units are unpacked further when the sampled ones refer to them, or are not listed" {
    three_units gcc -gz -flto
    units_are_as_whole
    three_units gcc -gz
    objcopy --remove-section .debug_aranges caller.o
    gcc -gz callee.o unused.o caller.o -o units
    units_are_as_whole
}

@test "compressed units after the last sampled one are not unpacked, and damage before it is reported" {
    three_units gcc
    gcc -gz callee.o caller.o unused.o -o units
    read -r start size < <(readelf -SW units | sed -n 's/.* \.debug_info  *[A-Z]*  *[0-9a-f]* //p' | cut -d ' ' -f 1,2)
    head -c 12 /dev/zero | dd of=units bs=1 seek=$((0x$start + 0x$size - 12)) conv=notrunc status=none
    hpcrun -q -e IO -o m ./units
    run -0 hpcstruct-lite m
    [ "$output" = m ]
    hpcreport --format folded --metric 'IO Bytes Written' m | grep 'main;emit;put.* 3$'
    run -0 hpcstruct-lite units
    [[ $output == *"compressed section .debug_info is damaged"* ]]

    # After the headers of ELF and zlib, this is a kind of block that does not exist.
    printf '\x07' | dd of=units bs=1 seek=$((0x$start + 26)) conv=notrunc status=none
    hpcrun -q -e IO -o early ./units
    run -0 hpcstruct-lite early
    [[ $output == *"compressed section .debug_info is damaged"* ]]
}

@test "a unit without samples is not read, and a sampled cold part finds its function" {
    three_units gcc -freorder-blocks-and-partition
    nm units | grep -q 'emit\.cold'
    objcopy --dump-section .debug_info=info units
    printf '\x63' | dd of=info bs=1 seek=4 conv=notrunc status=none # The first unit's version.
    objcopy --update-section .debug_info=info units
    hpcrun -q -e IO -o m ./units
    run -0 hpcstruct-lite m
    [ "$output" = m ]
    hpcreport --format folded --metric 'IO Bytes Written' m | grep 'main;emit;put.* 3$'
    run -0 hpcstruct-lite units
    [[ $output == *"some debug information is unreadable"* ]]
}

@test "two builds of one path, and two programs of one name, each get their own file" {
    mkdir other
    compile structure/spin.c
    hpcrun -q -o m ./spin
    compile structure/spin.c -DVARIANT=2
    hpcrun -q -o m ./spin again
    compile structure/spin.c -DVARIANT=3 -Wl,--build-id=none -o other/spin
    hpcrun -q -o m other/spin
    run -0 hpcstruct-lite m
    [ "$output" = m ]
    [ "$(for file in m/structs/spin*.hpcstruct; do functions_in "$file"; done | sort | xargs)" = "first first second" ]
}

@test "a binary that was rebuilt or is gone is a warning, and is never replaced by another" {
    compile structure/spin.c
    hpcrun -q -o m ./spin
    find m -type f ! -name '*.hpcrun' -delete
    mkdir moved
    mv spin moved/
    run -0 --separate-stderr hpcstruct-lite m
    [[ $stderr == *"/spin is gone"* && $output == m ]]
    compile structure/spin.c -DVARIANT=2
    run -0 --separate-stderr hpcstruct-lite m
    [[ $stderr == *"/spin was rebuilt after it was measured"* && ! -e m/structs/spin.hpcstruct ]]
    hpcstruct-lite -R "$(pwd -P)=$PWD/moved" m
    [ "$(functions_in m/structs/spin.hpcstruct)" = first ]
}

# measure_without_debug: measures a stripped program whose debug file is out of reach.
measure_without_debug() {
    compile structure/spin.c -Wl,--build-id
    mkdir away
    objcopy --only-keep-debug spin away/spin.debug
    objcopy --strip-all --add-gnu-debuglink=away/spin.debug spin
    hpcrun -q -o m ./spin
}

knows_first() {
    hpcreport --format folded m >paths && grep -q 'main;first' paths
}

@test "debug information that is installed later is picked up, and kept when it goes again" {
    measure_without_debug
    hpcstruct-lite m
    [ -z "$(functions_in m/structs/spin*.hpcstruct)" ]
    cp away/spin.debug .
    hpcstruct-lite m
    [ "$(functions_in m/structs/spin*.hpcstruct)" = first ]
    rm spin.debug
    knows_first
}

@test "a database is reused until debug information turns up" {
    measure_without_debug
    run -1 knows_first
    database=$(hpcmerge m)
    before=$(stat -c %i "$database/meta.db")
    run -1 knows_first
    [ "$(stat -c %i "$database/meta.db")" = "$before" ]
    cp away/spin.debug .
    knows_first

    rm -r spin.debug m/structs
    run -1 knows_first
    by_id=$(debug_file spin)
    install -D away/spin.debug "root/${by_id#/usr/lib/debug/}"
    HPCLITE_DEBUG_PATH=$PWD/root knows_first
}

knows_inlined_call() {
    hpcmerge m >/dev/null 2>&1 && grep -q 'n="now"' m/structs/spin.hpcstruct
}

@test "a split DWARF file or a package that is restored is picked up, but not that of a new build" {
    printf '%s\n' '#include <time.h>' 'static clock_t now(void) { return clock(); }' '#define clock now' \
        "#include \"$PROGRAMS/structure/spin.c\"" >spin.c
    gcc -O2 -g -gdwarf-4 -gsplit-dwarf -Wl,--build-id spin.c -o spin
    hpcrun -q -o m ./spin
    mkdir away
    llvm-dwp spin.dwo -o away/spin.dwp
    mv spin.dwo away
    for file in spin.dwo spin.dwp; do
        rm -rf m/structs
        run -1 knows_inlined_call
        cp "away/$file" .
        knows_inlined_call
        rm "$file"
    done

    rm -r m/structs
    hpcstruct-lite m
    before=$(stat -c %i m/structs/spin.hpcstruct)
    hpcstruct-lite m
    gcc -O1 -g -gsplit-dwarf -Wl,--build-id spin.c -o spin
    hpcstruct-lite m
    [ "$(stat -c %i m/structs/spin.hpcstruct)" = "$before" ]
}

@test "a damaged structure file is made again" {
    compile structure/spin.c
    hpcrun -q -o m ./spin
    hpcstruct-lite m
    cp m/structs/spin.hpcstruct whole
    truncate -s -40 m/structs/spin.hpcstruct
    run -0 hpcstruct-lite m
    [[ $output == *"is not a valid structure file"* ]]
    cmp whole m/structs/spin.hpcstruct
}

@test "with -o the measurements are left as they are" {
    compile structure/spin.c
    hpcrun -q -o m ./spin
    hpcstruct-lite -o elsewhere m
    [[ $(functions_in elsewhere/spin.hpcstruct) == first && ! -e m/structs ]]
}

@test "through a cache, measurements get the whole binary" {
    compile structure/spin.c -Wl,--build-id
    hpcrun -q -o m ./spin
    hpcstruct-lite -c cache m
    [ "$(functions_in m/structs/spin.hpcstruct)" = "first second" ]
    grep -q covers=whole m/structs/spin.hpcstruct
}

@test "the structure of a whole binary stays whole when debug information turns up" {
    measure_without_debug
    hpcstruct-lite -c cache m
    cp away/spin.debug .
    hpcstruct-lite m
    [ "$(functions_in m/structs/spin.hpcstruct)" = "first second" ]
}

@test "HPCToolkit's structure files are final" {
    need_samples
    cp -r "$SAMPLES/small/measurements" m
    chmod -R u+w m
    hpcstruct-lite m
    cmp m/structs/testmeas-small.hpcstruct "$SAMPLES/small/measurements/structs/testmeas-small.hpcstruct"
}

@test "a binary stands in for HPCToolkit's only if it fits the call paths" {
    need_samples
    cp -r "$SAMPLES/small/measurements" m
    chmod -R u+w m
    measured=$(sed -n 's/^<LM .* n="\([^"]*\)".*/\1/p' m/structs/*.hpcstruct)
    rm -r m/structs
    compile structure/loops.c -o "${measured##*/}"
    touch -d 2001-01-01 "${measured##*/}"
    run -0 hpcstruct-lite -R "${measured%/*}=$PWD" m
    [[ $output == *"${measured##*/} is not the build that was measured"* && ! -e m/structs ]]
}
