load ../helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile call_paths/oracle.c -shared -fPIC -lunwind -ldl
    # shellcheck disable=SC2046 # One word for each flag.
    compile call_paths/traced_paths.c "$BUILD/obj/libcommon.a" $(pkg-config --cflags --libs glib-2.0 zlib) -lm
}

# agrees COMMAND...: hpcrun has recorded each of the paths that libunwind found, in as many runs as
# 4,000 of them take.
agrees() {
    local compared=0 count
    while ((compared < 4000)); do
        rm -rf m
        timeout 100 env LD_PRELOAD="$BATS_FILE_TMPDIR/oracle" hpcrun -q -o m -r -t -e REALTIME@200 "$@" >/dev/null
        "$BATS_FILE_TMPDIR/traced_paths" m/*.hpcrun | sort >ours
        sort oracle | comm -23 - ours | diff /dev/null -
        count=$(wc -l <oracle)
        ((count > 0))
        ((compared += count))
    done
}

@test "paths through a thousand random chains of calls are libunwind's, frame for frame" {
    PROGRAMS=$ROOT/tests/bench compile detour.c -fomit-frame-pointer
    agrees ./detour 24 1
}

# Of a version that it does not know, hpcrun shows the native frames.
@test "paths in the Python interpreter and its extension modules are libunwind's" {
    # shellcheck disable=SC2046 # One word for each flag.
    compile python/host.c -DCLAIMED_VERSION=0 -rdynamic $(/usr/bin/python3-config --embed --includes --ldflags)
    agrees ./host 'call(int)
import decimal, json, re, time, zlib
while time.process_time() < 1.5:
    rows = [{"n": str(decimal.Decimal(i).sqrt()), "list": list(range(i))} for i in range(100)]
    text = json.dumps(sorted(rows, key=lambda row: row["n"]))
    json.loads(re.sub("[0-4]+", lambda digits: digits[0], zlib.decompress(zlib.compress(text.encode())).decode()))'
}
