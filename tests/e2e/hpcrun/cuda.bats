#!/usr/bin/env bats
# What can be tested of CUDA without a GPU, with NVIDIA's real libraries. tests/gpu has the rest.
load ../helpers

header() {
    compgen -G "$TOOLKIT/include/$1" || compgen -G "$TOOLKIT/*/*/include/$1"
}

setup() {
    TOOLKIT=${CUDA_HOME:-$(dirname "$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)")/..}
    need cuda-toolkit test -n "$(header cupti.h)"
    cd "$BATS_TEST_TMPDIR" || return
}

need_no_driver() {
    need no-nvidia-driver fails python3 -c 'import ctypes; ctypes.CDLL("libcuda.so.1")' 2>/dev/null
}

@test "without a driver there is one message, and the program runs as alone" {
    need_no_driver
    need nvcc command -v nvcc
    nvcc -o cuda "$PROGRAMS/gpu/cuda.cu" -ldl
    run -3 ./cuda exact
    alone=$output
    run -3 --separate-stderr hpcrun -q -o m -e gpu=nvidia ./cuda exact
    # shellcheck disable=SC2154
    [[ $output == "$alone" && $stderr == "hpcrun: warning: CUDA is not measured: this machine has no NVIDIA driver (libcuda.so.1)" ]]
}

@test "CUPTI's refusal is explained once, to a program that goes on" {
    need_no_driver
    # The program does what the driver would.
    run -0 hpcrun -q -o m --detailed python3 -c 'import ctypes, os
start = ctypes.CDLL(os.environ["CUDA_INJECTION64_PATH"]).InitializeInjection
print(start() + start())'
    [[ ${#lines[@]} == 2 && ${lines[1]} == 2 ]]
    [[ ${lines[0]} == 'hpcrun: warning: CUDA is not measured: CUPTI finds no driver'*'(CUPTI_ERROR_'* ]]
}

@test "another tool's injection is left in place" {
    export CUDA_INJECTION64_PATH=/their/tool.so
    run -0 hpcrun -q -o m --detailed printenv CUDA_INJECTION64_PATH
    [[ ${#lines[@]} == 2 && ${lines[0]} == *'another tool'* && ${lines[1]} == /their/tool.so ]]
}

@test "the missing driver is not mentioned to one who asks for OpenCL" {
    need pocl test -e /etc/OpenCL/vendors/pocl.icd
    run -0 hpcrun -q -o m --detailed -e gpu=opencl true
    [[ $output != *CUDA* ]]
}

@test "NVTX's ranges are frames above the operations that are issued in them" {
    need pocl test -e /etc/OpenCL/vendors/pocl.icd
    compile gpu/ranges.c -I"$(dirname "$(header nvtx3)")" -lOpenCL -ldl
    OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=cache hpcrun -o m --detailed ./ranges
    diff - <(hpcreport --format folded --metric GKER:COUNT m | LC_ALL=C sort) <<END
main;launch;<gpu kernel>;churn 1
main;launch;step;<gpu kernel>;churn 1
main;launch;step;smooth;<gpu kernel>;churn 1
END
}

@test "the list of events says that CUDA has not run on a GPU" {
    hpcrun -L | grep -q 'gpu=cuda .*has not run on a GPU'
}
