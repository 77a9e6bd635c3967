load merge

same_as_hpcprof() {
    for part in values trace tuples; do
        diff <(audit $part "$1" | sort) <(audit $part "$SAMPLES/$2" | sort)
    done
    [ "$(audit values "$1" | wc -l)" -gt 20 ]
}

@test "the CPU samples give hpcprof's values and traces, by call path and thread" {
    need_samples
    for sample in small loops-cputime loops-perf; do
        hpcmerge -o $sample "$SAMPLES/$sample/measurements"
        audit check $sample
        same_as_hpcprof $sample $sample/database
    done
    audit values loops-perf | grep -q ' \[vmlinux\]'
}

@test "without structure or binary, frames keep module and offset as in hpcprof" {
    need_samples
    mkdir m
    cp "$SAMPLES"/small/measurements/*.hpc* m
    run -0 hpcmerge -o db m
    [[ $output == *"testmeas-small is gone"* ]]
    same_as_hpcprof db small/database-nostruct
    hpcmerge -S "$SAMPLES"/small/measurements/structs/*small.hpcstruct -o named m
    same_as_hpcprof named small/database
}

@test "the GPU sample keeps its totals and its streams" {
    need_samples
    hpcmerge -o db "$SAMPLES/loops-cuda/measurements"
    audit check db
    for part in totals tuples; do
        diff <(audit $part db | sort) <(audit $part "$SAMPLES/loops-cuda/database" | sort)
    done
    [ "$(total db 'GKER (sec)')" = 0.029794428 ]
}

@test "a metric that is a difference gets values, and one that is a ratio is left out" {
    forge m 1 2 50
    hpcmerge -o db m
    [ "$(total db 'Bytes Leaked')" -eq $(($(total db 'Bytes Allocated') - $(total db 'Bytes Freed'))) ]
    run ! grep -q 'Share Freed' db/meta.db db/metrics/default.yaml
}

@test "Python's frames get their names and lines, and merge across processes" {
    forge m 1 2 50 >expected
    rm -r m/structs
    mkdir m/logical
    for thread in 0 1; do
        sed -i "s|/nowhere/forged|/logical/pyth.$thread|" m/forged-00000$thread.hpcrun
        printf 'HPCLOGICAL\0\0\0\0\0\0\0\5solve\0\0\0\0\5/a.py\0\0\0\3' >m/logical/pyth.$thread
    done
    run -0 hpcmerge -o db m
    [ "$output" = db ]
    audit check db
    audit totals db | sort | diff expected -
    hpcreport --view flat --format json db >rows
    [ "$(jq -c '[.rows[] | select(.kind == "function") | [.name, .file, .line]]' rows)" = '[["solve","/a.py",3]]' ]
    hpcreport --view source db | grep -q 'a\.py'
}

@test "a file that has lost only its footer loses nothing" {
    forge m 2 2 50 >expected
    truncate -s -112 m/forged-000001.hpcrun
    run -0 hpcmerge -o db m
    [[ $output == *"forged-000001.hpcrun is damaged"*" 0 of its "*" values are lost"* ]]
    audit totals db | sort | diff expected -
}

@test "a file cut anywhere gives up what is readable, says so, and leaves the others whole" {
    forge m 3 2 300
    mv m/forged-000001.hpcrun whole
    hpcmerge -o alone m
    audit values alone | grep 'thread 0:' >expected
    local partial=0
    for ((size = 0; size < $(stat -c %s whole); size += 397)); do
        head -c $size whole >m/forged-000001.hpcrun
        run -0 hpcmerge --force -o db m
        [[ $output == *warning*forged-000001.hpcrun* ]]
        audit check db
        audit values db | grep 'thread 0:' | diff expected -
        if [[ $output =~ \ ([1-9][0-9]*)\ of\ its\ ([0-9]+)\ values ]] &&
            ((BASH_REMATCH[1] < BASH_REMATCH[2])); then
            audit values db | grep -q 'thread 1:'
            partial=$((partial + 1))
        fi
    done
    [ $partial -gt 0 ]
    hpcreport --format json db | grep -q forged-000001.hpcrun
}

@test "a cut trace keeps its whole records" {
    forge m 4 1 50
    hpcmerge -o whole m
    truncate -s $((32 + 12 * 30 + 5)) m/*.hpctrace
    run -0 hpcmerge -o db m
    [[ $output == *"trace is cut short"* ]]
    diff <(audit trace db) <(audit trace whole | awk '$8 + 0 <= 30000000')
    [ "$(audit trace db | wc -l)" -gt 15 ]
}

@test "older and unknown versions are refused by name" {
    forge m 5 1 10
    for version in 03.00 05.01; do
        printf %s $version | dd of=m/forged-000000.hpcrun bs=1 seek=18 conv=notrunc status=none
        run -1 hpcmerge -o db m
        [[ ${lines[-1]} == *"forged-000000.hpcrun"*"version $version is not supported"* ]]
        [ ! -e db ]
    done
}
