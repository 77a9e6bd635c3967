#!/usr/bin/env bats
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr.
load report

finding() {
    ask ".findings[] | select(.kind == \"$1\") | .$2" db
}

warning() {
    ask ".doubts[] | select(.kind == \"$1\") | \"\(.text) \(.remedy)\"" db
}

@test "the summary fits a screen, and says what ran and where the wall time went" {
    compile report/phases.c
    hpcrun -q -o m ./phases 420 180 500
    run -0 env COLUMNS=80 LINES=24 hpcreport m
    (($(wc -l <<<"$output") < 24))
    same "$(awk 'length > 80' <<<"$output")" ''
    [[ $output == *'./phases 420 180 500'*'1 active thread'*' samples, wall time'*'ended'*'normally'*'-e REALTIME'* ]]
    same "$(ask .run.ended m)" normally
    between 0.55 "$(ask '.time[] | select(.activity == "work").seconds' m)" 0.65
    between 0.45 "$(ask '.time[] | select(.activity == "blocked").seconds' m)" 100
    between 64 "$(ask '.hot_path[] | select(.name == "first").percent' m)" 76
}

@test "time that was lost to another program's use of the core is not taken for sleep" {
    compile report/phases.c
    cpu=$(taskset -cp $$ | grep -o '[0-9]*$')
    taskset -c "$cpu" timeout 60 sh -c 'while :; do :; done' 3>&- &
    taskset -c "$cpu" hpcrun -q -o m ./phases 200 200 0
    kill $!
    hpcmerge -o db m
    [[ $(warning blocked) == *'waiting for a core. Give each thread'* ]]
}

@test "the lists grow with the screen, and no row is wider than it" {
    compile report/rounds.cpp
    compile report/ledger.c
    profile db -e IO sh -c './rounds; ./ledger; true'
    local size
    for size in 60x24 80x18 100x50; do
        COLUMNS=${size%x*} LINES=${size#*x} hpcreport db >"$size"
        same "$(awk -v width="${size%x*}" 'length > width' "$size")" ''
    done
    same "$(wc -l <80x18)" 17
    between 21 "$(wc -l <100x50)" 49
}

@test "in a pipe, a row grows rather than lose a name" {
    unset COLUMNS LINES
    compile report/ledger.c
    local name
    name=leaf_$(seq -s _ 27)
    objcopy --strip-debug --redefine-sym "leaf=$name" ledger renamed
    profile db -e IO ./renamed 200 "$name" "$name"
    same "$(hpcreport db | sed '/thread/,$d' | xargs)" "./renamed 200 $name $name"
    hpcreport db | sed '1,/^Functions/d' | grep -Fw "$name"
    hpcreport --view top-down -m written -m read db >wide
    grep -Fw "$name" wide
    COLUMNS=120 hpcreport --view top-down -m written -m read db >narrow
    run -1 grep -Fw "$name" narrow
}

@test "a run of several programs is named as it was started, and shared among them" {
    compile report/rounds.cpp
    compile report/ledger.c
    profile db -e IO env sh -c './rounds; ./ledger; true'
    same "$(ask .run.command db)" "sh -c './rounds; ./ledger; true'"
    same "$(ask '[.programs[] | [.name, .value]]' db)" '[["ledger",4425],["rounds",610]]'
    hpcreport db | grep -Fx 'Programs: ledger 88%, rounds 12%'
}

@test "a process that only waits for others is in no mean, though a sample fell on it" {
    compile report/phases.c
    profile db sh -c './phases 400 0 0; ./phases 400 0 0; ./phases 400 0 0; ./phases 45 0 0'
    jq '.profiles[] |= (.wall_ns = .cpu_ns)' db/run.json >awake && cp awake db/run.json
    same "$(ask '.run.active_threads' db)" 4
    jq '(.profiles[] | select(.cpu_ns < 1e8)).wall_ns = 100000000000' awake >db/run.json
    same "$(ask '.run.active_threads' db)" 3
}

@test "time in standard templates is charged to the user's line, until --expand" {
    compile report/counting.cpp
    profile db ./counting
    hpcreport db | grep -E "counting.cpp:$(line_of 'the lookup' counting.cpp) -> unordered_map::operator\[\] .*counts\[word\]"
    between 80 "$(ask '.lines[0].percent' db)" 100
    same "$(ask '.functions[0].name' db)" main
    [[ $(ask '.functions[0].name' --expand db) != main ]]
    same "$(COLUMNS=100 hpcreport --view flat db | awk 'length > 100')" ''
    hpcreport --view flat --full-names db | awk 'length > 200' | grep -q 'std::'
}

@test "the summary tells a template's instances apart, and names a recursion once" {
    compile report/rounds.cpp
    profile db -e IO ./rounds
    run -0 hpcreport db
    grep -E ' in put<char>\(int\)' <<<"$output"
    grep -E ' in put<short>\(int\)' <<<"$output"
    same "$(sed -n '/^Hot path/,/^Lines/p' <<<"$output" | grep -oE 'even|odd' | xargs)" 'even odd'
}

@test "the instances of a template that a line calls are one callee" {
    cat >dump.cpp <<'END'
#include <unistd.h>
#line 1 "/usr/include/c++/dump"
namespace std { template <class T> [[gnu::noinline]] long dump(T x) { return write(1, &x, sizeof x) + 1; } }
#line 5 "dump.cpp"
int main() { return std::dump('a') + std::dump(1) + std::dump(1.0) != 16; }
END
    PROGRAMS=. compile dump.cpp
    profile db -e IO ./dump >/dev/null
    same "$(ask '[.lines[0], .functions[0] | [.callee, .callee_percent]]' db)" '[["dump",100],["dump",100]]'
}

@test "an imbalance of ranks is told by its cause, and helper threads are in no mean" {
    need_mpi
    COMPILER=mpicc compile report/uneven_ranks.c
    ranks 2 hpcrun -q -o m -e REALTIME ./uneven_ranks 1500 100
    hpcmerge -o db m
    same "$(ask '[.run.ranks, .run.active_threads]' db)" '[2,2]'
    [[ $(finding imbalance text) =~ ^rank\ 1\ waits\ .*MPI_Barrier\;\ rank\ 0\ has\ [0-9.]+x\ its\ time\ in\ .*\;\ balanced,\ about ]]
    same "$(ask '.spread' --view flat db)" '{"over":"ranks","count":2}'
}

@test "a rank that sleeps while it waits is still said to wait" {
    need_mpi
    compile report/phases.c
    # shellcheck disable=SC2016 # Each rank's shell expands it.
    ranks 2 bash -c 'wait=$((450 * OMPI_COMM_WORLD_RANK)); exec hpcrun -q -o m ./phases $((500 - wait)) 0 $wait'
    hpcmerge -o db m
    [[ $(finding imbalance text) == 'rank 1 waits 0.'*' s or more, mostly off the CPU; rank 0 '* ]]
}

@test "an imbalance of threads and serial code are told apart, each with its saving" {
    compile report/uneven_threads.c -fopenmp
    profile db ./uneven_threads 0 700 100
    between 0.26 "$(finding imbalance saving_seconds)" 0.34
    [[ $(finding imbalance text) == 'thread 1 '*'; thread 0 has '* ]]
    same "$(finding 'serial code' text)" ''
    rm -r db db.m
    profile db ./uneven_threads 800 100 100
    between 0.36 "$(finding 'serial code' saving_seconds)" 0.44
    same "$(finding imbalance text)" ''
}

@test "waiting for a critical section is no work, and is told as contention" {
    compile report/turns.c -fopenmp
    profile db -e REALTIME ./turns
    between 20 "$(ask '.time[] | select(.activity == "OpenMP locks or tasks").percent' db)" 80
    [[ $(finding contention text) == *'<omp mutex wait> from '*'turns.c:'* ]]
    [[ $(finding contention remedy) == *'critical sections'* ]]
    between 0.1 "$(ask '[.rows[].omp_lock] | add' --view ranks db)" 1000
}

@test "few samples, no debug information, a failure and several runs are each told, with a remedy" {
    compile report/phases.c -g0
    hpcrun -q -o m ./phases 100 0 0
    run -99 hpcrun -q -o m ./phases
    hpcmerge -o db m
    [[ $(warning 'few samples') == *'REALTIME@1000'* ]]
    [[ $(warning 'no debug information') == 'phases has no debug information'*' -g '* ]]
    [[ $(warning ending) == *'exit status 99'* ]]
    [[ $(warning 'several runs') == *'2 runs'* ]]
}

@test "a multiplexed metric is labelled wherever its total is shown" {
    compile report/ledger.c
    profile db -e IO ./ledger
    run -0 hpcreport db
    [[ $output != *multiplexed* ]]
    jq '.metrics[].multiplexed = 1' db/run.json >edited && mv edited db/run.json
    [[ $(warning multiplexed) == 'IO Bytes Written was multiplexed'*'fewer events'* ]]
    hpcreport db | grep -F '4425 (multiplexed)'
    hpcreport --view flat db | grep -F '4425 (multiplexed: scaled up)'
    hpcreport --diff db db | grep -F 'IO Bytes Written (multiplexed)'
    same "$(ask .metric.multiplexed --view flat db)" true
}

@test "partial call paths are told with their main reason and its remedy" {
    compile call_paths/stacks.c -fno-builtin
    profile db ./stacks smashed
    [[ $(warning 'partial paths') == *'% lies on partial call paths, mostly from frames that point outside the stack'*.cfi* ]]
    jq '.profiles[].partial_no_module = 1000000' db/run.json >edited && mv edited db/run.json
    [[ $(warning 'partial paths') == *'mostly from generated code'*'keep frame pointers.' ]]
}

@test "a timer's lost samples are weighed against its own, and not against exact counts" {
    compile report/phases.c
    profile db -e CPUTIME -e IO ./phases 100 0 0
    lose() {
        jq ".profiles[0] += {lost_samples: $1, samples: 100000000} |
            (.metrics[] | select(.role == \"cpu time\")).samples = 300" db/run.json >edited
        mv edited db/run.json
    }
    lose 100
    [[ $(warning 'lost samples') == "25% of the timer's samples were lost"*'timer alone.' ]]
    lose 30
    same "$(warning 'lost samples')" ''
}

@test "without run.json it shows what it can and says what it assumed" {
    compile report/phases.c
    profile db -t ./phases 100 0 0
    local total
    total=$(ask .total db)
    rm db/run.json
    same "$(ask '[.total, .run.samples]' db)" "[$total,null]"
    [[ $(warning assumed) == *'no run.json'* ]]
    echo '{ "version": ' >db/run.json
    run -0 --separate-stderr hpcreport db
    [[ $stderr == *'going on without it'* ]]
}

@test "a time window holds only what ran then" {
    compile report/phases.c
    profile db -t ./phases 200 200 0
    same "$(hpcreport --format folded --time :100ms db | cost second)" 0
    between 0 "$(hpcreport --format folded --time :100ms db | cost .)" 110000
    between 50000 "$(hpcreport --format folded --time 100ms: db | cost second)" 1e9
    local whole early late
    whole=$(ask .total --time : db) early=$(ask .total --time 0:0.3 db) late=$(ask .total --time 0.3: db)
    between -1e-6 "$(jq -n "$whole - $early - $late")" 1e-6
    same "$(ask '.rows[] | select(.name == "main") | .max == .inclusive' --view flat --time 0.1: db)" true
    run -2 hpcreport --time 1000: db
    between -2 $(($(ask .run.samples db) - $(ask .run.samples --time : db))) 2
}

@test "memory metrics lead with allocation sites" {
    gcc -O2 -g "$ROOT/share/examples/leak/stepper.c" -o stepper -lm
    profile db -e MEMLEAK ./stepper
    same "$(ask '.leaks[0].function' db)" copy_history
    hpcreport db | sed '1,/^$/d' | head -n 2 | tr '\n' ' ' | grep -E '^Leaks.* stepper.c:[0-9]+'
}

@test "data-centric metrics lead with variables, and who touched them first" {
    gcc -O2 -g -fopenmp "$ROOT/share/examples/first-touch/fields.c" -o fields -lm
    need_perf software
    OMP_NUM_THREADS=2 profile db -e DATACENTRIC ./fields
    same "$(ask '.variables[0] | [.storage, .function, .main_thread]' db)" '["heap","new_field",0]'
    [[ $(finding 'first touch' text) == 'thread 0 alone first touches the memory from fields.c:'* ]]
}

@test "where a variable's paths hold only libraries, their outermost frame stands for the user's" {
    gcc -O2 -fopenmp "$ROOT/share/examples/first-touch/fields.c" -o libc.lookalike -lm
    need_perf software
    OMP_NUM_THREADS=1 profile db -e DATACENTRIC ./libc.lookalike
    same "$(ask '.variables[0] | [.storage, .function, .access]' db)" '["heap","main","main"]'
}

@test "a flat profile is told as one" {
    PROGRAMS=$ROOT/tests/bench compile swarm.c
    profile db -e IO ./swarm 1 1 1000
    [[ $(finding 'flat profile' text) == 'no function takes over '[01].* ]]
    hpcreport db | grep -E '^Flat profile: .* See --view top-down\.$'
    same "$(ask '.findings | length' --hide step_ db)" 0
}
