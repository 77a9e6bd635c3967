# Programs whose binaries are far larger than what a run touches of them.

# race_first_report TITLE COMMAND...: samples at 1 kHz.
race_first_report() {
    local peers=()
    hpcrun -q -e task-clock@f1000 -o m "${@:2}" &>output
    if available perf && perf record -q -e task-clock -F 1000 --call-graph dwarf -o perf.data "${@:2}" &>output; then
        peers=('perf report' 'perf report --no-inline --stdio -i perf.data')
        ! available samply || peers+=('samply import' 'samply import --save-only --unstable-presymbolicate perf.data')
    fi
    title "the first report of $1"
    race -n 5 -p 'rm -rf m/structs m-database' hpcreport 'hpcreport m' "${peers[@]}"
    hpcmerge --force -o db m >/dev/null
    figure 'partial paths' "$(partial_samples db) of $(all_samples db)"
}

# Without these flags it would use the network.
bench_chromium() {
    available chromium || return 0
    local browser=(chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
        --disable-component-update --disable-sync "--user-data-dir=$PWD/profile")
    ((EUID != 0)) || browser+=(--no-sandbox)
    browser+=(--dump-dom "file://$PWD/page.html")
    echo '<p id=p></p><script>p.textContent = [...Array(1000).keys()].map(Math.sqrt).join(" ")</script>' >page.html
    title "Chromium loads a page"
    race -n 31 -p 'rm -rf profile m' alone "${browser[*]}" hpcrun "hpcrun -q -o m ${browser[*]}"
    rm -rf profile m
    race_first_report Chromium "${browser[@]}"
}

bench_rustc() {
    available rustc || return 0
    cat >words.rs <<'END'
use std::collections::{BTreeMap, HashMap};
fn main() {
    let mut counts = HashMap::new();
    for word in std::env::args() {
        *counts.entry(word.to_lowercase()).or_insert(0u64) += 1;
    }
    println!("{:?}", counts.into_iter().collect::<BTreeMap<_, _>>());
}
END
    race_first_report 'rustc -O' rustc -O words.rs
}

bench_clang() {
    available clang++ && available /usr/include/eigen3 || return 0
    cat >solve.cpp <<'END'
#include <Eigen/LU>
Eigen::VectorXd solve(const Eigen::MatrixXd &a, const Eigen::VectorXd &b) { return (a * a).lu().solve(b); }
END
    race_first_report 'clang++ -O2 on Eigen code' clang++ -O2 -I/usr/include/eigen3 -c solve.cpp
}

bench_cc1plus() {
    local compiler
    read -ra compiler < <(prepare_compiler <"$ROOT/tests/programs/call_paths/containers.cpp")
    race_first_report "GCC's cc1plus" "${compiler[@]}"
}

# link_copies OUTPUT OBJECT...
link_copies() {
    g++ -fuse-ld=lld -Wl,--allow-multiple-definition -x c++ - -x none "${@:2}" -o "$1" <<'END'
extern long (*const __start_copies[])(), (*const __stop_copies[])();
int main() { for (auto copy = __start_copies; copy < __stop_copies; copy += 10) (*copy)(); }
END
}

# private_unit OBJECT FLAG...: each copy of it will keep its own instances of the templates.
private_unit() {
    g++ -O2 -g "${@:2}" -c "$BENCH/copied_unit.cpp" -o "$1"
    ld -r --force-group-allocation "$1" -o grouped.o
    objcopy --keep-global-symbol=none grouped.o "$1"
}

# copy_split_unit COUNT: of u000.o, each with an id and a .dwo file of its own.
copy_split_unit() {
    local id
    id=$(readelf --debug-dump=info,no-follow-links u000.o | sed -n 's/.*dwo_id *: 0x//p')
    python3 - "$id" "$1" <<'END'
import sys
old = int(sys.argv[1], 16).to_bytes(8, "little")
for copy in range(1, int(sys.argv[2])):
    for suffix in ".o", ".dwo":
        unit = open("u000" + suffix, "rb").read().replace(old, copy.to_bytes(8, "little"))
        open(f"u{copy:03}{suffix}", "wb").write(unit.replace(b"u000.dwo", b"u%03d.dwo" % copy))
END
}

bench_debug_info() {
    available ld.lld && available llvm-dwp || return 0
    local copies=450 objects
    private_unit whole.o
    mapfile -t objects < <(yes whole.o | head -n $copies)
    link_copies whole "${objects[@]}"
    race_first_report "a C++ program of $(du -m whole | cut -f 1) MB, nearly all debug information" ./whole
    rm -r m whole

    private_unit u000.o -gdwarf-4 -gsplit-dwarf -gno-pubnames
    copy_split_unit $copies
    link_copies split u???.o
    rm u???.o
    race_first_report "the same with $(du -mc ./*.dwo | sed -n '$s/\t.*//p') MB in .dwo files" ./split
    llvm-dwp ./*.dwo -o split.dwp
    rm -r m ./*.dwo
    race_first_report "the same with a package of $(du -m split.dwp | cut -f 1) MB" ./split
}
