# Small libraries, so that most mutations fall on something that is read.
small_library() { # SOURCE OUTPUT FLAG...
    compile "structure/$1" -o "$2" -w -shared -fPIC -nostdlib -Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=16 "${@:3}"
}

seeds_binary() {
    small_library loops.c "$1/x86"
    small_library symbols.c "$1/compressed" -gz
    small_library names.f90 "$1/fortran" -fopenmp -gdwarf-4
    small_library loops.c "$1/bare" -s -fvisibility=hidden -fno-asynchronous-unwind-tables -g0
    COMPILER=clang small_library kernels.c "$1/clang" -fopenmp -O1
    COMPILER=aarch64-linux-gnu-gcc small_library loops.c "$1/aarch64" -s
    llvm-objcopy --strip-sections "$1/compressed" "$1/headless"
}

seeds_bounds_server() {
    small_library symbols.c library
    for type in 2 3; do
        printf '\xf8\xf8\xf8\0%b\0\0\0\x08\0\0\0\0\0\0\0%s\0' "\\x0$type" library "\\x0$type" nothing >"$1/$type"
    done
}

seeds_split_dwarf() {
    compile structure/loops.c -w -c -fPIC -gsplit-dwarf -gdwarf-4 -o four.o
    COMPILER=clang compile structure/kernels.c -w -c -fPIC -gsplit-dwarf -gdwarf-5 -Dmain=other -Dsink=own -o five.o
    gcc -shared -nostdlib four.o five.o -o skeletons
    llvm-dwp four.dwo -o "$1/four"
    llvm-dwp five.dwo -o "$1/five"
    mv four.dwo five.dwo "$1"
}

seeds_line_table() {
    for version in 3 4 5; do
        small_library loops.c library -gdwarf-$version
        objcopy --dump-section ".debug_line=$1/$version" library
    done
}

seeds_outline() {
    cp "$PROGRAMS"/structure/kernels.* "$1"
}

seeds_structure_file() {
    small_library kernels.c kernels -fopenmp
    hpcstruct-lite kernels -o "$1/kernels"
    small_library loops.c loops
    hpcstruct-lite loops -o "$1/loops"
}

seeds_loop_file() {
    compile healthy/product.c -O3
    hpcrun -q -o m ./product
    cp "$(hpcmerge m)/loops.bin" m/structs/*.loops "$1"
}
