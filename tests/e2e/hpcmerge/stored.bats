# tests/stored/N holds a run of `writes` as the tools stored it in version N of their formats. Never
# make those files again: add a folder when a format changes.
load ../helpers

check_report() {
    hpcreport --metric 'IO Bytes Written' --format folded "$1" >paths
    [ "$(cost 'main;first' <paths)" = 100 ]
    [ "$(cost second <paths)" = 20 ]
    [ "$(cost 'main;third' <paths)" = 3 ]
    hpcreport --format json "$1" >summary
    [ "$(jq -c '.run | [.command, .processes, .threads]' summary)" = '["./writes",2,3]' ]
}

@test "measurements of every version can be merged" {
    for version in "$ROOT"/tests/stored/*/; do
        rm -rf measurements
        cp -r "$version/measurements" .
        run -0 hpcmerge --force -o db measurements
        [ "$output" = db ]
        check_report db
        [ "$(stat -c %s db/trace.db)" = "$(stat -c %s "$version/database/trace.db")" ]
    done
}

@test "databases of every version can be read" {
    for version in "$ROOT"/tests/stored/*/; do
        check_report "$version/database"
    done
}

@test "streams, logical frames and keyed values of version 2 can be merged and read" {
    stored=$ROOT/tests/stored/2
    "$BUILD/tests/bench/tools/every_record" "$stored/records-database" >expected
    grep -qx 'rank 1 gpucontext 2 gpustream 5: axpy(float\*):0 from 250' expected
    grep -qx 'rank 1 thread 0: <module>:30 kind 3 key /out/größe.1: 2 10 14' expected
    hpcmerge -o db "$stored/records"
    "$BUILD/tests/bench/tools/every_record" db | diff expected -
}

@test "the units and roles of version 1 are guessed" {
    cp -r "$ROOT/tests/stored/1/measurements" .
    hpcmerge -o db measurements
    for database in db "$ROOT/tests/stored/1/database"; do
        "$BUILD/tests/bench/tools/every_record" "$database" >found
        grep -qx 'REALTIME (sec): unit 1 role 3' found
        grep -qx 'IO Bytes Written: unit 2 role 1' found
    done
}
