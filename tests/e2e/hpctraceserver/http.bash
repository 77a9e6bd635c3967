# A made-up database, DB, and a server that is stopped after each test.
load ../../viewer

DB=$BATS_FILE_TMPDIR/db

setup_file() {
    weave "$DB" 4 2 500
}

teardown() {
    stop_viewer
}

ask() {
    curl -sSf --noproxy '*' --compressed -m 60 "${URL}api/$1"
}
