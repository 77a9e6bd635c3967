load ../helpers
load call_paths

CROSS=aarch64-linux-gnu-gcc

setup_file() {
    type "$CROSS" qemu-aarch64 &>/dev/null || return 0
    MAKEFLAGS='' make -s -j2 -C "$ROOT" BUILD="$BATS_FILE_TMPDIR" CC="$CROSS" PAPI= MPI= CUDA= WERROR=1 \
        CFLAGS='-O1 -mbranch-protection=standard' "$BATS_FILE_TMPDIR/lib/hpclite/libhpcrun.so"
}

setup() {
    need_program "$CROSS" qemu-aarch64
    cd "$BATS_TEST_TMPDIR" || return
}

# emulate COMMAND...: as `profile`; it must end with $STATUS, or 0. The native launcher supplies the
# settings for the emulated preload.
# Binding is not lazy unless $BINDING says so: the walk cannot follow the PLT's first entry there.
emulate() {
    local settings
    rm -rf m db
    mapfile -t settings < <(hpcrun -q "${AT_START--ds}" -o m -e REALTIME@400 env | grep '^HPCRUN_')
    rm -r m/*
    env "${settings[@]}" timeout 60 qemu-aarch64 -cpu max,pauth-impdef=on -L /usr/aarch64-linux-gnu \
        -E "${BINDING-LD_BIND_NOW}=1" -E LD_PRELOAD="$BATS_FILE_TMPDIR/lib/hpclite/libhpcrun.so" "$@" >out || (($? == ${STATUS-0}))
    fold_paths
}

# walks SCENARIO PATTERN
walks() {
    emulate ./stacks "$1"
    share 70 "$2" 100
    hardly_partial
}

@test "AArch64 stacks with signed return addresses are walked" {
    COMPILER=$CROSS compile call_paths/stacks.c -fno-builtin -mbranch-protection=standard -fomit-frame-pointer
    walks plain "^main;plain;leaf[; ]"
    walks in_thread "${THREAD}start_routine;leaf[; ]|^main;in_thread;"
    walks on_alternate_stack "^main;on_alternate_stack;.*;outer_handler;.*;inner_handler;leaf[; ]"
    walks in_coroutine "^coroutine_body;leaf[; ]"
    walks through_plt "^main;through_plt[; ]"
    walks realigned "^main;realigned[; ]"
    walks generated "^main;generated;<generated code>;plain;leaf[; ]"
}

@test "AArch64 paths lead out of the dynamic loader's lazy binding" {
    COMPILER=$CROSS compile call_paths/stacks.c -fno-builtin -fomit-frame-pointer -Wl,-z,lazy
    BINDING=LD_BIND_NOT emulate ./stacks through_plt
    share 50 "^main;through_plt;[^;]+;" 100
}

@test "AArch64 code without tables is walked by its instructions" {
    COMPILER=$CROSS compile call_paths/stacks.c -fno-builtin -mbranch-protection=standard "${WITHOUT_TABLES[@]}"
    walks plain "^main;plain;leaf[; ]"
    walks through_plt "^main;through_plt[; ]"
}

@test "a crash on AArch64 is recorded, and still ends the program" {
    COMPILER=$CROSS compile life/ends.c -fno-optimize-sibling-calls -Wno-infinite-recursion
    ulimit -c 0
    STATUS=139 emulate ./ends crashes
    share 70 "^main;crashes;work" 100
    [[ $(jq -c '.processes[0] | [.end, .status]' db/run.json) == '["signal",11]' ]]
}

# facts_of KERNEL: its words, then its findings' kinds and reasons.
facts_of() {
    AT_START=-q emulate ./kernels 100 "$1"
    hpcreport --format json --focus "^$1\$" m | jq -r '[.loops[0].code, (.findings[] | .evidence.reason)] | join("; ")'
}

@test "AArch64 loops have their vector share, for NEON and SVE, and the findings that follow" {
    local build=(loops/kernels.c "$PROGRAMS/loops/driver.c" -o kernels -rdynamic -lm)
    COMPILER=$CROSS compile "${build[@]}"
    [ "$(facts_of polynomial)" = "scalar; flags" ]
    [ "$(facts_of dot)" = "scalar; reduction" ]
    [ "$(facts_of running_sum)" = scalar ]
    [ "$(facts_of fixed_length)" = 128-bit ]
    COMPILER=$CROSS compile "${build[@]}" -O3 -march=armv8.2-a+sve
    [ "$(facts_of gather)" = "SVE, gathers" ]
    [ "$(facts_of quotient)" = "SVE, divides" ]
    run -0 hpcreport --view instructions m
    [[ $output == *"SVE division"*"no mnemonics, strides or spills"* ]]
}
