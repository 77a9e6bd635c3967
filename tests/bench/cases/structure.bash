# hpcfnbounds and hpcstruct-lite: speed beside their peers, and how right they are.
# shellcheck disable=SC2016 # `race` expands $HPCTOOLKIT.
# shellcheck source=../../structure/checks.bash
source "$ROOT/tests/structure/checks.bash"

library() {
    realpath -m "$(gcc -print-file-name="$1")"
}

llvm_library() {
    realpath "$(llvm-config --libdir)/libLLVM.so"
}

bench_structure() {
    local binary
    for binary in "$(library libc.so.6)" /usr/bin/python3.11d "$(library liblammps.so.0)"; do
        title "structure of all of ${binary##*/}, without a cache"
        available "$binary" || continue
        race -n 3 hpcstruct-lite "hpcstruct-lite -j 2 --nocache -o ours $binary" \
            hpcstruct '$HPCTOOLKIT/bin/hpcstruct -j 2 --nocache -o theirs '"$binary"
        figure loops "$(grep -c '<L ' ours)"
        have_hpctoolkit || continue
        figure "hpcstruct's loops" "$(grep -c '<L ' theirs)"
        figure "bytes in loops" "$(loop_agreement ours theirs |
            awk '{ print $1 "% of theirs are ours, " $2 "% of ours are theirs" }')"
    done
}

# one_function BLOCKS: a library with a function of so many loops and branches.
one_function() {
    awk -v count="$1" 'BEGIN {
        print ".file 1 \"huge.c\"; .globl huge; .type huge, @function; huge:"
        for (i = 0; i < count; i++)
            printf ".L%d: .loc 1 %d\n inc %%eax; {disp32} jne .L%d; {disp32} jb .L%d\n", i, i + 1, i, rand() * count
        print "ret; .size huge, .-huge; .section .note.GNU-stack"
    }' | gcc -g -shared -x assembler - -o "huge$1.so"
}

bench_structure_growth() {
    title "structure of a library, and of one eight times its size"
    race -n 3 liblammps "hpcstruct-lite -o out $(library liblammps.so.0)" libLLVM "hpcstruct-lite -o out $(llvm_library)"
    figure "bytes of code" "$(size -A "$(library liblammps.so.0)" "$(llvm_library)" | awk '$1 == ".text" { print $2 }' | xargs)"
    [[ $(uname -m) == x86_64 ]] || return 0
    title "structure of one enormous, irreducible function"
    one_function 20000
    one_function 200000
    race -n 3 '20,000 loops' 'hpcstruct-lite -o out huge20000.so' '200,000 loops' 'hpcstruct-lite -o out huge200000.so'
}

bench_structure_accuracy() {
    local binary
    title "lines and inlined calls that agree with llvm-symbolizer, at about 20,000 random addresses"
    g++ -std=c++17 -O2 -g -pthread "$ROOT/tests/programs/structure/templates.cpp" -o templates
    for binary in "$(library libc.so.6)" /usr/bin/python3.11d templates; do
        available "$binary" || continue
        hpcstruct-lite "$binary" -o structure >/dev/null
        figure "${binary##*/}" "$(symbolizer_agreement "$binary" structure)%"
    done
}

bench_structure_for_hpcprof() {
    title "loops in hpcprof's database, from the structure files of hpcstruct-lite"
    have_hpctoolkit || return 0
    gcc -O2 -g "$ROOT/tests/programs/structure/spin.c" -o spin
    "$HPCTOOLKIT/bin/hpcrun" -o m -e CPUTIME@1000 ./spin
    hpcstruct-lite -q m >/dev/null
    "$HPCTOOLKIT/bin/hpcprof" -o db m 2>complaints >/dev/null
    figure "hpcprof's complaints" "$(grep -ci struct complaints || true)"
    figure loops "$(hpcreport --view loops --format csv db | grep -c spin.c)"
}

bench_fnbounds() {
    local binary symbols
    title "starts found and false starts (%) in a stripped copy; then without .eh_frame too"
    aarch64-linux-gnu-gcc -O2 -static "$ROOT/tests/programs/structure/loops.c" -o aarch64-static
    gfortran -O3 -fopenmp -static "$ROOT/tests/programs/structure/kernels.f90" -o fortran-static 2>/dev/null
    clang++ -std=c++17 -Os -pthread "$ROOT/tests/programs/structure/templates.cpp" -o clang-templates
    for binary in "$(library libc.so.6)" "$(library libm.so.6)" /usr/bin/python3.11{,d} "$(library libtsan.so)" \
        "$(aarch64-linux-gnu-gcc -print-file-name=libasan.so)" aarch64-static fortran-static clang-templates; do
        available "$binary" || continue
        symbols=$(debug_file "$binary")
        [[ -e $symbols ]] || symbols=$binary
        strip_bare "$binary" stripped
        strip_bare "$binary" bare -R .eh_frame -R .eh_frame_hdr
        figure "${binary##*/}" "$(starts_found "$symbols" stripped);  $(starts_found "$symbols" bare)"
    done
    for binary in "$(library libc.so.6)" "$(llvm_library)"; do
        title "bounds of ${binary##*/}"
        race -n 5 hpcfnbounds "hpcfnbounds $binary" readelf "readelf -W --dyn-syms --debug-dump=frames,no-follow-links $binary"
    done
}
