# hpcfnbounds and hpcstruct-lite: speed beside their peers, and how right they are.
# shellcheck disable=SC2016 # `race` expands $HPCTOOLKIT.
# shellcheck source=../../structure/checks.bash
source "$ROOT/tests/structure/checks.bash"

STRUCTURE_SOURCES=$ROOT/tests/programs/structure

library() {
    realpath -m "$(gcc -print-file-name="$1")"
}

llvm_library() {
    realpath "$(llvm-config --libdir)/libLLVM.so"
}

# whole_binary RUNS BINARY
whole_binary() {
    title "structure of all of ${2##*/}, without a cache"
    available "$2" || return 0
    race -n "$1" hpcstruct-lite "hpcstruct-lite -j 2 --nocache -o ours $2" \
        hpcstruct '$HPCTOOLKIT/bin/hpcstruct -j 2 --nocache -o theirs '"$2"
    figure "functions and loops" "$(grep -c '<P ' ours) $(grep -c '<L ' ours)"
    have_hpctoolkit || return 0
    figure "those of hpcstruct" "$(grep -c '<P ' theirs) $(grep -c '<L ' theirs)"
    grep -q '<L ' theirs || return 0
    figure "bytes in loops" "$(loop_agreement ours theirs |
        awk '{ print $1 "% of theirs are ours, " $2 "% of ours are theirs" }')"
}

bench_structure() {
    local binary
    for binary in "$(library libc.so.6)" /usr/bin/python3.11d "$(library liblammps.so.0)"; do
        whole_binary 3 "$binary"
    done
}

bench_structure_untuned() {
    local binary
    for binary in /usr/bin/hpcc "$(library libgromacs.so.7)" "$(g++ -print-prog-name=cc1plus)" "$(library libitpp.so.8)"; do
        whole_binary 1 "$binary"
    done
}

# sampled_functions NAME COMMAND...: NAME is the module that the command spends its time in.
sampled_functions() {
    title "structure of the sampled functions of $1; llvm-symbolizer gets one address in each"
    rm -rf m
    hpcrun -q -e CPUTIME@1000 -o m "${@:2}" >/dev/null
    hpcstruct-lite m >/dev/null
    sed -n 's/^<P .* v="{.\(0x[0-9a-f]*\)-.*/\1/p' "m/structs/$1.hpcstruct" >addresses.txt
    figure "functions, and modules" "$(wc -l <addresses.txt) $(find m/structs -type f | wc -l)"
    local binary
    binary=$(sed -n 's/^<LM i="1" n="\([^"]*\)".*/\1/p' "m/structs/$1.hpcstruct")
    race -n 5 -p 'rm -rf m/structs' hpcstruct-lite 'hpcstruct-lite -j 2 --nocache m' \
        llvm-symbolizer "llvm-symbolizer --obj=$binary <addresses.txt"
}

bench_structure_sampled() {
    sampled_functions cc1plus g++ -std=c++17 -O1 -S "$STRUCTURE_SOURCES/templates.cpp"
    available python3.11d || return 0
    sampled_functions python3.11d python3.11d -c 'import json; [json.loads(json.dumps({i: [i] * 9})) for i in range(20000)]'
}

# beside_symbolizer BINARY
beside_symbolizer() {
    title "lines and inlined calls of ${1##*/}: ours for every address, llvm-symbolizer's for about 20,000"
    available "$1" || return 0
    hpcstruct-lite "$1" -o structure >/dev/null
    figure agreement "$(symbolizer_agreement "$1" structure)%"
    race -n 3 hpcstruct-lite "hpcstruct-lite -j 2 --nocache -o structure $1" \
        llvm-symbolizer "llvm-symbolizer --obj=$1 <addresses.txt"
}

# A module of 150 stencils, each of which has a function inlined.
fortran_stencils() {
    awk 'BEGIN {
        print "module stencils\ncontains\npure real function mix(a, b)\nreal, intent(in) :: a, b\nmix = a + b / 3\nend"
        for (k = 0; k < 150; k++)
            printf "subroutine s%d(u, v)\nreal :: u(:, :), v(:, :)\ndo j = 2, size(u, 2)\ndo i = 2, size(u, 1)\n" \
                "u(i, j) = mix(v(i - 1, j), v(i, j - 1)) * %d\nend do\nend do\nend\n", k, k
        print "end"
    }' >stencils.f90
    gfortran -O3 -g -flto=auto -shared -fPIC -fno-semantic-interposition stencils.f90 -o fortran-lto
}

bench_structure_lines() {
    local binary
    g++ -std=c++17 -O2 -g -gz -flto=auto -pthread "$STRUCTURE_SOURCES/templates.cpp" -o c++-compressed-lto
    clang++ -std=c++17 -O2 -gdwarf-5 -gsplit-dwarf -c "$STRUCTURE_SOURCES/templates.cpp"
    clang++ -pthread templates.o -o c++-package
    llvm-dwp templates.dwo -o c++-package.dwp
    rm templates.dwo
    fortran_stencils
    if available rustc; then
        rustc -O -g -o rust - <<<'fn main() { println!("{}", std::backtrace::Backtrace::force_capture()) }'
    fi
    for binary in "$(library libc.so.6)" /usr/bin/python3.11d "$(library libitpp.so.8)" c++-compressed-lto c++-package \
        fortran-lto rust; do
        beside_symbolizer "$binary"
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

# inlined_chains DEPTH: a library of 50 functions, in each of which so many calls are inlined, nested.
inlined_chains() {
    awk -v depth="$1" 'BEGIN {
        print "extern volatile int sink;\nstatic void f0(void) { while (sink) sink--; }"
        for (i = 1; i <= depth; i++)
            printf "static inline __attribute__((always_inline)) void f%d(void) { sink = %d; f%d(); }\n", i, i, i - 1
        for (i = 0; i < 50; i++)
            printf "void top%d(void) { sink = %d; f%d(); }\n", i, i, depth
    }' | clang -O1 -g -shared -fPIC -x c - -o "inlined$1.so"
}

# many_modules COUNT: measurements mCOUNT, with samples in so many libraries.
many_modules() {
    mkdir "libraries$1"
    seq -f "libraries$1/%g.so" "$1" | xargs -n 1 cp library.so
    hpcrun -q -e REALTIME@200 -o "m$1" ./modules "$PWD/libraries$1"/*.so
}

bench_structure_growth() {
    title "structure of a library, and of one six times its size"
    race -n 3 liblammps "hpcstruct-lite -o out $(library liblammps.so.0)" libLLVM "hpcstruct-lite -o out $(llvm_library)"
    figure "bytes of code" "$(size -A "$(library liblammps.so.0)" "$(llvm_library)" | awk '$1 == ".text" { print $2 }' | xargs)"

    title "structure of measurements with many modules"
    gcc -O2 "$STRUCTURE_SOURCES/modules.c" -o modules -ldl
    gcc -O2 -g -shared -fPIC -DLIBRARY -Wl,--build-id=none "$STRUCTURE_SOURCES/modules.c" -o library.so
    many_modules 100
    many_modules 1000
    race -n 3 -p 'rm -rf m100/structs m1000/structs' '100 modules' 'hpcstruct-lite m100' '1,000 modules' 'hpcstruct-lite m1000'

    title "structure of deeply inlined calls"
    inlined_chains 50
    inlined_chains 500
    race -n 5 '50 deep' 'hpcstruct-lite -o out inlined50.so' '500 deep' 'hpcstruct-lite -o out inlined500.so'

    [[ $(uname -m) == x86_64 ]] || return 0
    title "structure of one enormous, irreducible function"
    one_function 20000
    one_function 200000
    race -n 3 '20,000 loops' 'hpcstruct-lite -o out huge20000.so' '200,000 loops' 'hpcstruct-lite -o out huge200000.so'
}

bench_structure_for_hpcprof() {
    title "loops in hpcprof's database, from the structure files of hpcstruct-lite"
    have_hpctoolkit || return 0
    gcc -O2 -g "$STRUCTURE_SOURCES/spin.c" -o spin
    "$HPCTOOLKIT/bin/hpcrun" -o m -e CPUTIME@1000 ./spin
    hpcstruct-lite -q m >/dev/null
    "$HPCTOOLKIT/bin/hpcprof" -o db m 2>complaints >/dev/null
    figure "hpcprof's complaints" "$(grep -ci struct complaints || true)"
    figure loops "$(hpcreport --view loops --format csv db | grep -c spin.c)"
}

score_discovery() { # BINARY...
    local binary symbols
    for binary; do
        available "$binary" || continue
        symbols=$(debug_file "$binary")
        [[ -e $symbols ]] || symbols=$binary
        strip_bare "$binary" stripped
        strip_bare "$binary" bare -R .eh_frame -R .eh_frame_hdr
        figure "${binary##*/}" "$(starts_found "$symbols" stripped);  $(starts_found "$symbols" bare)"
    done
}

bench_discovery() {
    title "starts found and false starts (%) in a stripped copy; then without .eh_frame too"
    aarch64-linux-gnu-gcc -O2 -static "$STRUCTURE_SOURCES/loops.c" -o aarch64-static
    gfortran -O3 -fopenmp -static "$STRUCTURE_SOURCES/kernels.f90" -o fortran-static 2>/dev/null
    clang++ -std=c++17 -Oz -pthread "$STRUCTURE_SOURCES/templates.cpp" -o clang-Oz
    score_discovery "$(library libc.so.6)" "$(library libm.so.6)" /usr/bin/python3.11{,d} "$(library libtsan.so)" \
        "$(aarch64-linux-gnu-gcc -print-file-name=libasan.so)" aarch64-static fortran-static clang-Oz
    title "the same in binaries that discovery was not tuned on"
    score_discovery "$(library libitpp.so.8)" "$(library libgsl.so.27)" "$BUILD/bin/hpcreport"
}

bench_fnbounds() {
    local binary
    for binary in /usr/bin/hpcc "$(library libgromacs.so.7)" "$(g++ -print-prog-name=cc1plus)" "$(llvm_library)"; do
        title "bounds of ${binary##*/}"
        available "$binary" || continue
        printf '\xf8\xf8\xf8\0\2\0\0\0%b\0\0\0\0\0\0\0%s\0' "\\x$(printf %x $((${#binary} + 1)))" "$binary" >query
        race -n 5 functions "hpcfnbounds $binary" 'as a server' 'hpcfnbounds -s 0 1 <query' \
            readelf "readelf -W --dyn-syms --debug-dump=frames,no-follow-links $binary"
        race -n 5 variables "hpcfnbounds --variables $binary" nm "nm -DSn $binary"
    done
}
