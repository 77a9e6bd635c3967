#!/usr/bin/env bats
# The user's own code stays in sight among templates, task libraries and MPI.
load report

# has_loop TEXT PROGRAM HPCREPORT_ARGUMENT...: the loop at that line has 2% of its own.
has_loop() {
    local name
    name="loop at $2:$(line_of "$1" "$2")"
    between 2 "$(ask "[.loops[] | select(.name == \"$name\").percent] | add" "${@:3}")" 100
    between 2 "$(ask "[.rows[] | select(.name == \"$name\").exclusive_percent] | add" --view loops "${@:3}")" 100
}

@test "lambdas that are inlined into standard templates keep their lines and loops" {
    COMPILER=g++ compile report/callbacks.cpp
    profile db ./callbacks
    for loop in "for_each's loop" "function's loop" "sort's loop" "thread's loop" 'the body without a loop'; do
        has_loop "$loop" callbacks.cpp db
    done
    same "$(ask '[.functions[:5][] | (.name | test("lambda")) and (.file | endswith("callbacks.cpp"))] | unique' db)" '[true]'
    between 80 "$(ask '[.rows[] | select(.function | test("^main::")).exclusive_percent] | add' --view source db)" 100.01
}

@test "the bodies of TBB's loops read as the user's loops" {
    need tbb pkg-config --exists tbb
    g++ -O2 -g "$PROGRAMS/report/tasks.cpp" -o tasks -ltbb
    profile db ./tasks
    has_loop "the range's loop" tasks.cpp db
    has_loop 'the body without a loop' tasks.cpp db
    hpcreport --diff db --view loops db | grep "loop at tasks.cpp:$(line_of 'the body without' tasks.cpp)"
}

@test "a library's loop around a lambda keeps the cost of its own instructions in the summary" {
    cat >walk.cpp <<'END'
#include <algorithm>
#include <list>
int main()
{
    std::list<long> items(100000);
    long sum = 0;
    for (int round = 0; round < 400; round++)
        std::for_each(items.begin(), items.end(), [&](long item) { sum += item; });
    return sum != 0;
}
END
    g++ -O0 -g walk.cpp -o walk
    profile db ./walk
    local loop='select(.name == "loop at walk.cpp:8")' whole
    whole=$(ask ".rows[] | $loop.inclusive_percent" --view loops db)
    between -0.01 "$(ask ".loops[] | $loop.percent - $whole" db)" 0.01
    between "$whole" "$(ask '[.loops[].percent] | add + 0.01' db)" 100.1
}

@test "a line that calls Eigen names the function that does the work, wherever Eigen lies" {
    need eigen pkg-config --exists eigen3
    cp -r "$(pkg-config --cflags-only-I eigen3 | sed 's/^-I//; s/ *$//')/Eigen" .
    g++ -O1 -g1 -DNDEBUG -I. "$PROGRAMS/report/matrices.cpp" -o matrices
    profile db ./matrices
    callee() {
        ask ".lines[] | select(.line == $(line_of "$1" matrices.cpp)).callee" db
    }
    [[ $(callee '// the product') == *matrix_matrix_product* && $(callee '// the solve') == *blocked_lu ]]
}

@test "a Fortran loop that waits in MPI says so, and a continued statement is shown from its start" {
    need_mpi
    mpif90 -O2 -g "$PROGRAMS/report/late.f90" -o late
    ranks 2 hpcrun -q -o db -e REALTIME ./late
    hpcreport --rank 1 --focus '(?i)allreduce' db | grep -iE "late.f90:$(line_of 'the waiting loop' late.f90) in .*-> MPI_Allreduce"
    hpcreport --view loops --rank 1 db | grep -E 'loop at late.f90.*-> MPI [0-9]'
    same "$(ask '.lines[] | select(.callee | test("allreduce"; "i")?).text' --rank 1 db)" \
        'call mpi_allreduce(x, total, 1, mpi_double_precision, mpi_sum, mpi_comm_world, failure)'
    hpcreport --view source --rank 1 db | grep -F 'the start'
}

@test "a function of libm is one row, though it is a wrapper and a worker" {
    cat >powers.c <<'END'
#include <math.h>
volatile double base = 1.5, result;
int main(void) { for (long i = 1; i < 20000000; i++) result = pow(base, 1.0 / i); }
END
    cc -O1 -g powers.c -o powers -lm
    profile db ./powers
    same "$(ask '[.rows[] | select(.name == "pow")] | length' --view flat db)" 1
    between 99.9 "$(ask '[.rows[].exclusive_percent] | add' --view flat --min-percent 0 db)" 100.1
}
