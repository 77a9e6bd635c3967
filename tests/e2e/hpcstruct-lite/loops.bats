load structure

check_shapes() {
    has loops.c '^nest / loop @outer / loop @middle / loop @inner / @innermost_body$'
    has loops.c '^several_back_edges / loop @several / @between_continues$'
    has loops.c '^two_entries / loop [^/]* / @first_entry$'
    has loops.c '^two_entries / loop [^/]* / @second_entry$'
    has loops.c '^jump_tables / loop @switching / @cases_inside$'
    has loops.c '^jump_tables / @cases_after$'
    lacks loops.c ' loop .* (@leaving_case|@cases_after)$'
    has loops.c '^computed_goto / loop .* / @threaded_add$'
    has loops.c '^computed_goto / loop .* / @threaded_multiply$'
    has loops.c '^computed_goto / @threaded_stop$'
    has loops.c '^dead_ends / loop @guarded / @cold_call$'
    lacks loops.c ' loop .* (@before_exit|@before_giving_up)$'
    lacks loops.c '^(ping|pong) / loop |\.cold'
    has loops.c '^inlined_nest / loop @rounds / @sweep_call / sweep / loop @sweep_loop / @step_call / step / @step_body$'
}

check_builds() { # FLAGS...: one build with each
    for flags; do
        echo "with $flags"
        # shellcheck disable=SC2086
        compile structure/loops.c $flags
        analyse loops
        check_shapes
    done
}

@test "every shape of loop is found and placed in GCC's code" {
    check_builds -O0 -O1 -O2 -O3 '-O2 -fno-pie -no-pie' '-O2 -fno-plt' '-O2 -flto -rdynamic'
}

@test "every shape of loop is found and placed in Clang's code" {
    COMPILER=clang check_builds -O0 -O2 '-O3 -fno-pie -no-pie'
}

@test "every shape of loop is found and placed in AArch64 code, on any host" {
    COMPILER=aarch64-linux-gnu-gcc check_builds -O0 -O2 '-O3 -mbranch-protection=standard'
    COMPILER=clang check_builds '-O2 --target=aarch64-linux-gnu'
}

@test "an unknown instruction costs neither its loop nor what follows it" {
    need_x86
    compile structure/loops.c
    analyse loops
    has loops.c '^from_the_future / loop @futuristic / @after_unknown$'
}

@test "vectorised and shared loops keep their own lines" {
    for build in gcc\ -O{0,2,3} clang\ -O{1,2}; do
        echo "$build"
        COMPILER=${build% *} compile structure/kernels.c -fopenmp "${build#* }"
        analyse kernels
        has kernels.c '^multiply / loop @rows / loop @terms / loop @columns / '
        has kernels.c '^shared::\{OpenMP region at @directive\} / loop @shared / loop @within_shared / '
        has kernels.c '^chunks::.* / loop @chunked / @chunk_body$'
        has kernels.c '^lanes / loop @lanes / @lane_body$'
        has kernels.c '^hidden / loop @from_macro / '
        has kernels.c '^search / loop @endless / '
        lacks kernels.c 'loop ([^ ]*) / loop \1 '
    done
}

@test "Fortran loops keep their own lines, and an array assignment is a loop of its own" {
    for level in -O0 -O2 -O3; do
        compile structure/kernels.f90 -fopenmp $level
        analyse kernels
        has kernels.f90 '^kernels::fill / loop @columns / loop @rows / @cell$'
        has kernels.f90 '^kernels::relax / loop @sweeps / loop @whole_array / @whole_array$'
        has kernels.f90 '^kernels::share::.* / loop @shared / @shared_body$'
        lacks kernels.f90 'loop (@cell|@directive|@shared_body) '
        compile structure/names.f90 -fopenmp $level
        analyse names
        has names.f90 '^fluid::advect / loop @columns / loop @rows / @cell$'
    done
}

@test "a source file that was edited after the build does not move loops" {
    cp "$PROGRAMS/structure/kernels.c" .
    gcc -O2 -g -fopenmp kernels.c -o kernels
    rm kernels.c
    analyse kernels
    has kernels.c '^multiply / loop @rows / loop @terms / loop @columns / '
    has kernels.c '^shared::.* / loop (@directive|@shared) / loop @within_shared / '
    mv chains without_source
    { echo && echo && cat "$PROGRAMS/structure/kernels.c"; } >kernels.c
    touch -d tomorrow kernels.c
    analyse kernels
    diff without_source chains
}

@test "a handler that resumes a loop is inside it" {
    for compiler in g++ clang++; do
        COMPILER=$compiler compile structure/names.cpp -w
        analyse names
        has names.cpp '^retry\(int\) / loop @retrying / @handler$'
    done
}

@test "without debug information or symbols, loops are known by address" {
    compile structure/loops.c -g0
    analyse loops
    has loops.c '^nest( / loop \[loops\]:0){3} / \[loops\]:0$'
    mv analysed.hpcstruct with_symbols
    strip loops
    analyse loops
    has loops.c '^<unknown procedure> 0x[0-9a-f]+ \[loops\]( / loop \[loops\]:0){3} / '
    if [[ $(uname -m) == x86_64 ]]; then has loops.c '^main / '; fi
    [ "$(loop_agreement with_symbols analysed.hpcstruct)" = "100.0 100.0" ]
}
