# Why a loop is slow: whether the facts are right, and whether the advice pays.
# shellcheck source=../../programs/loops/kernels.bash
source "$ROOT/tests/programs/loops/kernels.bash"

bench_loop_facts() {
    title "Vectorised or not, beside the compilers' own reports (target: 98% agree)"
    local pair level target source compiler
    for pair in c:gcc c:clang cpp:g++ cpp:clang++ f90:gfortran; do
        source=kernels.${pair%:*} compiler=${pair#*:}
        for level in -O2 -O3; do
            for target in '' -march=native; do
                compare_with_compiler "$source" "$(build_kernels "$source" "$compiler" $level $target)" |
                    sed "s/\$/ ($compiler $level $target)/"
            done
        done
    done >compared
    figure agree "$(awk '{ same += $2 == $3 } END { printf "%d of %d, %.1f%%", same, NR, 100 * same / NR }' compared)"
    awk '$2 != $3 { print "    " $0 }' compared
}

# fastest PROGRAM KERNEL COUNT: the least CPU time of three runs, in seconds.
fastest() {
    local TIMEFORMAT=%3U
    for _ in 1 2 3; do { time "./$1" "x$3" "$2"; } 2>&1; done | sort -g | head -n 1
}

bench_loop_advice() {
    title "Each finding's kernel after following its advice (target: 1.3x faster)"
    local kernel build finding cure before after mended count slow
    # shellcheck disable=SC2086 # The flags are several words.
    while IFS='|' read -r kernel build finding cure; do
        [[ $finding ]] || continue
        before=$(build_advice $build) mended=$kernel
        case $cure in
        edit) after=$before mended=${kernel}_mended ;;
        without) after=$(build_advice ${build% *}) ;;
        *) after=$(build_advice $build $cure) ;;
        esac
        for ((count = 16; ; count *= 4)); do
            slow=$(fastest "$before" "$kernel" $count)
            [[ $slow == 0.0* ]] || break
        done
        figure "$kernel" "$(awk -v slow="$slow" -v fast="$(fastest "$after" "$mended" $count)" \
            'BEGIN { printf "%5.1fx", slow / (fast > 0 ? fast : 0.001) }')  $build: $(advice_for "$before" "$kernel")"
    done < <(advice_cases)
}
