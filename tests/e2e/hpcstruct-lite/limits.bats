# Absurd files, under a cap on time and on the stack, and on memory where no sanitizer needs it all.
load structure

capped() {
    (
        is_sanitized || ulimit -v "${MEMORY_KIB:-2500000}"
        ulimit -s 2048 -t 60
        hpcstruct-lite -j 2 "$@"
    )
}

# assemble NAME < TEXT: a library of that assembly.
assemble() {
    need_x86
    { cat && echo '.section .note.GNU-stack'; } | gcc -shared -nostdlib -x assembler - -o "$1"
}

# with_calls HAS_CHILDREN COUNT RANGES: DWARF for a function `f` with so many inlined calls, nested
# or side by side, which all share a list of so many ranges.
with_calls() {
    cat <<-END
		.globl f; .type f, @function; f: .Lf: .fill 64, 1, 0x90; ret; .size f, .-f
		.section .debug_abbrev
		.byte 1, 0x11, 1, 0x11, 1, 0x12, 0x0b, 0, 0 # a unit, with a start and a size
		.byte 2, 0x2e, 1, 0x11, 1, 0x12, 0x0b, 0, 0 # a function, likewise
		.byte 3, 0x1d, $1, 0x55, 0x17, 0, 0, 0      # an inlined call, with ranges
		.section .debug_ranges; .rept $3; .quad 0, 64; .endr; .quad 0, 0
		.section .debug_info; .long .Lend - . - 4; .short 4; .long 0; .byte 8
		.byte 1; .quad .Lf; .byte 65, 2; .quad .Lf; .byte 65
		.fill $2, 5, 3; .fill $2 * $1 + 2, 1, 0; .Lend:
	END
}

@test "a function of 100,000 nested loops is analysed" {
    need_x86
    awk 'BEGIN {
        print ".globl deep; .type deep, @function; deep:"
        for (i = 0; i < 100000; i++) print ".L" i ": inc %eax"
        while (i--) print "{disp32} jne .L" i
        print "ret; .size deep, .-deep; .section .note.GNU-stack"
    }' >deep.s
    clang -shared deep.s -o deep.so
    (ulimit -s 512 && analyse deep.so)
    [ "$(grep -c '<L ' analysed.hpcstruct)" = 64 ]
}

@test "of 100,000 nested inlined calls, the deepest count as part of the last" {
    assemble deep.so < <(with_calls 1 100000 1)
    capped deep.so
    [ "$(grep -c '<A .*unknown procedure' deep.so.hpcstruct)" = 1023 ]
}

@test "calls that share a list of ranges cannot multiply it without bound" {
    assemble wide.so < <(with_calls 0 100000 100000)
    run -0 capped wide.so
    [[ $output == *"a unit has more than 8388608 address ranges"* ]]
    grep -q '<P .* n="f"' wide.so.hpcstruct
}

@test "a compressed section that claims a terabyte is not unpacked" {
    compile structure/loops.c -gz
    offset=$(readelf -SW loops | sed -n 's/.* \.debug_info  *PROGBITS  *0* \([0-9a-f]*\) .*/\1/p')
    printf '\1' | dd of=loops bs=1 seek=$((0x$offset + 13)) conv=notrunc status=none
    run -0 capped loops
    [[ $output == *".debug_info claims to unpack to more than 4096 times its size"* ]]
    grep -q '<L ' loops.hpcstruct
}

@test "sections that all hold the same bytes are refused" {
    assemble same.so <<<'.fill 100000, 1, 0x90'
    read -r table < <(od -An -j 40 -N 8 -tu8 same.so)
    read -r count < <(od -An -j 60 -N 2 -tu2 same.so)
    text=$(readelf -SW same.so | sed -n 's/.*\[ *\([0-9]*\)\] \.text .*/\1/p')
    for _ in 1 2 3 4; do
        dd if=same.so bs=1 skip=$((table + text * 64)) count=64 status=none
    done >copies
    cat copies >>same.so
    printf %b "\\x$(printf %x $((count + 4)))" | dd of=same.so bs=1 seek=60 conv=notrunc status=none
    run -1 capped same.so
    [[ $output == *"same.so is damaged: its sections overlap" ]]
}

@test "running out of memory is a message, and leaves no file" {
    need_memory_cap
    assemble big.so <<<'.globl f; .type f, @function; f: .fill 20000000, 1, 0x50; .size f, .-f'
    mkdir out
    MEMORY_KIB=300000 run -1 capped big.so -o out/big
    [[ $output == *"out of memory"* && -z $(ls -A out) ]]

    # Going on without lines would leave a structure that is reused when there is memory again.
    assemble packed.so <<<ret
    { printf 'ZLIB\0\0\0\0\40\0\0\0' && head -c 200000 /dev/zero; } >section
    objcopy --add-section .zdebug_info=section packed.so
    MEMORY_KIB=300000 run -1 capped packed.so -o out/packed
    [[ $output == *"out of memory"* && -z $(ls -A out) ]]
}
