#!/usr/bin/env bats
load ../hpcreport/report
load sources

# of_file NAME FILTER: applies it to the row of that file in this folder.
of_file() {
    hpcreport --view io --format json m | jq -rc --arg path "$PWD/$1" ".rows[] | select(.path == \$path) | $2"
}

# agrees_with_strace NAME: in ./calls, for the reads, writes, their bytes, and the other calls.
agrees_with_strace() {
    same "$1 $(of_file "$1" '[.reads, .bytes_read, .writes, .bytes_written, .opens, .closes, .stats, .seeks, .syncs]')" \
        "$1 $(grep -E "[/\"]$1[>\"]" calls | awk -F '(' '{ size = $0; sub(/.*= /, "", size) }
            $1 ~ /^p?read/ { reads++; read += size } $1 ~ /^p?write/ { writes++; written += size }
            { opens += $1 ~ /^open/; closes += $1 == "close"; stats += $1 ~ /stat/; seeks += $1 == "lseek"; syncs += $1 ~ /sync/ }
            END { printf "[%d,%d,%d,%d,%d,%d,%d,%d,%d]", reads, read, writes, written, opens, closes, stats, seeks, syncs }')"
}

@test "each file has its calls and bytes, through copies, reused descriptors and bad paths" {
    known files.c
    hpcrun -q -o m -e IO ./files calls
    same "$(of_file raw '[.reads, .bytes_read, .writes, .bytes_written, .opens, .stats, .seeks, .syncs]')" '[3,600,2,1500,1,2,1,1]'
    same "$(of_file copy '[.writes, .bytes_written, .closes]')" '[3,507,2]'
    same "$(of_file absent .calls)" 1
    same "$(hpcreport --view io m | sed -n 1p)" 'files, io'
    same "$(ask '.rows[] | select(.path == "<pipes>") | [.bytes_read, .bytes_written]' --view io m)" '[9,9]'
    is 10 'IO Bytes Written' writes_wide_characters
    # A copy is one call, in two rows.
    is $(($(ask '[.rows[].calls] | add' --view io m) - 2)) 'IO Calls' .
}

@test "the counts of stdio's and Fortran's files are those of strace" {
    need strace strace -o /dev/null true
    known files.c
    compile sources/records.f90
    strace -y -o calls ./files calls
    hpcrun -q -o m -e IO sh -c './files calls; ./records'
    for name in buffered wide left-open; do
        agrees_with_strace $name
    done
    rm records.txt
    strace -y -o calls ./records
    agrees_with_strace records.txt
}

@test "C++ streams and MPI-IO are listed with their ranks" {
    need_mpi
    COMPILER=mpicxx known file_layers.cpp -DOMPI_SKIP_MPICXX
    ranks 2 hpcrun -q -o m -e IO ./file_layers
    same "$(of_file stream-1 '[.ranks, .bytes_written]')" '["1",30000]'
    same "$(of_file shared '[.ranks, .bytes_written]')" '["0-1",8000]'
}

@test "the counts of HDF5's files are those of strace, also through MPI-IO, and name the user's line" {
    need_mpi
    need strace strace -o /dev/null true
    need hdf5 pkg-config --exists hdf5-openmpi
    # shellcheck disable=SC2046 # Several flags.
    COMPILER=mpicc known hdf5_layers.c $(pkg-config --cflags --libs hdf5-openmpi)
    OMPI_MCA_mpi_yield_when_idle=1 ranks 2 strace -ff -y -o trace hpcrun -q -o m -e IO ./hdf5_layers
    cat trace.* >calls
    for name in first.h5 shared.h5; do
        agrees_with_strace $name
        hpcreport --view io --min-percent 0 m | grep "hdf5_layers.c:[0-9]* .*/$name"
    done
    same "$(of_file shared.h5 '[.ranks, .bytes_read]')" '["0-1",131072]'
}

@test "thousands of files of one pattern or folder are one row" {
    known files.c
    hpcrun -q -o m -e IO sh -c './files numbered 3000; ./files lettered 300'
    same "$(of_file 'run7/step-*.dat' '[.files, .opens]')" '[3000,3000]'
    COLUMNS=60 hpcreport --view io --min-percent 0 m | grep -F "$PWD/run7/step-*.dat (3000 files)"
    between 290 "$(of_file 'cache/*' .files)" 300
    between 3300 "$(ask '.rows | length' --view io --expand m)" 3400
}

@test "the names of files are bounded, and the calls on the rest are still counted" {
    known files.c
    for scenario in numbered lettered folders; do
        rm -rf m
        hpcrun -q -o m -e IO ./files $scenario 50000
        between 1 "$(du -k m/*.hpcrun | cut -f 1)" 2048
        same "$(ask '[.rows[].opens] | add' --view io m)" 50000
    done
    between 40000 "$(ask '.rows[] | select(.path == "<other files>").opens' --view io m)" 50000
}

@test "a slow file is named with its line, and its name stays text" {
    known files.c
    local name=$'=a,"b"\e[1m\n\xff<i>'
    hpcrun -q -o m --detailed ./files slow "$name"
    line=$(grep -n 'the slow line' "$PROGRAMS/sources/files.c" | cut -d : -f 1)
    [[ $(ask '.findings[0] | .kind + .text' m) == "slow file$PWD/=a,"*"writes of 1 B"*"(files.c:$line)." ]]
    hpcreport m >text
    hpcreport --view io m >>text
    same "$(grep -cF '\x1b[1m\n' text)" 3
    run -1 grep $'\e' text
    hpcreport --view io --format csv m | python3 -c 'import csv, sys
assert next(csv.DictReader(sys.stdin))["path"].endswith("/=a,\"b\"\\x1b[1m\\n\ufffd<i>")'
}

@test "waiting for a pipe is no slow file, and the view says what it lacks" {
    hpcrun -q -o m -e IO sh -c 'sleep 0.3 | cat'
    same "$(ask .findings m)" '[]'
    hpcrun -q -o plain -e MEMLEAK sort </dev/null
    run -1 hpcreport --view io plain
    [[ $output == *'-e IO'* ]]
}
