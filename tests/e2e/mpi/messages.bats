#!/usr/bin/env bats
# hpcrun -e MPI, with Open MPI and with MPICH.
load ../helpers

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need_program mpicc.openmpi
    MPI=openmpi
    export OMPI_MCA_mpi_yield_when_idle=1 # On a busy machine, spinning takes long.
}

# MPICH's launcher listens on every interface, so it gets a network of its own.
use_mpich() {
    need_program mpicc.mpich mpiexec.mpich
    need user-namespaces unshare -rn true
    MPI=mpich
}

# build SOURCE [FLAG...]
build() {
    local compiler=mpicc
    [[ $1 != *.f90 ]] || compiler=mpifort
    COMPILER=$compiler.$MPI compile "mpi/$1" -w -fno-optimize-sibling-calls "${@:2}"
}

# launch RANKS COMMAND...
launch() {
    if [[ $MPI == openmpi ]]; then
        ranks "$@"
    else
        UCX_TLS=posix,self unshare -rn sh -c 'ip link set lo up && exec "$@"' - \
            timeout -k 5 100 mpiexec.mpich -launcher fork -hosts 127.0.0.1 -iface lo -n "$@"
    fi
}

# view FILTER [FLAG...]: of the rows of the messages view of ./m.
view() {
    hpcreport --view messages --format json "${@:2}" m | jq -rc ".rows | $1"
}

pairs() {
    view '[.[] | [.rank, .peer, .messages, .bytes]]' --by peer "$@"
}

# Each line of the source that has a comment "= CALLS SENT RECEIVED" has those totals.
counts_as_noted() {
    grep -nE '(//|!|#) = [0-9]+ [0-9]+ [0-9]+$' "$PROGRAMS/mpi/$1" | sed 's/:.* = / /' >expected
    [[ -s expected ]]
    view '.[] | select(.calls) | "\(.line) \(.calls) \(.bytes_sent) \(.bytes_received)"' >counted
    run -1 grep -vxFf counted expected
}

# runs_as_alone STATUS RANKS COMMAND...: and leaves its measurements in ./m.
runs_as_alone() {
    rm -rf m m-database
    run "-$1" --separate-stderr launch "${@:2}"
    local alone=$output
    [[ $alone ]]
    run "-$1" --separate-stderr launch "$2" hpcrun -q -e MPI -o m "${@:3}"
    [[ $output == "$alone" ]]
}

counts_every_kind_of_call() {
    build patterns.c "$@"
    runs_as_alone 3 3 ./patterns
    counts_as_noted patterns.c
    [[ $(pairs) == '[[0,1,246,1624],[0,2,2,80],[1,0,2,80],[1,2,246,2604],[2,0,245,1604],[2,1,2,80]]' ]]
    [[ $(pairs --rank 2) == '[[2,0,245,1604],[2,1,2,80]]' ]]
    [[ $(view '.[] | select(.messages == 720 and .call == "MPI_Send") |
        [.smallest_bytes, .mean_bytes, .largest_bytes]') == '[0,6,10]' ]]
}

counts_each_fortran_binding() {
    for binding in 1 2 3; do
        build bindings.f90 -cpp -ffree-line-length-none -fallow-argument-mismatch "-DBINDING=$binding"
        runs_as_alone 0 2 ./bindings
        counts_as_noted bindings.f90
        [[ $(view '[.[].calls] | add') == 46 && $(pairs) == '[[0,1,5,60],[1,0,5,60]]' ]]
    done
}

counts_polls() {
    build polls.c
    for threads in '' threads; do
        runs_as_alone 0 1 ./polls $threads
        counts_as_noted polls.c
        hpcreport --format folded --metric 'MPI Calls' m >paths
        [[ $(cost ';polls_often;' <paths) == 280 && $(cost ';polls_seldom;' <paths) == 120 ]]
    done
}

@test "Open MPI: each poll is counted on its own path, and so is what it receives" {
    counts_polls
}

@test "MPICH: each poll is counted on its own path, and so is what it receives" {
    use_mpich
    counts_polls
}

@test "Open MPI: every kind of call is counted at its line, and the program runs as alone" {
    counts_every_kind_of_call
}

@test "MPICH: every kind of call is counted at its line, and the program runs as alone" {
    use_mpich
    counts_every_kind_of_call -no-pie
}

@test "Open MPI: mpif.h, use mpi and use mpi_f08 count each call once" {
    counts_each_fortran_binding
}

@test "MPICH: mpif.h, use mpi and use mpi_f08 count each call once" {
    use_mpich
    counts_each_fortran_binding
}

@test "mpi4py, which loads MPI late and locally, is counted" {
    need mpi4py /usr/bin/python3 -c 'import mpi4py'
    runs_as_alone 0 2 /usr/bin/python3 "$PROGRAMS/mpi/bindings.py"
    [[ $(pairs) == '[[0,1,5,60],[1,0,5,60]]' ]]
    counts_as_noted bindings.py
}

@test "a Fortran binding that is loaded late is counted" {
    build bindings.f90 -cpp -ffree-line-length-none -DBINDING=2 -shared -fPIC -o libbindings.so
    launch 2 hpcrun -q -e MPI -o m /usr/bin/python3 -c \
        'import ctypes; ctypes.CDLL("./libbindings.so").main(0, None)'
    counts_as_noted bindings.f90
}

@test "another tool behind hpcrun sees every call, and its own are not counted" {
    build tool.c -shared -fPIC -o libtool.so
    build traffic.c
    launch 2 env LD_PRELOAD="$PWD/libtool.so" hpcrun -q -e MPI -o m ./traffic 8 0 >out
    [[ $(grep -c 'the tool saw 1 barriers' out) == 2 ]]
    [[ $(view '[.[] | select(.call | test("Barrier")).calls]') == '[2]' ]]

    rm -r m m-database
    build bindings.f90 -cpp -ffree-line-length-none -DBINDING=2
    launch 2 env LD_PRELOAD="$PWD/libtool.so" hpcrun -q -e MPI -o m ./bindings >out
    [[ $(grep -c 'the tool saw 7 barriers' out) == 2 && $(view '[.[].calls] | add') == 46 ]]
}

@test "an unknown MPI gets its arguments unchanged, and a message says that nothing was counted" {
    compile mpi/unknown.c -DLIBRARY -shared -fPIC -o libown.so
    compile mpi/unknown.c "$PWD/libown.so"
    run -7 --separate-stderr hpcrun -q -e MPI -o m ./unknown
    [[ $output == '1 20000000000 3 4 5 60000000000 7 8 90000000000 kept' ]]
    # shellcheck disable=SC2154 # run sets it.
    [[ $stderr == *'messages are not counted, because '*libown.so* ]]
    hpcrun -q -e MPI -e IO -o m head -n 1 "$BATS_TEST_FILENAME"
    run -1 hpcreport --view messages m
    [[ $output == *'no messages were counted'* ]]
}

@test "the summary says that the messages of a statically linked MPI were not counted" {
    use_mpich
    local flags archive
    flags=$(pkg-config --static --cflags --libs mpich)
    archive=$(gcc -print-file-name=libmpich.a)
    # shellcheck disable=SC2086 # Several words.
    compile mpi/traffic.c -w ${flags/-lmpich/$archive} -lm
    launch 2 hpcrun -q --detailed -o m ./traffic 8 0.2
    [[ $(hpcreport m) == *'Messages were not counted, because MPI is linked into traffic.'* ]]
    launch 2 hpcrun -q -o plain ./traffic 8 0.2
    [[ $(hpcreport plain) != *'not counted'* ]]
}

@test "a rank that is not measured changes nothing for the other" {
    build traffic.c
    rounds=$(launch 2 hpcrun -q -e MPI -olr 1 -o m ./traffic 8 0)
    [[ $(pairs) == "[[1,0,$((rounds + 1)),$((8 * rounds + 8))]]" ]]
}

@test "counts survive SIGKILL, with whole paths and the call that never returned" {
    build traffic.c
    launch 2 hpcrun -q -e MPI -o m ./traffic 8 0.05 hang >out 2>&1 3>&- &
    hangs() {
        [[ -s out && $(view '.[] | select(.call == "MPI_Recv").calls' 2>/dev/null) == 2 ]]
    }
    eventually hangs
    # shellcheck disable=SC2046 # Two words.
    kill -KILL $(jq '.processes[].pid' m-database/run.json) || true
    wait $! || true
    rounds=$(head -n 1 out)
    hpcreport --format folded --metric 'MPI Bytes Received' m >paths
    [[ $(cost 'main;often;exchange;MPI_Irecv ' <paths) == $((rounds * 32 / 3)) ]]
    [[ $(cost 'main;seldom;exchange;MPI_Irecv ' <paths) == $((rounds * 16 / 3)) ]]
    [[ $(cost 'complete;MPI_Wait ' <paths) == 16 ]]
    hangs
}

# finds BYTES KIND: a run with messages of that size has one finding about them, at the sender's line.
finds() {
    build traffic.c
    launch 2 hpcrun -q -e MPI -e CPUTIME@1000 -o m ./traffic "$1" 0.6
    hpcreport --format json m | tee summary | jq .findings
    line=$(grep -n 'the sender' "$PROGRAMS/mpi/traffic.c" | cut -d: -f1)
    [[ $(jq -r '.findings[] | select(.kind | test("messages|transfer|communication")) |
        "\(.kind): \(.text)"' summary) == "$2: MPI_Isend in exchange (traffic.c:$line) moves "$3 ]]
}

@test "large messages are found as a transfer, with their rate" {
    finds 16777216 transfer '*iB in messages of 16.0 MiB. *iB/s for each rank.'
}

@test "a host whose clock is wrong is brought in line from the collective calls" {
    build traffic.c
    launch 2 hpcrun -q -e MPI -o m ./traffic 8 0.05
    wall=$(hpcreport --format json m | jq .run.wall_seconds)
    # Moves rank 1 to a host whose clock is 7 s ahead.
    python3 - m/*.hpcrun <<'END'
import socket, struct, sys
for path in sys.argv[1:]:
    data = bytearray(open(path, "rb").read())
    rank, start = struct.unpack_from("<iq", data, 36)
    if rank == 1:
        struct.pack_into("<q", data, 40, start + 7 * 10**9)
        host = socket.gethostname().encode()
        open(path, "wb").write(data.replace(b"\0" + host + b"\0", b"\0" + b"_" * len(host) + b"\0"))
END
    hpcmerge -o db m
    [[ $(jq '.processes[0].clock_offset_ns // 0' db/run.json) == 0 ]]
    between -7.02e9 "$(jq '.processes[1].clock_offset_ns' db/run.json)" -6.98e9
    between 0 "$(hpcreport --format json db | jq ".run.wall_seconds - $wall | fabs")" 1
}
