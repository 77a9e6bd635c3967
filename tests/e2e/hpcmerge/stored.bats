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
