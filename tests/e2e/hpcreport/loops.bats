#!/usr/bin/env bats
# Why a loop is slow. `make bench` has all the compilers and flags, and times the advice.
load report
load ../../programs/loops/kernels

setup() {
    cd "$BATS_FILE_TMPDIR" || return
}

# words_of KERNEL < COMPARISON
words_of() {
    sed -n "s/^$1 [a-z]* [a-z]* //p"
}

@test "whether a loop is vectorised agrees with the compilers, and its strides with its source" {
    need_x86
    compare_with_compiler kernels.c "$(build_kernels kernels.c gcc -O3)" >c
    compare_with_compiler kernels.cpp "$(build_kernels kernels.cpp clang++ -O2)" >cpp
    awk '$2 != $3' c cpp | tee differing
    between 0 "$(wc -l <differing)" 1 # In so short a run, a remainder may get the most samples.
    between 20 "$(grep -hc ' true true ' <(cat c cpp))" 35
    same "$(words_of quotient <c)" "128-bit, unit stride, divides"
    same "$(words_of every_fortieth <c | sed 's/.*, //')" "stride 320 B"
    same "$(words_of column <c)" "scalar, run-time stride"
    same "$(words_of chase <c)" "scalar, indirect"
    [[ $(words_of root <c) == "scalar, unit stride, square roots, calls sqrt"* ]]
    same "$(words_of accumulate <cpp)" "128-bit, unit stride" # Which is unrolled.
    same "$(words_of list <cpp)" "scalar, indirect"
}

@test "each slow kernel gets its finding, and those that nothing would help get none" {
    need_x86
    local kernel build finding count=0
    while IFS='|' read -r kernel build finding _; do
        [[ $finding != *width ]] || grep -qw avx512f /proc/cpuinfo || finding=
        # shellcheck disable=SC2086 # It holds several words.
        same "$kernel $build: $(advice_for "$(build_advice $build)" "$kernel")" "$kernel $build: $finding"
        count=$((count + 1))
    done < <(advice_cases)
    ((count > 20))
}

@test "a loop whose whole cost lies in what it calls still has its facts" {
    need_x86
    gcc -O2 -g -x c -o writer - <<<'#include <unistd.h>
        __attribute__((noipa)) int emit(void) { return write(1, "x", 1) == 1; }
        int main(void) { for (int n = 0; n < 99;) n += emit(); }'
    profile written -e IO ./writer >/dev/null
    same "$(ask '.rows[] | select(.function == "main") | [.exclusive, .inclusive, .code]' \
        --metric Written --view loops written)" '[0,99,"scalar, calls emit"]'
}

@test "the summary's loops have their source in one column, whatever their facts" {
    need_x86
    cat >two.c <<<'#include <unistd.h>
        __attribute__((noipa)) int emit(void) { return write(1, "x", 1) == 1; }
        int sums[99];
        int main(void) {
            for (int n = 0; n < 99;) n += emit();
            for (int n = 0; n < 99; n++) sums[n] = write(1, "x", 1);
        }'
    gcc -O2 -g -o two two.c
    profile aligned -e IO ./two >/dev/null
    hpcreport --metric Written --hide emit aligned | sed -n '/^Loops/,/^$/p' | tee rows
    same "$(grep -c 'for (' rows)" 2
    same "$(awk '/for \(/ { print index($0, "for (") }' rows | sort -u | wc -l)" 1
}

@test "instructions add up to their loop, and need neither the binary nor its folder" {
    need_x86
    mkdir built && cp "$(build_advice gcc -O2)" built/app
    hpcrun -q -o built/m -e REALTIME@500 built/app 100 product
    hpcmerge -o moved built/m >/dev/null
    hpcmerge --no-source -o bare built/m >/dev/null
    rm -r built
    local loop
    loop=$(ask '.rows | max_by(.exclusive)' --view loops moved)
    same "$(jq -c '[.stride_run_time, .stride_unit, .vectorised, .calls]' <<<"$loop")" '[1,1,false,0]'
    between 0.999 "$(ask "[.rows[] | select(.loop == $(jq .name <<<"$loop")).value] | add / $(jq .exclusive <<<"$loop")" --view instructions moved)" 1.001
    run -0 hpcreport --view instructions moved
    [[ $output == *"b[i * m + k] * c[k * m + j];"*mulsd*"# run-time stride"* ]]
    between 70 "$(ask .work.scalar_percent moved)" 100

    run -0 hpcreport --view instructions bare
    [[ $output == *"no machine code"* && $output != *mulsd* ]]
    same "$(ask '.loops[0].code' bare)" "scalar, run-time stride"

    truncate -s -9 moved/loops.bin
    run -1 hpcreport --view instructions moved
    [[ $output == *"loops.bin: it is damaged"* ]]
    same "$(ask '.loops[0].code, (.doubts[] | select(.kind == "loop facts").level)' moved)" $'null\nnote'
}

@test "facts follow new samples, also when the structure comes from a cache" {
    need_x86
    compile loops/two_ways.c
    hpcrun -q -o grown -e REALTIME@500 ./two_ways
    hpcstruct-lite -c cache grown
    same "$(ask '[.rows[].divisions // empty] | max' --view loops --focus work grown)" 0
    hpcrun -q -o grown -e REALTIME@500 ./two_ways divide
    same "$(ask '[.rows[].divisions // empty] | max' --view loops --focus work grown)" 1
}

@test "no advice is given about a library whose source is not here" {
    need_x86
    mkdir elsewhere && cp "$KERNELS/advice.c" elsewhere
    gcc -O0 -g -I"$ROOT" -shared -fPIC -o libslow.so elsewhere/advice.c -lm
    compile loops/driver.c -o client -rdynamic -Wl,--no-as-needed ./libslow.so -ldl
    same "$(advice_for client product)" "unoptimised: -O0, stride"
    rm -r elsewhere
    same "$(advice_for client product)" ""
    same "$(ask '.loops[0].code' client.m)" "scalar, run-time stride, unoptimised"
}
