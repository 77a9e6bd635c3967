#!/usr/bin/env bats
# GPU work through OpenCL, on PoCL, whose devices are the CPU.
load ../helpers

# PoCL compiles a kernel once for all these tests.
setup_file() {
    export OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=$BATS_FILE_TMPDIR/cache POCL_MAX_PTHREAD_COUNT=2
    export OPENCL=$BATS_FILE_TMPDIR/opencl
    [[ ! -e /etc/OpenCL/vendors/pocl.icd ]] || compile gpu/opencl.c -o "$OPENCL" -lOpenCL
}

setup() {
    need pocl test -e /etc/OpenCL/vendors/pocl.icd
    cd "$BATS_TEST_TMPDIR" || return
}

# total METRIC [OPTION...]
total() {
    hpcreport --format json --view flat --metric "$@" m | jq .total
}

folded() {
    hpcreport --format folded --metric "$@" m
}

@test "OpenCL's counts and bytes are exact, and kernel time is the runtime's own" {
    microseconds=$(hpcrun -o m -t -e gpu=opencl -e REALTIME "$OPENCL" exact)
    between $((microseconds - 2)) "$(folded 'GKER (sec)' | cost '^main;exact;launch;<gpu kernel>;churn ')" \
        $((microseconds + 2))
    hpcreport --format json m | jq -r '.metrics[] | select(.unit != "seconds") | "\(.name) \(.value)"' | sort >counts
    diff - counts <<END
GKER:COUNT 20
GMSET:COUNT 1
GMSET:DEV (B) 4096
GSYNC:COUNT 21
GXCOPY:COUNT 6
GXCOPY:D2D (B) 700
GXCOPY:D2H (B) 120
GXCOPY:H2A (B) 1920
GXCOPY:H2D (B) 3000
END
    [[ $(folded 'GXCOPY:H2D (B)') == 'main;exact;<gpu copyin> 3000' ]]

    # The host's time in clWaitForEvents is waiting.
    hpcreport --format json m >summary
    between $((microseconds / 2)) "$(jq '.time[] | select(.activity == "GPU waits").seconds * 1e6' summary)" 1e9
    jq -e '.run.streams == 1 and .left_out_threads >= 2' summary # PoCL's own
    between $((microseconds / 2)) "$(folded REALTIME | cost '^main;exact;<gpu sync> ')" 1e9

    # The stream is a line on the host's clock: each kernel lies within the host's loop.
    hpcreport --format perfetto m >trace
    jq -e '.traceEvents | map(select(.args.name == "gpucontext 0 gpustream 0")) | length == 1' trace
    jq -e '[.traceEvents[] | select(.name == "churn").ts] as $kernels | ($kernels | length) == 20 and
        ($kernels | min) > ([.traceEvents[] | select(.name == "device_open").ts] | max) and
        ($kernels | max) < ([.traceEvents[] | select(.tid == 1).ts] | max)' trace
    hpctraceserver --render picture.png m
    run -0 hpcreport --view ranks m
    [[ $output == *'gpucontext 0 gpustream 0 '*' GPU stream'* ]]
}

@test "a program sees the queues, reference counts and errors that it sees alone" {
    "$OPENCL" unseen >alone
    grep -q 'flags 0, 0 bytes of properties.*profiling -7' alone
    hpcrun -o m -t -e gpu=opencl "$OPENCL" unseen | diff alone -
    [[ $(total GKER:COUNT) == 8 ]]
}

@test "each rank's devices have streams of their own, which threads share" {
    need_mpi
    POCL_DEVICES='pthread pthread' ranks 2 hpcrun -o m -e gpu=opencl "$OPENCL" threads
    hpcreport --format json --view ranks --metric GKER:COUNT m |
        jq -r '.rows[] | select(.total > 0) | "\(.name): \(.total)"' >streams
    diff - streams <<END
rank 0 gpucontext 0 gpustream 0: 1000
rank 0 gpucontext 1 gpustream 0: 1000
rank 1 gpucontext 0 gpustream 0: 1000
rank 1 gpucontext 1 gpustream 0: 1000
END
    [[ $(folded GKER:COUNT --rank 1) == *'feed;launch;<gpu kernel>;churn 2000' ]]
}

@test "queues beyond the limit share a stream, and lose nothing" {
    hpcrun -o m -e gpu=opencl "$OPENCL" many_queues
    [[ $(hpcreport --format json m | jq .run.streams) == 256 && $(total GKER:COUNT) == 300 ]]
}

@test "--detailed finds OpenCL that is loaded late, and adds nothing to a program without it" {
    [[ $(hpcrun -o m --detailed /usr/bin/python3 "$PROGRAMS/gpu/late.py") == 0 ]]
    [[ $(folded 'GXCOPY:H2D (B)') == *';upload;'*'<gpu copyin> 5' ]]
    run -0 hpcrun -q -o plain --detailed cat /proc/self/maps
    [[ $output != *libhpcrun_opencl* && $output != *libhpcrun_cuda* && $output != *warning* ]]
    hpcreport --format json plain | jq -e '[.metrics[].name | select(startswith("G"))] == []'
}

@test "operations that completed before a SIGKILL are kept" {
    HPCRUN_STORAGE=write-behind run -137 hpcrun -o m -e gpu=opencl "$OPENCL" killed
    [[ $(total GKER:COUNT) == 500 ]]
}

@test "an operation that never completes is reported" {
    hpcrun -o m -e gpu=opencl "$OPENCL" abandoned
    [[ $(total GKER:COUNT) == 500 ]]
    hpcreport m | grep -q '1 GPU operation was not recorded'
}

@test "a loader that takes no layers is reported" {
    run -0 hpcrun -q -o m -e gpu=opencl env -u OPENCL_LAYERS "$OPENCL" unseen
    [[ $(grep -c 'warning: OpenCL was not measured' <<<"$output") == 1 ]]
}

@test "the summary lists devices, kernels and copies, and names copies that outweigh the kernels" {
    hpcrun -o m -e gpu=opencl "$OPENCL" shuttling
    hpcreport --format json m >summary
    line=$(grep -n 'each step' "$PROGRAMS/gpu/opencl.c" | cut -d: -f1 | tail -n 1)
    [[ $(jq -c '.kernels[0] | [.name, .count]' summary) == '["churn",400]' ]]
    [[ $(jq -c '.copies[0] | [.line, .count, .bytes]' summary) == "[$line,400,$((400 << 24))]" ]]
    jq -e '.devices[0].operations == 801 and (.devices[0].busy_seconds / .total - 1 | fabs) < 0.01' summary
    [[ $(jq -r '.findings[] | select(.kind == "gpu transfer").text' summary) == *"(opencl.c:$line) copies 6.25 GiB to the device"* ]]
    hpcreport m | grep -q '^GPU: .* #0 busy'
}

@test "the host's function that keeps the device idle is named, with or without -t" {
    for options in --detailed '-t -e REALTIME -e gpu=opencl'; do
        rm -rf m m-database
        # shellcheck disable=SC2086
        hpcrun -o m $options "$OPENCL" starved
        hpcreport --format json m | jq '.findings[] | select(.kind == "gpu idle")' >finding
        [[ $(jq -r .place.function finding) == prepare_input ]]
        between 0.3 "$(jq .saving_seconds finding)" 1e9
    done
}

@test "a stream in HPCToolkit's database is no idle thread" {
    need_samples
    run -0 hpcreport --view ranks "$SAMPLES/loops-cuda/database"
    [[ $output == *'GPU stream'* && $output != *idle* ]]
}
