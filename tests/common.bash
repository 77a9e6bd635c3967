# Shared by the end-to-end tests, the fuzzers' seeds and the benchmarks.
ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
BUILD=${HPCLITE_BUILD:-$ROOT/build}
PROGRAMS=$ROOT/tests/programs
# shellcheck disable=SC2034 # Used by the files that load this one.
SAMPLES=$ROOT/../shared/data/hpctoolkit
export PATH=${HPCLITE_TOOLS:-$BUILD}/bin:$BUILD/bin:$PATH
unset DEBUGINFOD_URLS # Debian's profile names a public server.

# Lets Open MPI start any number of ranks on this host, for any user, without using the network.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader \
    OMPI_MCA_oob_tcp_if_include=lo PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
    PRTE_MCA_hwloc_default_binding_policy=none PRTE_MCA_if_include=lo

# ranks N COMMAND...: without leak checks, since Open MPI leaks.
ranks() {
    ASAN_OPTIONS=detect_leaks=0 timeout -k 5 100 mpirun -n "$@"
}

# compile SOURCE [FLAG...]: builds $PROGRAMS/SOURCE into this folder, named after the source
# unless a flag says -o. COMPILER overrides the compiler that goes with the suffix.
compile() {
    local source=$PROGRAMS/$1 name=${1##*/} compiler=gcc
    shift
    case $source in
    *.cpp) compiler=g++ ;;
    *.f90) compiler=gfortran ;;
    esac
    [[ " $* " == *" -o "* ]] || set -- -o "${name%.*}" "$@"
    "${COMPILER:-$compiler}" -O2 -g -pthread -D_GNU_SOURCE= -I"$ROOT" "$source" "$@"
}

# ignore_load DATABASE: what others took of the CPUs would make the summary keep silent.
ignore_load() {
    jq 'del(.profiles[].preempted_ns)' "$1/run.json" >edited && mv edited "$1/run.json"
}

# weave FOLDER RANKS THREADS RECORDS: writes a made-up database; see bench/tools/weave.c.
weave() {
    "$BUILD/tests/bench/tools/weave" "$@"
}

# cost PATTERN < FOLDED: the sum over the call paths that match the extended regular expression.
cost() {
    { grep -E -- "$1" || true; } | awk '{ sum += $NF } END { printf "%.0f\n", sum }'
}

# percent PATTERN < FOLDED: those paths' share of the whole.
percent() {
    local folded
    folded=$(cat)
    awk -v part="$(cost "$1" <<<"$folded")" -v whole="$(cost . <<<"$folded")" \
        'BEGIN { if (whole) printf "%.3f\n", 100 * part / whole }'
}

# all_samples DATABASE, partial_samples DATABASE: how many were taken.
all_samples() {
    jq '[.metrics[].samples] | add' "$1/run.json"
}

partial_samples() {
    jq '[.profiles[] | to_entries[] | select(.key | startswith("partial_")).value] | add // 0' "$1/run.json"
}

# measure_every_result DIRECTORY: short runs that have locks, files, memory, loops and Python, and
# messages and a GPU's streams where this machine can make them.
measure_every_result() {
    compile sources/holders.c -fopenmp
    compile healthy/product.c
    compile sources/peaks.c
    hpcrun -q -o "$1" --detailed ./holders mutex >/dev/null
    hpcrun -q -o "$1" --detailed ./product
    hpcrun -q -o "$1" -e MEMLEAK ./peaks blocks >/dev/null
    hpcrun -q -o "$1" --detailed /usr/bin/python3 -SIc 'import time
def save(): open("saved", "wb").write(bytes(999)); time.sleep(0.1)
save()'
    if command -v mpicc >/dev/null; then
        COMPILER=mpicc compile mpi/patterns.c -w -O0
        ranks 3 hpcrun -q -o "$1" -e MPI ./patterns >/dev/null 2>&1 || (($? == 3))
    fi
    if [[ -e /etc/OpenCL/vendors/pocl.icd ]]; then
        compile gpu/opencl.c -O0 -lOpenCL
        OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=$PWD/pocl POCL_MAX_PTHREAD_COUNT=2 \
            hpcrun -q -o "$1" -t -e gpu=opencl ./opencl exact >/dev/null
    fi
}
