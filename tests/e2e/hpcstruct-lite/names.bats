load structure

@test "C++ names read as written, with lambdas and regions by their place" {
    for build in 'g++ -O0' 'g++ -O2 -flto' 'clang++ -O2'; do
        # shellcheck disable=SC2086
        COMPILER=${build%% *} compile structure/names.cpp -w -fopenmp ${build#* }
        analyse names
        has names.cpp '^physics::grid<double>::relax\(int\) / '
        has names.cpp '^physics::grid<double>::relax::\{OpenMP region at @region\} / '
        has names.cpp ' / physics::\(anonymous namespace\)::hidden(\(int\))? / @hidden_body$'
        has names.cpp '^main::\{lambda at @kept_lambda\} / '
        has names.cpp 'main::\{lambda at @inlined_lambda\} / '
        lacks names.cpp '(^| / )_Z|omp_outlined|_omp_fn|\.isra|\.constprop|OpenMP.*OpenMP'
    done
}

@test "a symbol that cannot be demangled gives way to the name in the debug information" {
    g++ -g -shared -fPIC -x c++ - -o future.so <<<'namespace sea { int wave() asm("_ZN3sea4waveQ_"); int wave() { return 1; } }'
    analyse future.so
    grep '^sea::wave / ' chains
}

@test "an OpenMP region is named after its function without debug information too" {
    for compiler in gcc clang; do
        COMPILER=$compiler compile structure/kernels.c -fopenmp -g0
        analyse kernels
        has kernels.c '^shared::\{OpenMP region'
    done
}

@test "Fortran names read as written" {
    for flags in -O0 '-O2 -flto'; do
        # shellcheck disable=SC2086
        compile structure/names.f90 -fopenmp $flags
        analyse names
        for name in fluid::advect weather weather::show legacy; do
            has names.f90 "(^| / )$name / "
        done
        has names.f90 '^fluid::diffuse::\{OpenMP region at @region\} / loop '
    done
}

@test "a procedure of a submodule is named after its module" {
    printf '%s\n' 'module sea; interface; module subroutine wave; end; end interface; end' \
        'submodule (sea) inner; contains; module subroutine wave; end; end' >sea.f90
    gfortran -g -shared -fPIC sea.f90 -o sea.so
    analyse sea.so
    grep '^sea::wave / ' chains
}

@test "the public alias is shown, and code without a symbol is not named after its neighbour" {
    compile structure/symbols.c -g0 -shared -fPIC -o libsymbols.so
    helper=$(nm libsymbols.so | sed -n 's/^0*\(.*\) t private_helper$/\1/p')
    strip libsymbols.so
    analyse libsymbols.so
    has symbols.c '^public_name / '
    lacks symbols.c __internal_name
    has symbols.c "^<unknown procedure> 0x$helper \[libsymbols.so\] / loop "
    grep -q '^puts@plt / ' chains
}

@test "source paths are absolute, and survive any bytes" {
    mkdir -p $'d\xc3\xa9j\xc3\xa0 <&\xff\x01' build
    cp "$PROGRAMS/structure/loops.c" d*/
    (cd build && gcc -g ../d*/loops.c -o loops)
    analyse build/loops
    grep -qF "n=\"$(pwd -P)/"$'d\xc3\xa9j\xc3\xa0 &lt;&amp;\xef\x9f\xbf\xef\x9c\x81/loops.c"' analysed.hpcstruct
}

@test "a part that GCC split off and put back is no call, but inlined recursion is" {
    cat >parts.c <<-END
		void work(int);
		static void split(int n)
		{
		    if (__builtin_expect(n, 0)) { work(1); work(2); work(3); work(4); work(5); work(6); }
		}
		void (*entry)(int) = split;
		static inline void recur(int n) { if (n) { recur(n - 1); work(n); } }
		void (*other)(int) = recur;
	END
    gcc -O2 -g -shared -fPIC parts.c -o parts.so
    analyse parts.so
    has parts.c '^split / parts.c:4$'
    lacks parts.c 'split / .* split'
    has parts.c '^recur / parts.c:7 / recur / '
}

@test "functions that the linker folded have the name and the lines of one of them" {
    need_x86
    for name in omega_long_name zeta a; do
        echo "__attribute__((noinline)) int $name(int n) { int s = 0; while (n--) s = s * 3 + n; return s; }"
    done >twins.c
    echo 'int main(int n) { return omega_long_name(n) + zeta(n + 1) + a(n + 2); }' >>twins.c
    for linker in lld gold; do
        gcc -w -O1 -g -ffunction-sections -fuse-ld=$linker -Wl,--icf=all twins.c -o twins
        analyse twins
        [ "$(grep -vE '^main' chains | grep twins.c | sed -E 's/ .*:/ /' | sort -u)" = 'omega_long_name 1' ]
    done
}

@test "a function whose blocks lie in sections of their own is one function" {
    need_x86
    echo 'int sum(int n) { int s = 0; while (n--) s = s * 3 + n; return s; }' >parts.c
    clang -O1 -shared -fPIC -fbasic-block-sections=all parts.c -o parts.so
    nm parts.so | grep -q 'sum.__part'
    analyse parts.so
    [ "$(grep -c '<P .* n="sum"' analysed.hpcstruct)" = 1 ]
    grep -q '^sum / loop' chains
}
