# The viewer in a real browser. The steps of each test are in the script that it names.
load ../helpers
load http

export BATS_TEST_TIMEOUT=300 # A browser is slow on a busy machine.

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    weave "$DB" 4 2 500
    compile two_loops.c
    hpcrun -o measured ./two_loops
    hpcmerge --no-traces -o untraced measured
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need browser find_browser
}

# follow SCRIPT ARGUMENT...
follow() {
    timeout -k 5 280 node "$BATS_TEST_DIRNAME/$1" "${@:2}"
}

drive() {
    follow scenarios.js "$@"
}

# lands EXAMPLE SENTENCE ITEM: see `finding` in evidence.js.
lands() {
    cp -r "$BUILD/share/hpclite/examples" .
    env -u MAKEFLAGS -u MAKELEVEL -u CC make -s -C "examples/$1" profile
    start_viewer hpctraceserver "examples/$1/profiles/latest/database"
    follow evidence.js finding "$URL" "${@:2}"
    stop_viewer
}

pair_percent() {
    printf '%.1f' "$(hpcreport --format folded "$DB" | percent pair_energy)"
}

@test "the timeline colours, zooms, pans and filters, and its stack leads to the profile" {
    start_viewer hpctraceserver "$DB"
    drive timeline "$URL"
}

@test "a timeline of many lines is sketched before all of them have come" {
    weave many 100 1 500
    start_viewer hpctraceserver many
    drive sketch "$URL"
}

@test "the timeline's picture does not wait for its blame, and a tie is rounded as in the report" {
    start_viewer hpctraceserver "$DB"
    drive pictureFirst,rounding "$URL" '12.25 12.2' '12.75 12.8' '12.26 12.3'
}

@test "the tables and the flame graph work from the keyboard, and agree with hpcreport" {
    start_viewer hpctraceserver "$DB"
    drive tables "$URL" "$(pair_percent)"
}

@test "the URL restores the view, Back undoes a step, and markup in a name stays text" {
    start_viewer hpctraceserver "$DB"
    drive url,names,ranks "$URL"
}

@test "a database without traces opens, with its source as text" {
    start_viewer hpctraceserver "$BATS_FILE_TMPDIR/untraced"
    drive source "$URL"
}

@test "an exported page works from its file alone" {
    hpcreport --format html -o woven.html "$DB"
    drive names,tables,exported,ranks "file://$PWD/woven.html" "$(pair_percent)"
    hpcreport --format html -o untraced.html "$BATS_FILE_TMPDIR/untraced"
    drive source "file://$PWD/untraced.html"
}

@test "resident memory is drawn with the timeline, served and exported" {
    compile sources/peaks.c
    run -137 hpcrun -q -o m -t -e REALTIME ./peaks grows
    start_viewer hpctraceserver m
    drive memory "$URL"
    hpcreport --format html -o grown.html m
    drive memory "file://$PWD/grown.html"
}

@test "the heat map shows who sends to whom, served and exported" {
    need_program mpicc
    COMPILER=mpicc compile mpi/patterns.c -w
    run -3 ranks 3 hpcrun -q -e MPI -o m ./patterns
    start_viewer hpctraceserver m
    drive messages "$URL"
    hpcreport --format html -o page.html m
    drive messages "file://$PWD/page.html"
}

@test "each finding and row of the summary leads to its own item and number, served and exported" {
    start_viewer hpctraceserver "$DB"
    follow evidence.js rows,imbalance,window "$URL"
    hpcreport --format html -o woven.html "$DB"
    follow evidence.js rows,imbalance,fixed "file://$PWD/woven.html"
}

@test "findings about memory, a file, a lock and a loop lead to their item" {
    lands peak-memory 'Peak memory.*: (99.0 MiB) from' 'malloc(CELLS'
    lands slow-file 'Slow file.*(track.txt) .* 400000 writes' '400 k'
    lands contention 'Contention: .* holds (histogram_lock)' add_cluster
    lands loop-order 'Stride.* jumps (6144) bytes' 'loop at matrix.c:20'
}

@test "a finding about the GIL leads to its holder's row" {
    need_program /usr/bin/python3
    PYTHON=/usr/bin/python3 lands gil 'GIL.* while (count_primes)' primes.py
}

@test "a finding about messages leads to their line" {
    need_mpi
    OMPI_MCA_mpi_yield_when_idle=1 lands small-messages 'Small messages.* moves (2.00 M)' border.c:16
}

@test "the Files table has every file and sorts rates by their amount, and a program has its row" {
    need_program /usr/bin/python3
    hpcrun -q -o m -e IO /usr/bin/python3 -SIc 'import string
for i, c in enumerate(string.ascii_letters[:30]): open(c * 150 + ".dat", "wb").write(bytes(1 << i % 21))'
    start_viewer hpctraceserver m
    follow evidence.js everyFile "$URL"
    stop_viewer
    hpcrun -q -o two /usr/bin/python3 -c 'import time
while time.process_time() < 0.2: pass'
    hpcrun -q -o two "$BATS_FILE_TMPDIR/two_loops"
    start_viewer hpctraceserver two
    follow evidence.js program "$URL"
}

@test "leaks lead to their amounts, look-alikes differ, and a thread without costs is called that" {
    compile lookalikes.cpp
    hpcrun -q -o m -e MEMLEAK -e IO ./lookalikes
    start_viewer hpctraceserver m
    follow evidence.js rows,leaks,files,empty "$URL"
}

@test "the Source view says so if most of the cost has no lines" {
    compile lookalikes.cpp
    compile lookalikes.cpp -g0 -o bare
    for program in lookalikes bare bare; do hpcrun -q -o m -e MEMLEAK ./$program; done
    start_viewer hpctraceserver m
    follow evidence.js bare "$URL"
}

@test "a GPU's stream is a line of the timeline, and its kernels and copies lead to their costs" {
    need pocl test -e /etc/OpenCL/vendors/pocl.icd
    compile gpu/opencl.c -lOpenCL
    OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=$PWD/cache POCL_MAX_PTHREAD_COUNT=2 \
        hpcrun -q -o m -t -e gpu=opencl -e REALTIME ./opencl exact
    start_viewer hpctraceserver m
    follow evidence.js gpu "$URL"
}

@test "a Python line leads to its source, which is tinted as Python" {
    need_program /usr/bin/python3
    cat >spin.py <<'END'
import time
def spin():
    while time.process_time() < 0.3: pass  # for ever
spin()
END
    hpcrun -q -o m /usr/bin/python3 spin.py
    start_viewer hpctraceserver m
    follow evidence.js python "$URL"
}

@test "the selection, cursor and zoom follow the thing, and no bookmark is a dead end" {
    weave other 2 1 50
    start_viewer hpctraceserver "$DB" other
    follow state.js selection,cursor,sorting,flame,search,bookmarks "$URL"
}

@test "sorting takes in the rows that were not fetched" {
    compile sprawl.c -O0
    hpcrun -q -o m -e IO ./sprawl
    start_viewer hpctraceserver m
    follow state.js manyRows "$URL"
    stop_viewer
    weave many 2100 1 50
    start_viewer hpctraceserver many
    follow state.js manyRanks "$URL"
}

@test "the cursor and the zoom stay with their thread when the idle threads are shown" {
    need_mpi
    COMPILER=mpicc compile report/uneven_ranks.c
    ranks 2 hpcrun -q -o measured -t -e REALTIME ./uneven_ranks 300 100
    start_viewer hpctraceserver measured
    follow state.js idle "$URL"
}

@test "a laptop's screen cuts nothing off, and the keyboard reaches everything" {
    start_viewer hpctraceserver "$DB"
    follow laptop.js layout,keyboard "$URL"
}

@test "through a relay that is cut and restored, no old data stays and the page goes on" {
    weave other 2 1 50
    start_viewer hpctraceserver "$DB" other
    follow relay.js "$URL"
}
