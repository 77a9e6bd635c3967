# What GPU measurement adds to a launch, on PoCL.

bench_launches() {
    export OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=$PWD/cache
    compile launches.c -lOpenCL
    ./launches 1 >/dev/null # PoCL compiles the kernel
    title 'a million OpenCL launches: each second more is a microsecond for each'
    race -n 3 -p 'rm -rf m' hpcrun 'hpcrun -q -o m -e gpu=opencl ./launches 1000000' \
        traced 'hpcrun -q -t -o m -e gpu=opencl ./launches 1000000' alone './launches 1000000'
}
