load merge

@test "totals are kept, inclusive is the sum of what lies below, and cct.db is the transpose" {
    for seed in 1 2 3 4 5 6 7 8; do
        forge m$seed $seed $((seed * 3)) $((seed * seed * 8)) >expected
        hpcmerge -M stats -o db$seed m$seed
        audit check db$seed
        audit totals db$seed | sort | diff expected -
    done
}

@test "the bytes are the same for any number of threads" {
    forge m 9 60 2500
    hpcmerge -M stats -j1 -o one m
    for jobs in 2 3 16; do
        hpcmerge -M stats -j$jobs -o many$jobs m
        diff -r one many$jobs
    done
}

@test "the long traces of one process are whole, however many threads share them" {
    mkdir m
    "$BUILD/tests/bench/tools/long_run" m/a.hpcrun 3 100000
    hpcmerge -q -j1 -o one m
    hpcmerge -q -j4 -o many m
    diff -r one many
    audit check many
    [ "$(total many 'CPUTIME (sec)')" = 1500 ]
    [ $(($(stat -c %s many/trace.db) / 12 / 1000)) -eq 300 ]
}

@test "the bytes are the same for any order and spelling of the inputs" {
    forge a 10 5 100
    forge b 11 7 100
    measure c
    ln -s b link
    hpcmerge -o abc a b c
    hpcmerge -o cba c/ link ./a a/forged-000001.hpcrun
    diff -r abc cba
    # shellcheck disable=SC2012 # The names are plain.
    ls -r ./?/*.hpcrun | sed 's/$/\r\n/' | hpcmerge -o files
    diff -r abc files
    printf 'a\rb\rc' | hpcmerge -o returns
    diff -r abc returns
}

@test "merging two parts gives the sum of merging each" {
    forge a 12 4 200
    forge b 13 4 200
    for name in a b; do hpcmerge -o $name.db $name; done
    hpcmerge -o both a b
    sum() { for db; do hpcreport --metric Freed --format folded "$db"; done |
        awk '{ n = $NF; $NF = ""; sum[$0] += n } END { for (path in sum) print path sum[path] }' | sort; }
    [ "$(sum both | wc -l)" -gt 20 ]
    diff <(sum a.db b.db) <(sum both)
    [ "$(audit tuples both | sort -u | wc -l)" -eq 8 ]
}

@test "the bytes are the same for any number of ranks, even with more ranks than files" {
    need_mpi
    forge a 14 3 3000
    hpcrun -q -t -e REALTIME@1000 -e IO -o b writes
    hpcmerge -M stats -o one a b
    for count in 2 7; do
        run -0 ranks $count hpcmerge -M stats -j2 -o many$count <<<$'a\nb'
        [[ ${lines[-1]} = many$count && $output != *many*many* && $output != *"all the work"* ]]
        diff -r one many$count
    done
}

@test "when one rank fails, all end, with one message and no database" {
    need_mpi
    forge m 15 8 3000
    # shellcheck disable=SC2016 # Each rank expands it, once MPI has made its own files.
    run -1 ranks 3 sh -c '[ $OMPI_COMM_WORLD_RANK != 2 ] || { trap "" XFSZ; ulimit -f 100; }
        OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo exec hpcmerge -o db m'
    [ "$(grep -c 'hpcmerge: .*rank 2: cannot write .*File too large' <<<"$output")" -eq 1 ]
    [ ! -e db ]
    no_leftovers
}

@test "a call path 100,000 frames deep needs no deep stack" {
    forge m 16 1 1 100000 >expected
    (ulimit -s 512 && hpcmerge -o db m)
    audit totals db | sort | diff expected -
}

@test "OMP_PROC_BIND does not confine the analysis of binaries to one CPU" {
    measure m
    mkdir bin
    cp "$(command -v hpcmerge)" bin
    printf '%s\n' '#!/bin/sh' 'grep Cpus_allowed: /proc/self/status >cpus' \
        'exec hpcstruct-lite "$@"' >bin/hpcstruct-lite
    chmod +x bin/hpcstruct-lite
    OMP_PROC_BIND=true bin/hpcmerge m
    grep Cpus_allowed: /proc/self/status | diff - cpus
}

@test "a thousand files need few descriptors" {
    forge m 17 1000 5 >expected
    (ulimit -n 20 && hpcmerge -j4 -o db m)
    audit totals db | sort | diff expected -
}
