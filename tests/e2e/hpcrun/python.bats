load ../helpers
load call_paths

PYTHON=/usr/bin/python3
WORK=$PROGRAMS/python/work.py
CALLBACK='import time
def callback():
    end = time.thread_time() + 0.2
    while time.thread_time() < end: sum(range(9999))
def outer(): call(callback)
outer()'

# compare METRIC FEWEST
compare() {
    hpcreport --view top-down --min-percent 0 --metric "$1" --format json db |
        "$PYTHON" "$PROGRAMS/python/compare.py" tracebacks "$2"
}

# matches_tracebacks PYTHON: each of the 13 has a write, and on a busy machine most have samples.
matches_tracebacks() {
    echo "$1"
    profile -r -e IO "$1" "$PROGRAMS/python/scenes.py" tracebacks
    compare CPUTIME 5
    compare 'Bytes Written' 13
    hpcreport --format folded --metric 'Bytes Written' db >written
    grep -q '^<module>;Solver\.step;Solver\.step\.<locals>\.größe;spin' written
    share 0 '^[^<].*_PyEval_EvalFrameDefault' 15
}

# survives PYTHON
survives() {
    [[ $(timeout 60 hpcrun -q -o churned -e REALTIME@100 "$1" "$WORK" churn) == ok ]]
}

# embed FLAG...
embed() {
    # shellcheck disable=SC2046
    compile python/host.c $("$PYTHON-config" --includes) "$@"
}

summary() {
    hpcreport --format json "${@:2}" db | jq -r "$1"
}

@test "paths are the interpreter's own tracebacks, with each line" {
    "$PYTHON" -m venv --without-pip environment
    matches_tracebacks environment/bin/python
    survives "$PYTHON"
}

# .ci/run puts some there.
@test "so they are in other versions of Python" {
    local python pythons=("${HPCLITE_PYTHONS:-$BUILD/pythons}"/*/bin/python3)
    need conda-pythons test -x "${pythons[0]}"
    for python in "${pythons[@]}"; do
        matches_tracebacks "$python"
        survives "$python"
    done
}

@test "C and Python stand in their order, with the interpreter as a library or linked in" {
    # shellcheck disable=SC2046
    embed $("$PYTHON-config" --embed --ldflags)
    profile -a python ./host "$CALLBACK"
    share 40 '^main;run_script;<module>;outer;native_caller;callback[; ]' 100
    embed -no-pie -rdynamic "$("$PYTHON-config" --configdir)"/libpython3.*[0-9].a -lm -lz -lexpat
    profile ./host "$CALLBACK"
    share 40 '^main;run_script;.*<module>;outer;.*native_caller;.*callback[; ]' 100
    [[ $(summary '.functions[0].name') == callback ]]
}

@test "memory that vanishes just as a frame is read ends that reading, and not the program" {
    compile python/vanishing.c -shared -fPIC
    # The second option gives the program a handler for faults, and a signal stack.
    for option in -B -Xfaulthandler; do
        rm -rf m db
        profile -e IO "$PYTHON" $option -c 'import ctypes
def calls(): ctypes.PyDLL("./vanishing").vanish(ctypes.py_object(calls.__code__))
calls()'
        between 10000 "$(cost '_PyEval_EvalFrameDefault;.*;vanish[; ]' <folded)" 1e9
        [[ $(hpcreport --format folded --metric 'Bytes Written' db | cost ';vanish[; ]') == 3 ]]
    done
}

@test "an unknown version keeps its C functions, and the user is told once" {
    # shellcheck disable=SC2046
    embed -DCLAIMED_VERSION=0x036300f0 -rdynamic $("$PYTHON-config" --embed --ldflags)
    profile ./host "$CALLBACK" 2>said
    [[ $(grep -c 'no known build of CPython' said) == 1 ]]
    share 40 'run_script;.*_PyEval_EvalFrameDefault;.*native_caller;.*_PyEval_EvalFrameDefault' 100
    [[ $(summary '.doubts[] | select(.kind == "interpreter").remedy') == *'CPython 3.9 to 3.15'* ]]
    run -2 hpcrun -a ruby true
}

@test "children by fork and by spawn, ranks, and a killed process have Python frames" {
    profile "$PYTHON" "$WORK" children
    between 10000 "$(cost '^<module>;children;.*;forked;burn' <folded)" 300000
    between 10000 "$(cost '^<module>;multiprocessing\.spawn\.spawn_main;.*;spawned;burn' <folded)" 300000
    run -137 hpcrun -q -o killed "$PYTHON" "$WORK" killed
    between 10000 "$(hpcreport --format folded killed | cost '^<module>;killed;burn')" 300000
    need_program mpirun
    ranks 2 hpcrun -q -o both -e REALTIME "$PYTHON" "$WORK" ranks
    between 60000 "$(hpcreport --format folded --rank 0 both | cost '^<module>;ranks;burn')" 1e9
    between 10000 "$(hpcreport --format folded --rank 1 both | cost '^<module>;ranks;.*MPI_Barrier')" 1e9
}

@test "blame and the imbalance finding name the Python function of the late rank" {
    need_mpi
    ranks 2 hpcrun -q -o m -e REALTIME@1000 -e MPI "$PYTHON" "$WORK" late_rank
    hpcmerge -q -o db m
    ignore_load db
    between 300000 "$(hpcreport --format folded --metric 'Waiting Caused' db | cost '^<module>;late_rank;linger[; ]')" 1e9
    [[ $(summary '.findings[] | select(.kind == "imbalance").place | "\(.function) \(.ranks)"') == 'linger 0' ]]
}

@test "wrapped calls from one native stack are told apart by their Python lines" {
    profile -e IO -e MEMLEAK "$PYTHON" "$WORK" events
    [[ $(summary '[.lines[:2][] | [.value, .text]] | tostring' --metric 'Bytes Written') == \
        '[[300,"os.write(sink, b\"123\")"],[100,"os.write(sink, b\"1\")"]]' ]]
    [[ $(summary '.lines[0].text' --metric 'Bytes Allocated') == 'bytearray(12345678)' ]]
}

@test "waiting for the GIL is contention, which names its holder" {
    for EVENT in CPUTIME REALTIME@1000; do
        rm -rf m db
        hpcrun -q -o m -e "$EVENT" "$PYTHON" "$WORK" threads
        fold_paths
        [[ $(summary '.findings[] | select(.kind == "contention").text') == *'GIL'*' burn (work.py:'* ]]
    done
    hpcrun -q -o wrapped -e "$EVENT" -e PTHREAD_WAIT "$PYTHON" "$WORK" threads
    between 5 "$(hpcreport --format json wrapped | jq .python.gil_wait_percent)" 80
    share 5 '^<thread root>;.*;burn;.*<GIL wait> ' 80
    between 5 "$(summary .python.gil_wait_percent)" 80
    between 10 "$(summary .python.system_percent)" 80 # The main thread sleeps.
    between 0 "$(summary .python.native_percent)" 15
}

@test "the summary charges libraries to the user's line, and every export has Python frames" {
    printf '%s\n' 'import numpy' 'a = numpy.random.rand(500, 500)' 'import time' \
        'end = time.process_time() + 0.5' 'while time.process_time() < end:' \
        '    numpy.linalg.solve(a, a)' >solve.py
    OPENBLAS_NUM_THREADS=1 profile -t "$PYTHON" solve.py
    hpcreport db | grep -E 'solve\.py:6 -> numpy\.linalg\.solve( [0-9.]+%)? -> dgesv_ '
    between 30 "$(summary .python.native_percent)" 100
    [[ $(summary '.functions[0].name' --expand) != '<module>' ]]
    for format in csv svg perfetto; do
        hpcreport --expand --view flat --format $format db | zcat -f | grep -qa numpy.linalg.solve
    done
    hpcreport --format pprof db | zcat | grep -qa solve.py
    hpcreport --diff db --view flat db | grep -q '<module>'
}

@test "the source is kept, unless it is not the one that ran" {
    cp "$WORK" kept.py
    profile "$PYTHON" kept.py burn
    rm kept.py
    [[ $(summary '.lines[0].text') == @(for _ in*|pass) ]]

    # It is edited before its first sample.
    { echo 'import time; time.sleep(0.05); open(__file__, "a").write(" ")' && cat "$WORK"; } >edited.py
    profile "$PYTHON" edited.py burn 2>said
    grep -q 'edited.py is newer' said
    [[ $(summary '.lines[0] | [.name[:9], .text] | tostring') == '["edited.py",null]' ]]
}
