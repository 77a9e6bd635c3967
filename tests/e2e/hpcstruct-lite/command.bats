# shellcheck disable=SC2154 # `run` sets stderr.
load structure

@test "a binary's structure goes to NAME.hpcstruct, whose path is printed" {
    compile structure/loops.c
    run -0 hpcstruct-lite <<<loops
    [ "$output" = loops.hpcstruct ]
    grep -qF "<LM i=\"1\" n=\"$(pwd -P)/loops\"" loops.hpcstruct
    hpcstruct-lite loops -o - | cmp - loops.hpcstruct
}

@test "the bytes are the same for any number of threads" {
    for binary in "$(gcc -print-file-name=libc.so.6)" "$BUILD/bin/hpcstruct-lite"; do
        hpcstruct-lite -j 1 "$binary" -o one
        hpcstruct-lite -j 7 "$binary" -o seven
        cmp one seven
    done
}

@test "a file that cannot be analysed gets a message with the cause, and no output" {
    compile structure/loops.c
    compile structure/loops.c -c -o loops.o
    objcopy --only-keep-debug loops loops.debug
    head -c 5000 loops >short
    cp loops foreign
    printf '\025\0' | dd of=foreign bs=1 seek=18 conv=notrunc status=none
    echo '#!/bin/sh' >script
    mkdir empty
    for case in 'script:is not an ELF file' 'short:is cut short' 'foreign:is for another machine (POWER)' \
        'loops.o:is an object file' 'loops.debug:holds only debug information' 'empty:holds no measurements'; do
        run -1 --separate-stderr hpcstruct-lite "${case%%:*}"
        [[ $stderr == "hpcstruct-lite: ${case/:/ }"* && -z $output ]]
    done
    [ -z "$(find . -name '*.hpcstruct')" ]
}

@test "an output never replaces the binary or another output" {
    mkdir other
    compile structure/loops.c
    cp loops other/
    run -2 hpcstruct-lite loops -o ./loops
    cmp loops other/loops
    run -2 hpcstruct-lite loops other/loops
    [[ $output == *"two binaries are called loops"* ]]
}

@test "the cache serves a moved binary, and is mended when damaged" {
    compile structure/loops.c -Wl,--build-id
    hpcstruct-lite -c cache loops
    entry=$(find cache -name '*.hpcstruct')
    sed -i 's/n="nest"/n="from the cache"/' "$entry"
    mkdir moved
    mv loops moved/
    HPCTOOLKIT_HPCSTRUCT_CACHE=cache hpcstruct-lite moved/loops
    grep -q 'from the cache' loops.hpcstruct
    grep -q '<LM .*/moved/loops"' loops.hpcstruct
    HPCTOOLKIT_HPCSTRUCT_CACHE=cache hpcstruct-lite --nocache moved/loops -o fresh
    grep -q 'n="nest"' fresh
    truncate -s 2000 "$entry"
    hpcstruct-lite -c cache moved/loops
    cmp loops.hpcstruct fresh
    cmp "$entry" fresh
}

@test "the cache tells a stripped copy from its original" {
    compile structure/loops.c -Wl,--build-id
    mkdir stripped
    strip loops -o stripped/loops
    hpcstruct-lite -c cache stripped/loops
    hpcstruct-lite -c cache loops
    grep -q 'loops\.c' loops.hpcstruct
}

@test "many jobs can fill one cache at once" {
    compile structure/loops.c -Wl,--build-id
    hpcstruct-lite loops
    seq 8 | xargs -P 8 -I {} hpcstruct-lite -c cache loops -o {}.out
    for file in ./*.out $(find cache -type f); do
        cmp "$file" loops.hpcstruct
    done
}
