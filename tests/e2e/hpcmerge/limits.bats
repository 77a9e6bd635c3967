# Measurements and a database's own files beyond their limits, under a cap on time, and on memory
# where no sanitizer needs it all.
load ../helpers

STORED=$ROOT/tests/stored/2

capped() {
    (
        is_sanitized || ulimit -v "${MEMORY_KIB:-400000}"
        ulimit -t 10
        OMP_NUM_THREADS=1 "$@"
    )
}

# with_chunks KIND COUNT WORD...: a stored measurement that starts with so many more chunks.
with_chunks() {
    python3 -c 'import struct, sys
kind, count, *words = map(int, sys.argv[1:])
file = bytearray(sys.stdin.buffer.read())
start, size = struct.unpack_from("<IQ", file, 12)
chunks = struct.pack(f"<II{len(words)}Q", 8 * len(words), kind, *words) * count
file[start:start] = chunks
struct.pack_into("<Q", file, 16, size + len(chunks))
sys.stdout.buffer.write(file)' "$@" <"$STORED/records/0.hpcrun"
}

@test "a measurement with too many metrics or functions is named, and the others are merged" {
    mkdir m
    cp "$STORED/records/1.hpcrun" m
    with_chunks 2 100000 0 0 0 109 >m/metrics.hpcrun
    with_chunks 10 1 $((1 << 40)) 0 0 102 >m/functions.hpcrun
    run -0 capped hpcmerge -j1 -o db m
    [[ $output == *"metrics.hpcrun is damaged: it has more than 256 metrics, so its last"* ]]
    [[ $output == *"functions.hpcrun is damaged: it has more than 1048576 modules and logical"* ]]
    [[ $(hpcreport --format folded db) == '<module>;Solver.step 2000000' ]]
}

@test "a run.json with too many records, or too large a one, is left aside" {
    cp -r "$STORED/records-database" db
    python3 -c 'print("""{"processes": [{"command": "\\"]"},""" + "{}," * (1 << 24) + "{}]}")' >db/run.json
    run -0 capped hpcreport --format folded db
    [[ $output == *"run.json: it has more than 16777216 processes; going on without it"*Solver.step* ]]

    python3 -c 'print("""{"runs": [{"new": [""" + "{}," * (1 << 22) + "{}]}]}")' >db/run.json
    run -0 capped hpcreport --format folded db
    [[ $output == *"run.json: a record is larger than 1 MiB; going on without it"*Solver.step* ]]
}

@test "keyed values with too many names are refused, and so are more values than the file holds" {
    cp -r "$STORED/records-database" db
    printf '\1\0\0\4' | dd of=db/keyed_values.bin bs=1 seek=12 conv=notrunc status=none
    truncate -s 100M db/keyed_values.bin
    run -1 capped "$BUILD/tests/bench/tools/every_record" db
    [[ $output == *"keyed_values.bin has more than 67108864 names" ]]

    cp "$STORED/records-database/keyed_values.bin" db
    printf '\177' | dd of=db/keyed_values.bin bs=1 seek=23 conv=notrunc status=none
    run -1 capped "$BUILD/tests/bench/tools/every_record" db
    [[ $output == *"keyed_values.bin is damaged"* ]]
}

@test "a loop file beyond 1 GiB is refused, and the profile is still there" {
    cp -r "$STORED/records-database" db
    truncate -s $(((1 << 30) + 1)) db/loops.bin
    MEMORY_KIB=1400000 run -1 capped hpcreport --view instructions db
    [[ $output == *"loops.bin: it is larger than 1024 MiB"* ]]
    MEMORY_KIB=1400000 run -0 capped hpcreport db
    [[ $output == *Solver.step* ]]
}
