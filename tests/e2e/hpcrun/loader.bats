load ../helpers
load call_paths
load life

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile call_paths/loading.c -ldl
}

# plugins [FLAG...]
plugins() {
    compile call_paths/plugin.c -shared -fPIC -DNAME=first -o libfirst.so "$@"
    compile call_paths/plugin.c -shared -fPIC -DNAME=other -o libother.so "$@"
}

scenario() {
    profile "$BATS_FILE_TMPDIR/loading" "$1"
}

split_is_30_70() {
    share 22 ";use;run;first[; ]" 38
    share 62 ";use;run;other[; ]" 78
}

@test "a library at the address of a closed one gets its own samples" {
    plugins
    scenario reusing_addresses
    grep -q "same address" out
    split_is_30_70
}

@test "so it does without build ids, and when the closing bypasses our dlclose" {
    plugins -Wl,--build-id=none
    scenario closing_behind_our_back
    grep -q "same address" out
    split_is_30_70
}

@test "so it does where glibc cannot say what lies at an address" {
    plugins
    HPCRUN_READ_MAPS=1 scenario closing_behind_our_back
    split_is_30_70
}

@test "so it does when a constructor opened the first before hpcrun could start, as under -pg" {
    plugins
    compile call_paths/opener.c -shared -fPIC -DEARLY -o libopener.so
    compile call_paths/loading.c -pg -ldl -Wl,--no-as-needed ./libopener.so
    profile ./loading after_constructor
    split_is_30_70
}

@test "a library whose code was moved to anonymous memory is named, with or without its ELF header" {
    compile call_paths/moved_code.c -ldl
    for layout in separate-code noseparate-code; do
        plugins -Wl,-z,$layout
        HPCRUN_READ_MAPS=1 profile ./moved_code
        mostly "^main;run;first[; ]"
    done
}

@test "a library in a namespace of its own is named" {
    plugins
    scenario in_namespace
    mostly "^main;in_namespace;use;run;first[; ]"
    HPCRUN_READ_MAPS=1 scenario in_namespace
    mostly "^main;in_namespace;use;run;first[; ]"
}

@test "a library that is deleted before its first sample is named" {
    plugins
    scenario deleted
    mostly "^main;deleted;use;run;first[; ]"
}

@test "without privileges, such a library is named from a copy of its memory" {
    for build_id in sha1 none; do
        rm -rf m db
        plugins -Wl,--build-id=$build_id
        unprivileged hpcrun -q -o m -e CPUTIME@1000 "$BATS_FILE_TMPDIR/loading" deleted
        fold_paths
        mostly "^main;deleted;use;run;first[; ]"
    done
}

@test "a library that is replaced during the run is not named after its successor" {
    for build_id in sha1 none; do
        plugins -Wl,--build-id=$build_id
        scenario replaced
        split_is_30_70
    done
}

@test "a library that was opened by a relative path is named after a chdir" {
    plugins
    scenario after_chdir
    mostly "^main;after_chdir;use;run;first[; ]"
}

@test "dlopen follows its caller's RUNPATH and \$ORIGIN, even for a library that hpcrun has loaded too" {
    mkdir near
    compile call_paths/plugin.c -shared -fPIC -o near/liblzma.so.5
    compile call_paths/opener.c -shared -fPIC -o libopener.so -Wl,--enable-new-dtags,-rpath,"\$ORIGIN/near"
    scenario by_runpath
    mostly "^main;by_runpath;use;run;first[; ]"
}

@test "the vDSO is walked, and saved with the measurements" {
    scenario in_vdso
    mostly "^main;in_vdso[; ]"
    readelf --dyn-syms -W m/binaries/*-vdso | grep clock_gettime
}

@test "modules are named and kept when the program has used up its descriptors" {
    plugins
    scenario without_descriptors
    share 35 "^main;without_descriptors;use;run;first[; ]" 65
    ls m/binaries/*-vdso
    [[ ! $(echo m/binaries/*-libfirst.so) -ef libfirst.so ]]
    HPCRUN_READ_MAPS=1 scenario without_descriptors
    share 35 "^main;without_descriptors;use;run;first[; ]" 65
}

@test "ten thousand loads and unloads grow neither memory nor the measurement" {
    plugins
    EVENT=REALTIME@200 scenario many_cycles
    between 0 "$(head -n 1 out)" 2000
    between 1 "$(du -sk --exclude=structs m | cut -f 1)" 1500
    [[ $(find m/binaries -name '*.so' | wc -l) == 2 ]]
}

# bats test_tags=racy
@test "loads, unloads, throws, backtrace and malloc run side by side, with the program's own unwinder" {
    plugins
    compile call_paths/thrower.cpp -shared -fPIC -o libthrower.so
    unchanged "$BATS_FILE_TMPDIR/loading" storm
    grep libgcc_s measured
    fold_paths
    hardly_partial
}

@test "a run is named rightly after its program was overwritten in place, and so is a second run" {
    for build_id in sha1 none; do
        rm -rf m db
        compile call_paths/stacks.c -Wl,--build-id=$build_id -o app
        compile call_paths/stacks.c -Wl,--build-id=$build_id -Dleaf=edit -o edited
        hpcrun -q -o m -e CPUTIME@1000 ./app plain
        cat edited >app
        hpcrun -q -o m -e CPUTIME@1000 ./app plain
        rm app edited
        fold_paths
        share 40 "main;plain;leaf[; ]" 60
        share 40 "main;plain;edit[; ]" 60
    done
}

@test "a large program is copied by the end of a short run, and system libraries not at all" {
    compile call_paths/stacks.c -Wl,--build-id=none
    truncate -s 40M stacks
    hpcrun -q -o m -e CPUTIME@1000 ./stacks plain
    cmp stacks m/binaries/*-stacks
    echo overwritten >stacks
    touch m/binaries/*
    fold_paths
    mostly "main;plain;leaf[; ]"
    [[ -z $(find m/binaries -name '*libc*' -o -name '*.part' -o -type f -links +1) ]]
}

@test "the copy of a large program survives SIGKILL, and the program has no child to wait for" {
    compile call_paths/childless.c
    truncate -s 100M childless
    run -137 hpcrun -q -o m -e REALTIME@1000 ./childless
    eventually eval 'cmp -s childless m/binaries/*-childless'
}

@test "a program keeps its names whatever its folder and its file are called" {
    compile merge/writes.c
    for name in $'new\nline' $'return\r\t\e' 'app (deleted)' 'back\012slash' "$(printf 'long%.0s' {1..60})"; do
        mkdir "$name"
        cp writes "$name/$name"
        (
            cd "$name"
            hpcrun -q -e IO "./$name"
            rm "$name"
            [ "$(hpcreport --metric 'IO Bytes Written' --format folded hpctoolkit-* | cost 'main;first')" = 100 ]
        )
    done
}
