seeds_merge() {
    compile merge/forge.c -O0
    ./forge m 1 3 20
    local profile
    for profile in m/*.hpcrun; do
        cat "$profile" "${profile%.*}.hpctrace" >"$1/${profile##*/}"
    done
    rm m/*.hpc*
    compile report/late_threads.c -fopenmp
    hpcrun -q -o team ./late_threads 20 40 turns threads
    cp team/*.hpcrun "$1"
    cp "$ROOT"/tests/stored/{*/measurements,2/records}/*.hpcrun "$1"
    cat "$ROOT"/tests/stored/2/records/*.hpcrun >"$1/records"
    "$BUILD/tests/bench/tools/made_up_job" hosts turns 2 2 1 307000 1000
    cat hosts/*.hpcrun >"$1/hosts"
}

seeds_run_json() {
    cp "$ROOT/tests/stored/1/database/run.json" "$1"
    cp "$ROOT/tests/stored/2/records-database/run.json" "$1/records.json"
}

seeds_kernel_symbols() {
    printf 'ffffffff81000000 T start\nffffffffc0000000 t probe\t[ext4]\n0 D data\n' >"$1/plain"
    xz -0 <"$1/plain" >"$1/packed"
}

seeds_logical_frames() {
    printf 'HPCLOGICAL\0\0\0\1\0\0\0\5_Z1fv\1\0\0\0\5/a.py\0\0\0\3' >"$1/table"
}
