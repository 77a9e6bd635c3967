#!/usr/bin/env bats
load ../helpers

@test "every parser survives a short, seeded fuzzing run" {
    [[ -d $BUILD/fuzz/tests/fuzz ]] || skip "the fuzzers are not built: make fuzzers"
    "$ROOT/tests/fuzz/run" -runs=2000
}
