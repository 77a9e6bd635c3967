#!/usr/bin/env bats
# `make check-gpu`: for a machine with an NVIDIA GPU, nvcc and PyTorch. Nothing here skips.
load ../e2e/helpers

setup_file() {
    export STATIC=$BATS_FILE_TMPDIR/static SHARED=$BATS_FILE_TMPDIR/shared
    nvcc -O2 -g -arch=native -o "$STATIC" "$PROGRAMS/gpu/cuda.cu" -ldl
    nvcc -O2 -g -arch=native -o "$SHARED" "$PROGRAMS/gpu/cuda.cu" -ldl -cudart shared \
        -Xlinker "-rpath=$(dirname "$(command -v nvcc)")/../lib64"
}

# sum METRIC PATTERN
sum() {
    hpcreport --format folded --metric "$1" m | cost "$2"
}

is_exact() {
    microseconds=$(hpcrun -q -o m -t -e gpu=cuda -e REALTIME "$1" exact 2>messages)
    [[ ! -s messages ]]
    between $((microseconds * 98 / 100)) "$(sum 'GKER (sec)' '^main;exact.*;solve;<gpu kernel>;[^;]*spin<1>')" \
        $((microseconds * 102 / 100))
    [[ $(sum GKER:COUNT '^main;exact') == 21 && $(sum GXCOPY:COUNT '^main;exact') == 5 ]]
    [[ $(sum GXCOPY:H2D '^main;exact.*<gpu copyin>') == 300000 && $(sum GXCOPY:D2H .) == 120 ]]
    [[ $(sum GXCOPY:D2D .) == 700000 && $(sum GMSET:DEV .) == 1048576 && $(sum GSYNC:COUNT .) == 1 ]]
    between $((microseconds / 2)) "$(sum REALTIME '^main;exact.*<gpu sync> ')" 1e9
    hpcreport --format json m >summary
    jq -e '.devices[0].name | test("NVIDIA|Tesla|Quadro")' summary
    hpcreport --format perfetto m | jq -e '[.traceEvents[] | select(.name // "" | test("spin<1>")).ts] as $kernels |
        ($kernels | max) < ([.traceEvents[] | select(.tid == 1).ts] | max) and ($kernels | min) > 0'
}

@test "counts and bytes are exact, and kernel time is that of CUDA's events" {
    is_exact "$STATIC"
}

@test "the same with the runtime as a shared library" {
    is_exact "$SHARED"
}

@test "a graph's kernels are charged to its launch" {
    hpcrun -o m -e gpu=cuda "$STATIC" graph
    [[ $(sum GKER:COUNT '^main;graph.*cudaGraphLaunch.*spin<2>') == 10 && $(sum GKER:COUNT .) == 20 ]]
}

@test "the driver's own launches are measured" {
    hpcrun -o m --detailed "$STATIC" driver
    [[ $(sum GKER:COUNT '^main;driver.*spin<1>') == 5 ]]
}

@test "kernels of several streams still run together" {
    hpcrun -o m -e gpu=cuda "$STATIC" concurrent
    hpcreport --format json --metric 'GKER (sec)' m |
        jq -e '.run.streams == 4 and .devices[0].busy_seconds < .total / 2'
}

@test "what completed a second before a SIGKILL is kept" {
    run -137 hpcrun -o m -e gpu=cuda "$STATIC" killed
    [[ $(sum GKER:COUNT '^main;') == 100000 ]]
}

@test "a PyTorch step is charged to its Python lines, for half the cost of PyTorch's profiler" {
    script=$PROGRAMS/gpu/torch_step.py
    alone=$(python3 "$script") theirs=$(python3 "$script" profiled)
    ours=$(hpcrun -o m -e gpu=cuda python3 "$script")
    echo "# microseconds for a launch: $alone alone, $ours measured, $theirs under PyTorch's profiler" >&3
    between 0 "$ours" "$(jq -n "($alone + $theirs) / 2")"
    hpcreport --view top-down --metric 'GKER (sec)' --min-percent 0 m |
        grep -q "torch_step.py:$(grep -n '# forward' "$script" | cut -d: -f1)"
}

@test "a program that uses CUPTI itself is unharmed" {
    run -0 hpcrun -o m -e gpu=cuda python3 "$PROGRAMS/gpu/torch_step.py" profiled
}
