# What a test may need of the machine. A test skips only through `need`, and only on a fact that is
# found without hpclite, so that a fault of ours never looks like a lack of the machine's.

# need NAME COMMAND...: skips the test unless the command succeeds. In CI the skip is a failure,
# unless tests/expected-skips.txt lists NAME. Not for setup_file, where bats 1.8 cannot skip.
need() {
    "${@:2}" >/dev/null || skip "needs $1"
}

fails() {
    ! "$@"
}

# need_program NAME...
need_program() {
    local name
    for name; do need "$name" command -v "$name"; done
}

need_samples() {
    need sample-data test -d "$SAMPLES"
}

need_mpi() {
    need mpi test -e "$BUILD/lib/hpclite/libhpclite_mpi.so"
}

need_x86() {
    need x86-64 test "$(uname -m)" = x86_64
}

need_root() {
    need root test "$EUID" = 0
}

is_sanitized() {
    [[ ${HPCLITE_TOOLS-} == *sanitized* ]]
}

# A sanitizer cannot run under a cap on memory.
need_memory_cap() {
    need no-sanitizer fails is_sanitized
}

# can_count software|kernel|hardware: asks the kernel for such perf events.
can_count() {
    local probe=$BATS_FILE_TMPDIR/can_count
    [[ -e $probe ]] || compile can_count.c -o "$probe" || exit
    "$probe" "$1"
}

# need_perf software|kernel|hardware
need_perf() {
    need "perf-$1-events" can_count "$1"
    [[ $1 != kernel ]] || need linux-6.1 sort -VC <<<"6.1"$'\n'"$(uname -r)"
}
