# shellcheck disable=SC2154 # `run` sets stderr.
load ../helpers
# shellcheck source=../../structure/checks.bash
source "$ROOT/tests/structure/checks.bash"

library() {
    compile structure/symbols.c -shared -fPIC -o libsymbols.so
}

# row SYMBOL SOURCE [NAME]: the line that the library's symbol table implies.
row() {
    read -r start size _ < <(nm -S libsymbols.so | grep " $1\$")
    printf '0x%x\t0x%x\t%s\t%s\n' "0x$start" $((0x$start + 0x$size)) "$2" "${3:-$(printf stripped_0x%x "0x$start")}"
}

@test "functions come from symbols, IFUNC symbols and the PLT, on either architecture" {
    for compiler in gcc aarch64-linux-gnu-gcc; do
        COMPILER=$compiler library
        hpcfnbounds libsymbols.so >found
        grep -Fx "$(row private_helper symbol private_helper)" found
        grep -Fx "$(row __internal_name symbol public_name)" found
        grep -Fx "$(row dispatched symbol dispatched)" found
        grep -P '\tplt\tputs@plt$' found
    done
}

@test "stripped code is bounded by its unwind tables, and without them by its instructions" {
    library
    strip_bare libsymbols.so stripped
    hpcfnbounds stripped | grep -Fx "$(row private_helper eh_frame)"
    strip_bare libsymbols.so bare -R .eh_frame -R .eh_frame_hdr
    hpcfnbounds bare | grep -Fx "$(row private_helper discovered)"
    [ "$(hpcfnbounds -d bare | grep -c discovered)" = 0 ]
}

@test "MiniDebugInfo and a separate debug file restore the names" {
    library
    objcopy --only-keep-debug libsymbols.so symbols.debug
    xz --keep symbols.debug
    objcopy --strip-all --add-section .gnu_debugdata=symbols.debug.xz libsymbols.so mini
    objcopy --strip-all --add-gnu-debuglink=symbols.debug libsymbols.so linked
    for binary in mini linked; do
        hpcfnbounds $binary | grep -Fx "$(row private_helper symbol private_helper)"
    done
}

@test "a file without section headers still has its exported names and its bounds" {
    library
    llvm-objcopy --strip-sections libsymbols.so headless
    hpcfnbounds headless >found
    grep -Fx "$(row last_export symbol last_export)" found
    grep -Fx "$(row private_helper eh_frame)" found
}

@test "nearly all functions of a stripped static program are found, and few false ones" {
    compile structure/names.cpp -w -static -o native
    COMPILER=aarch64-linux-gnu-gcc compile structure/loops.c -static -o aarch64
    for binary in native aarch64; do
        strip_bare $binary stripped
        read -r found false < <(starts_found $binary stripped)
        between 99.9 "$found" 100
        between 0 "$false" 0.99
        strip_bare $binary bare -R .eh_frame -R .eh_frame_hdr
        read -r found false < <(starts_found $binary bare)
        between 97 "$found" 100
        between 0 "$false" 0.99
    done
}

@test "a function that is called only through the GOT is found, and a handler is not taken for one" {
    COMPILER=clang++ compile structure/names.cpp -w -fPIC -fno-plt -shared -o pads
    strip_bare pads bare -R .eh_frame -R .eh_frame_hdr
    read -r found false < <(starts_found pads bare)
    between 97 "$found" 100
    between 0 "$false" 0.99
    [[ $(uname -m) == x86_64 ]] || return 0
    printf '%s\n' '.globl outer; outer: call *inner@GOTPCREL(%rip)' 'inner: ret' '.section .note.GNU-stack' >got.s
    clang -shared -nostdlib -Wa,-mrelax-relocations=no -Wl,--no-relax got.s -o got
    strip_bare got bare
    [ "$(hpcfnbounds bare | wc -l)" = 2 ]
}

@test "an unaligned function that is only ever tail-called is found" {
    need_x86
    printf '%s\n' '.globl one, two' 'one: push %rbx; pop %rbx; jmp framed' 'two: ret' \
        'framed: push %rbx; pop %rbx; ret' '.section .note.GNU-stack' >tail.s
    gcc -shared -nostdlib tail.s -o tail
    strip_bare tail bare
    [ "$(hpcfnbounds bare | cut -f 3 | xargs)" = "symbol symbol discovered" ]
}

@test "a conditional tail call leads to a function, and a branch within a cold part does not" {
    need_x86
    printf '%s\n' '.globl hot, small' \
        'cold: .fill 11, 1, 0xfc; {disp32} jmp back' 'more: push %rcx; pop %rcx; {disp32} jmp back' \
        '.p2align 4; hot: push %rbx; {disp32} je cold; {disp32} jne more; back: pop %rbx; ret; .size hot, .-hot' \
        'small: test %esi, %esi; {disp32} jne callee; ret' 'callee: push %rbx; pop %rbx; ret' \
        '.section .note.GNU-stack' >branches.s
    gcc -shared -nostdlib branches.s -o branches
    strip_bare branches bare
    diff <(hpcfnbounds bare | cut -f 1) <(nm -n branches | sed -nE 's/^0*(.*) . (cold|hot|small|callee)$/0x\1/p')
}

@test "--variables lists static data" {
    library
    hpcfnbounds --variables libsymbols.so >found
    grep -Fx "$(row large_table symbol large_table)" found
    grep -Fx "$(row small_counter symbol small_counter)" found
    [ "$(grep -c private_helper found)" = 0 ]
}

@test "-C demangles" {
    compile structure/names.f90
    hpcfnbounds names | grep -P '\t__fluid_MOD_advect$'
    hpcfnbounds -C names | grep -P '\tfluid::advect$'
}

@test "-t prints HPCToolkit's text" {
    library
    hpcfnbounds -t libsymbols.so >found
    grep -E '^0x[0-9a-f]+    private_helper\(s\)$' found
    grep -E '^0x[0-9a-f]+    .*end \.text section\(\)' found
    tail -n 1 found | grep -E "^num symbols = $(grep -c ^0x found), reference offset = 0x[0-9a-f]+, relocatable = 1$"
}

@test "a bad file is named with its cause, and the others are still listed" {
    library
    echo text >notes
    run -1 --separate-stderr hpcfnbounds notes libsymbols.so
    [[ $stderr == "hpcfnbounds: notes is not an ELF file" && $output == *private_helper* ]]
}
