# Programs whose binaries are far larger than what a run touches of them.

# race_first_report TITLE COMMAND...: samples at 1 kHz.
race_first_report() {
    local peers=()
    hpcrun -q -e task-clock@f1000 -o m "${@:2}" &>output
    if available perf && perf record -q -e task-clock -F 1000 --call-graph dwarf -o perf.data "${@:2}" &>output; then
        peers=('perf report' 'perf report --no-inline --stdio -i perf.data')
    fi
    title "the first report of $1"
    race -n 5 -p 'rm -rf m/structs m-database' hpcreport 'hpcreport m' "${peers[@]}"
    hpcmerge -o db m >/dev/null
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
    race -n 7 -p 'rm -rf profile m' alone "${browser[*]}" hpcrun "hpcrun -q -o m ${browser[*]}"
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
