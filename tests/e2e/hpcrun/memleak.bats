#!/usr/bin/env bats
load ../helpers
load sources

half_is_leaked() {
    each_is 8192 'Bytes Allocated' "$1" by_
    each_is 4096 'Bytes Freed' "$1" by_
    each_is 4096 'Bytes Leaked' "$1" by_
}

@test "MEMLEAK counts every allocator entry exactly" {
    known allocations.c
    hpcrun -q -o m -e MEMLEAK ./allocations
    half_is_leaked allocations.c
    is 100 'Bytes Freed' ';starts_small'
    is 300000 'Bytes Leaked' ';grows'
    is 77 'Bytes Freed' ';fails_to_grow'
    is $((9 * 4096 + 300000)) 'Bytes Leaked' .
}

@test "a killed run has its leaks" {
    known allocations.c
    run -137 hpcrun -q -o m -e MEMLEAK ./allocations kill
    half_is_leaked allocations.c
}

@test "a block that another thread frees is charged to the path that allocated it" {
    known allocations.c
    hpcrun -q -o m -e MEMLEAK -e REALTIME@200 ./allocations threads
    is 1920000 'Bytes Allocated' 'hands_over'
    is 960000 'Bytes Freed' 'hands_over'
    is 960000 'Bytes Leaked' 'hands_over'
}

@test "a forked child counts its own blocks and leaves its parent's alone" {
    known allocations.c
    hpcrun -q -o m -e MEMLEAK ./allocations fork
    half_is_leaked allocations.c
    is 555 'Bytes Leaked' ';in_child'
    is 300000 'Bytes Leaked' ';grows'
}

@test "-mp tracks that share of the allocations, with their frees, and reports say so" {
    known allocations.c
    hpcrun -q -o m -e MEMLEAK -mp 1/10 ./allocations threads
    between 170000 "$(total 'Bytes Allocated' hands_over)" 215000
    between 80000 "$(total 'Bytes Freed' hands_over)" 112000
    local caveat='not totals: hpcrun -mp tracked only 10% of'
    hpcreport m | grep "$caveat"
    hpcreport --view flat --format csv m 2>&1 >/dev/null | grep "$caveat"
}

@test "every form of new counts once and still throws, and the runtimes leak nothing" {
    known news.cpp -std=c++17
    hpcrun -q -o m -e MEMLEAK ./news
    half_is_leaked news.cpp
    is $((6 * 4096)) 'Bytes Leaked' .
}

@test "new counts in a plug-in of a C program, and still throws" {
    known news.cpp -std=c++17 -shared -fPIC -o news.so
    known news_host.c -ldl
    hpcrun -q -o m -e MEMLEAK ./news_host
    half_is_leaked news.cpp
}

@test "an allocator library with its own new is followed" {
    need tcmalloc known news.cpp -std=c++17 -l:libtcmalloc_minimal.so.4
    hpcrun -q -o m -e MEMLEAK ./news
    half_is_leaked news.cpp
}

@test "a program under AddressSanitizer is followed" {
    known allocations.c -fsanitize=address
    ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 hpcrun -q -o m -e MEMLEAK ./allocations
    half_is_leaked allocations.c
}

@test "wrappers fit on a coroutine's small stack" {
    known small_stack.c -Wl,-z,now
    [[ $(hpcrun -q -o m -e MEMLEAK,IO,REALTIME@200 ./small_stack) == ok ]]
    is 200000 'Bytes Allocated' in_coroutine
    is 3 'IO Bytes Written' in_coroutine
    need_perf software
    [[ $(hpcrun -q -o faults -e DATACENTRIC ./small_stack) == ok ]]
}

@test "every allocation in a deep recursion has its own whole path" {
    local flag
    for flag in -fomit-frame-pointer -fno-omit-frame-pointer -DSIZED_FRAMES; do
        known deep_allocations.c $flag
        rm -rf m
        hpcrun -q -r -o m -e MEMLEAK ./deep_allocations
        paths 'Bytes Allocated' | grep ';allocate' >folded
        (($(wc -l <folded) > 1100))
        awk '!/main;left;/ || gsub(/;right/, "") + 1 != $NF { exit 1 }' folded
    done
}

@test "a deep recursion under MEMLEAK keeps its outermost and innermost frames" {
    known deep_allocations.c
    hpcrun -q -o m -e MEMLEAK ./deep_allocations
    is 899 'Bytes Allocated' 'main;left;left;allocate'
    paths 'Bytes Allocated' >folded
    run -1 grep -E 'left;left;left|right;right;right' folded
}
