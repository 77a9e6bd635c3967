#!/usr/bin/env bats
# shellcheck disable=SC2154 # `run --separate-stderr` sets $stderr.
load report

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    compile report/ledger.c
    profile db -m 0 -e IO ./ledger
    export DB=$PWD/db
}

# costs_of NAME HPCREPORT_ARGUMENT...: inclusive and exclusive.
costs_of() {
    local name=$1
    shift
    ask "[.rows[] | select(.name == \"$name\") | [.inclusive, .exclusive]]" "$@" "$DB"
}

@test "folded gives each call path its exact cost, inlined calls included" {
    run -0 hpcreport --format folded "$DB"
    same "$(grep -v recurse <<<"$output")" '<thread root>;worker;leaf 4000
main;relay;leaf 200
main;leaf 100
main;nested 40
main;nested;tucked 35'
    same "$(cost recurse <<<"$output")" 50
}

@test "the total is the same in every view and format" {
    same "$(ask .total "$DB")" 4425
    same "$(hpcreport --format folded "$DB" | cost .)" 4425
    same "$(hpcreport --format folded --depth 1 "$DB" | cost .)" 4425
    same "$(hpcreport --format folded --min-percent 3 "$DB" | cost .)" 4425
    same "$(hpcreport --format folded --hide . "$DB" | cost .)" 4425
    same "$(ask '[.rows[] | select(.depth == 0).inclusive] | add' --view top-down "$DB")" 4425
    same "$(ask '[.rows[] | select(.depth == 0).exclusive] | add' --view bottom-up "$DB")" 4425
    for kind in function file module; do
        same "$(ask '[.rows[].exclusive] | add' --view flat --by $kind "$DB")" 4425
    done
    same "$(ask '([.rows[].exclusive] | add) + .without_line' --view source "$DB")" 4425
    same "$(ask '[.rows[].total] | add' --view ranks "$DB")" 4425
    same "$(hpcreport --view flat --format csv "$DB" | awk -F , '{ sum += $5 } END { print sum }')" 4425
}

@test "recursion is counted once, and an inlined call as a call" {
    same "$(costs_of recurse --view flat)" '[[50,50]]'
    same "$(costs_of nested --view flat)" '[[75,40]]'
    same "$(costs_of tucked --view flat)" '[[35,35]]'
    same "$(costs_of main --view flat)" '[[425,0]]'
}

@test "top-down rows carry their call site and their spread" {
    same "$(ask '.rows[] | select(.name == "leaf" and .inclusive == 100).call_line' --view top-down "$DB")" \
        "$(line_of 'the direct call' ledger.c)"
    same "$(ask '.rows[] | select(.name == "worker") | [.min, .max]' --view top-down --thread 1-2 "$DB")" '[1000,3000]'
    same "$(ask '.rows[] | select(.name == "leaf") | [.min, (.mean | floor), .max]' --view flat "$DB")" '[300,1433,3000]'
    same "$(ask '[.rows[] | select(.name == "leaf" or .name == "worker").deviation | floor]' --view flat "$DB")" '[1144,1247]'
    same "$(ask '[.rows[] | select(.kind == "line" and .function == "leaf") | [.min, .max]]' \
        --view top-down --thread 1,2 "$DB")" '[[1000,3000]]'
}

@test "bottom-up shares a function's cost among its callers" {
    same "$(ask '.rows[:4] | map([.depth, .name, .exclusive])' --view bottom-up --depth 2 "$DB")" \
        '[[0,"leaf",4300],[1,"worker",4000],[1,"relay",200],[1,"main",100]]'
}

@test "a chain of callers reaches the root, and shows a recursive call twice at most" {
    profile db -r -e IO "$BATS_FILE_TMPDIR/ledger"
    same "$(ask '[.rows[] | select(.exclusive > 0) | "\(.depth) \(.name) \(.exclusive)"] | join(", ")' \
        --view bottom-up --focus recurse db)" \
        '0 recurse 50, 1 recurse 40, 2 recurse 30, 3 main 30, 4 <program root> 30, 2 main 10, 3 <program root> 10, 1 main 10, 2 <program root> 10'
}

@test "a loop's own cost has its inlined calls but not its inner loop" {
    same "$(costs_of "loop at ledger.c:$(line_of 'the outer loop' ledger.c)" --view loops)" '[[75,50]]'
    same "$(costs_of "loop at ledger.c:$(line_of 'the inner loop' ledger.c)" --view loops)" '[[25,25]]'
}

@test "the hot path ends at the costliest line" {
    same "$(ask '[.rows[].name] | join(" ")' --view hot-path "$DB")" \
        "<thread root> worker leaf ledger.c:$(line_of "the leaf's line" ledger.c)"
}

@test "the source view puts costs beside the text" {
    run -0 hpcreport --view source "$DB"
    grep -E "97\.2% +4300 +$(line_of "the leaf's line" ledger.c) +PUT\(count\);" <<<"$output"
    [[ $output != *'#include'* ]]
}

@test "the ranks view has every thread, and who created it" {
    same "$(ask '[.rows[] | [.thread, .total, .created_by]]' --view ranks "$DB")" \
        '[[0,425,null],[1,1000,"thread 0"],[2,3000,"thread 0"]]'
    hpcreport --view ranks "$DB" | grep -E 'thread 2 +3000 .*#{20} +created by thread 0 in main > spawn \(ledger.c:'
}

@test "--focus keeps the paths through a function, and --hide charges it to its caller" {
    same "$(hpcreport --format folded --focus relay "$DB")" 'main;relay;leaf 200'
    same "$(ask '[.total, .in_focus, (.rows[] | select(.name == "main").max)]' --view flat --focus relay "$DB")" '[4425,200,200]'
    same "$(hpcreport --format folded --hide relay "$DB" | grep '^main;leaf')" 'main;leaf 300'
    same "$(hpcreport --format folded --focus '*ela?' --focus tucked "$DB" | cost .)" 235
    run -0 --separate-stderr hpcreport --focus nothing_here "$DB"
    [[ $stderr == *'--focus matches no function'* ]]
}

@test "a name works as a pattern as it is shown, and a pattern that would never end is refused" {
    cp "$BATS_FILE_TMPDIR/ledger" renamed
    objcopy --strip-debug --redefine-sym relay=_ZN4GridIiEorEi --redefine-sym nested=_Z1ev \
        --redefine-sym recurse="$(printf 'a%.0s' {1..60})-b" renamed
    profile db -e IO ./renamed
    same "$(ask .in_focus --focus 'Grid::operator|' db)" 200
    same "$(ask .in_focus --focus 'e()' db)" 75
    same "$(ask .in_focus --focus '^(e|worker)$' db)" 4075
    run -2 timeout 60 hpcreport --focus '^(a|aa)+b' db
    [[ $output == *'takes too long to match'* ]]
}

@test "a focus that matches in every round of a recursion has the right spread in each" {
    cat >comb.c <<'END'
#include <pthread.h>
#include <unistd.h>
volatile long sum;
__attribute__((noinline)) void tooth(long size) { sum += write(1, "abc", size); }
__attribute__((noinline)) void down(int n, long size) { tooth(size); if (n > 1) down(n - 1, size); sum++; }
void *run(void *size) { down(300, (long)size); return 0; }
int main(void)
{
    pthread_t threads[2];
    for (long i = 0; i < 2; i++) pthread_create(&threads[i], 0, run, (void *)(2 + i));
    for (long i = 0; i < 2; i++) pthread_join(threads[i], 0);
}
END
    PROGRAMS=. compile comb.c -O1
    profile db -r -e IO ./comb >/dev/null
    same "$(ask '[.rows[] | select(.name == "down") | [.min, .max]] == [range(300; 0; -1) | [2 * ., 3 * .]]' \
        --view top-down --thread 1,2 --focus tooth db)" true
}

@test "code without a symbol is named by its module and address" {
    objcopy --strip-all "$BATS_FILE_TMPDIR/ledger" bare
    profile db -e IO ./bare
    local address
    address=$(nm "$BATS_FILE_TMPDIR/ledger" | sed -n 's/^0*\(.*\) T relay$/\1/p')
    same "$(ask '.rows[] | select(.inclusive == 200).name' --view flat db)" "bare+0x$address"
    same "$(ask .in_focus --focus "bare+0x$address" db)" 200
}

@test "--depth and --min-percent limit the rows" {
    same "$(ask '[.rows[].depth] | max' --view top-down --depth 2 "$DB")" 1
    same "$(ask '[.rows[].name] | sort' --view flat --min-percent 50 "$DB")" '["leaf","worker"]'
}

@test "a formula is computed from each row's sums" {
    same "$(ask '.rows[] | select(.name == "main") | [.inclusive, .["IO Bytes Read inclusive"], .["ratio inclusive"], .["ratio exclusive"]]' \
        --view flat --metric written --metric 'ratio = (read - 35) / written' "$DB")" '[425,885,2,null]'
    hpcreport --view flat --metric 'twice=2*written' "$DB" | grep -E ' 850 .*main'
}

@test "names of views and metrics go in any case or as a prefix, and a wrong one lists the choices" {
    same "$(ask '[.view, .metric.name]' --view BOT --metric 'io bytes r' "$DB")" '["bottom-up","IO Bytes Read"]'
    run -2 hpcreport --view sideways "$DB"
    [[ $output == *"'top-down', 'bottom-up'"* ]]
    run -2 hpcreport --metric cycles "$DB"
    [[ $output == *"'IO Bytes Read', 'IO Bytes Written'"* ]]
    run -2 hpcreport --metric io "$DB"
    [[ $output == *'could be any of'* ]]
}

@test "a choice that cannot be met is a usage error that says why" {
    run -2 hpcreport --thread 7 "$DB"
    [[ $output == *'no thread 7'*'from 0 to 2'* ]]
    run -2 hpcreport --rank 1-x "$DB"
    run -2 hpcreport --time 0:1 "$DB"
    [[ $output == *'hpcrun -t'* ]]
    run -2 hpcreport --fail-above 5 "$DB"
    run -2 hpcreport --min-percent 200 "$DB"
    run -2 hpcreport --format folded --metric 'x=read+written' "$DB"
}

@test "a closed pipe is quiet, and a full disk is not" {
    run --separate-stderr bash -c "trap '' PIPE; { sleep 0.2; hpcreport --view top-down '$DB'; } | true"
    same "$stderr" ''
    run -1 hpcreport -o /dev/full "$DB"
    [[ $output == *'No space left'* ]]
}
