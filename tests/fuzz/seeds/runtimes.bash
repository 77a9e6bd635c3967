seeds_python_lines() {
    /usr/bin/python3 -c 'import json.decoder, sys
for name, value in vars(json.decoder).items():
    if hasattr(value, "__code__"):
        open(f"{sys.argv[1]}/{name}", "wb").write(value.__code__.co_linetable)' "$1"
}

seeds_python_source() {
    cp "$PROGRAMS"/python/*.py "$1"
}

# A jitdump file has its header, one function, and that function's move.
seeds_code_list() {
    printf '7f00001000 40 JS:*fib a.js:1:13\n0x00007f0000002000 0x0000000000000100 long A.f(int)\r\n' >"$1/map"
    /usr/bin/python3 -c 'import struct, sys
sys.stdout.buffer.write(struct.pack("<3I28x 2IQ16x3Q8s 2IQ16x4Q", 0x4a695444, 1, 40,
    0, 64, 5, 4096, 4, 1, b"fib", 1, 64, 6, 4096, 8192, 4, 1))' >"$1/dump"
}
