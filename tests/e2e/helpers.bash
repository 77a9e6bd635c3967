# Loaded by every end-to-end test. Each test runs in an empty folder of its own, with the tools on PATH.
bats_require_minimum_version 1.5.0

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
BUILD=${HPCLITE_BUILD:-$ROOT/build}
PROGRAMS=$ROOT/tests/programs
SAMPLES=$ROOT/../shared/data/hpctoolkit
export PATH=${HPCLITE_TOOLS:-$BUILD}/bin:$BUILD/bin:$PATH
export BATS_TEST_TIMEOUT=120

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# compile SOURCE [FLAG...]: builds tests/programs/SOURCE into this folder, named after the source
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

# Skips the test without HPCToolkit's sample data, which is kept outside the repository.
need_samples() {
    [[ -d $SAMPLES ]] || skip "HPCToolkit's sample data is not beside the repository"
}

need_mpi() {
    [[ -e $BUILD/lib/hpclite/libhpclite_mpi.so ]] || skip "built without MPI"
}

# ranks N COMMAND...: runs N ranks on this host, however few cores it has, over shared memory.
ranks() {
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
        OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader \
        OMPI_MCA_oob_tcp_if_include=lo timeout -k 5 100 mpirun -n "$@"
}

# between LOW VALUE HIGH
between() {
    awk -v low="$1" -v value="$2" -v high="$3" \
        'BEGIN { exit !(value ~ /^-?[0-9.]/ && low <= value + 0 && value + 0 <= high) }' && return
    echo "expected a number from $1 to $3, got '$2'" >&2
    return 1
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
