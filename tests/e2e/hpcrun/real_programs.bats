load ../helpers
load call_paths

# whole COMMAND...: under 0.1% of at least 2,000 samples are on partial paths.
whole() {
    timeout 100 hpcrun -q -o m -e REALTIME@200 "$@" >out
    fold_paths
    between 2000 "$(hpcreport --format json db | jq .run.samples)" 1e9
    share 0 "$PARTIAL" 0.1
}

@test "paths in Python are whole" {
    whole /usr/bin/python3 -c '
import argparse, asyncio, decimal, json, time
while time.process_time() < 0.6:
    json.loads(json.dumps([str(decimal.Decimal(i).sqrt()) for i in range(500)]))'
}

@test "paths in gzip are whole" {
    seq 3000000 >numbers
    whole gzip -9 -c numbers
}

@test "paths in C++ with exceptions and in Fortran with its library are whole" {
    compile call_paths/containers.cpp
    whole ./containers
    rm -r m db
    compile call_paths/arrays.f90
    whole ./arrays
}
