#!/usr/bin/env bats
load ../helpers

@test "every parser survives a short, seeded fuzzing run" {
    need built-fuzzers test -d "$BUILD/fuzz/tests/fuzz"
    "$ROOT/tests/fuzz/run" -runs=2000
}
