load merge

# build COMPILER [FLAG...]: project/build/app, with project/older.c lying ready.
build() {
    mkdir -p project/src project/build
    cp "$PROGRAMS/merge/writes.c" project/src
    sed '1i // Every line moves.' project/src/writes.c >project/older.c
    touch -d '1 day ago' project/older.c
    (cd project && "$@" -O2 -g -pthread -o build/app src/writes.c)
    sleep 0.05 # Times of files go by the kernel's tick.
}

has_source() {
    cmp "$PROGRAMS/merge/writes.c" "$(find "$1/src" -name writes.c)"
}

lacks_source() {
    [ -z "$(find "$1" -name writes.c)" ]
}

@test "an older file that takes a source's place, before or after the run, is not shown" {
    for replace in mv 'cp -p' 'ln -sfr'; do
        rm -rf project before* after*
        build gcc
        measure before project/build/app
        $replace project/older.c project/src/writes.c
        measure after project/build/app
        for run in before after; do
            run -0 hpcmerge $run
            [[ $output == *"writes.c is newer than the measured build"* ]]
            lacks_source $run-database
        done
    done
}

@test "nor is one that comes with a folder or a link that takes the place of its own" {
    for replace in mv 'ln -sr'; do
        rm -rf project m m-database
        mkdir -p project/release
        sed 1d "$PROGRAMS/merge/writes.c" >project/release/writes.c
        build gcc
        measure m project/build/app
        mv project/src project/compiled
        $replace project/release project/src
        lacks_source "$(hpcmerge m)"
    done
}

@test "a source stays when its folder gains a file, or one that holds the binary too is opened up" {
    build gcc
    measure m project/build/app
    touch project/src/notes
    chmod a+rx project
    has_source "$(hpcmerge m)"
}

@test "a project that is unpacked before the run keeps its sources, even if the binary comes first" {
    build gcc
    touch -d '2 hours ago' project/src/writes.c
    touch -d '1 hour ago' project/build/app
    tar cf project.tar project
    rm -r project
    tar xf project.tar project/build
    sleep 0.05
    tar xf project.tar project/src
    measure m project/build/app
    has_source "$(hpcmerge m)"
}

@test "with a checksum, the text alone decides" {
    build clang -gdwarf-5
    measure m project/build/app
    mv project/older.c project/src/writes.c
    run -0 hpcmerge -R /=/ m
    [[ $output == *"writes.c differs from what was compiled"* ]]
    lacks_source m-database
    hpcmerge m
    cp "$PROGRAMS/merge/writes.c" project/src
    hpcmerge m
    has_source m-database
}

@test "a relative source is found from the binary's folder, from the run's, and with -R" {
    build gcc -ffile-prefix-map="$PWD/project"=.
    measure near project/build/app
    has_source "$(hpcmerge near)"
    cp project/build/app installed
    (cd project && measure ../within ../installed)
    has_source "$(hpcmerge within)"
    measure far ./installed
    lacks_source "$(hpcmerge far)"
    has_source "$(hpcmerge -R .=project far)"
    has_source "$(hpcmerge -R ./src=project/src -o db far)"
}

@test "of two different files that a relative path may mean, only a checksum chooses" {
    mkdir -p project/build/src
    echo 'int namesake;' >project/build/src/writes.c
    build gcc -ffile-prefix-map="$PWD/project"=.
    measure m project/build/app
    lacks_source "$(hpcmerge m)"
    build clang -gdwarf-5 -ffile-prefix-map="$PWD/project"=.
    measure sum project/build/app
    has_source "$(hpcmerge sum)"
}
