# What our own code is worth where it stands in for a library. Below 1.5x, it should go.

# worth PIECE FILE COMMAND...: the command's CPU time, and what it would be with the library.
worth() {
    local TIMEFORMAT='%3U %3S' own added
    own=$(for _ in {1..5}; do { time "${@:3}" >/dev/null 2>&1; } 2>&1; done | awk '{ print 1000 * ($1 + $2) }' | median)
    added=$(for _ in {1..5}; do "$BENCH_TOOLS/substitutes" "$1" "$2"; done | median)
    figure "$1, ${2##*/}" "$(awk -v own="$own" -v added="$added" \
        'BEGIN { printf "%.0f ms, with the library %.0f ms: %.1fx", own, own + added, 1 + added / own }')"
}

bench_substitutes() {
    title "bounds of code without unwind tables, in CPU time; the library is charged for one pass only"
    if [[ $(uname -m) == x86_64 ]] && available "$(library liblammps.so.0)"; then
        strip_bare "$(library liblammps.so.0)" liblammps.so.0 -R .eh_frame -R .eh_frame_hdr
        worth decode liblammps.so.0 hpcfnbounds liblammps.so.0
    fi

    title "merge with the structure of a whole binary, as HPCToolkit writes them, in CPU time"
    available python3.11d || return 0
    hpcrun -q -o m python3.11d -c 'sum(i * i for i in range(3000000))'
    hpcstruct-lite m >/dev/null
    hpcstruct-lite --nocache -o whole.hpcstruct /usr/bin/python3.11d >/dev/null
    worth skim whole.hpcstruct hpcmerge -j 1 -S whole.hpcstruct --force -o db m
}
