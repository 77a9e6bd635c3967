# What an exported page holds. The tests in browser.bats files open one.
load ../helpers

# part ID FILTER: some of the page's data, which is a zlib stream in base 64.
part() {
    sed -n "s/.* id=\"$1\">\([^<]*\)<.*/\1/p" page.html | base64 -d |
        python3 -c 'import sys, zlib; sys.stdout.buffer.write(zlib.decompress(sys.stdin.buffer.read()))' |
        jq -c "$2"
}

@test "the page refers to nothing outside itself, and no name is part of its markup" {
    weave db 4 2 500
    hpcreport --format html -o page.html db
    grep -q "Content-Security-Policy\" content=\"default-src 'none'" page.html
    [[ $(grep -oE '(src|href)="[^"]{5}' page.html | cut -d'"' -f2 | sort -u) == data: ]]
    run ! grep -e 'alert(1)' -e pair_energy page.html
    part profile-0 '.withLibraries.views.functions.rows[].name' | grep -qF '<script>alert(1)</script>'
    hpcreport --format html db | cmp - page.html
}

@test "the page names the options that narrowed it" {
    weave db 4 2 500
    hpcreport --format html --rank 1-2 --hide 'opal*' --depth 3 -o page.html db
    [[ $(part snapshot .run.selection) == '"--rank 1-2 --hide opal*"' ]]
    part snapshot .run.omissions | grep -q 'depth 3.*4 of 4 threads'
    [[ $(part profile-0 '[.withLibraries.views["top-down"].rows[1:][].name]') == '["<program root>","main","step"]' ]]
    total=$(hpcreport --format json --rank 1-2 db | jq .total)
    between 0.999 "$(part profile-0 ".withLibraries.views.calls.total / $total")" 1.001
}

@test "the page of a large run stays small, and says what it left out" {
    weave db 2500 2 100
    hpcreport --format html -o page.html db
    (($(stat -c %s page.html) < 9000000))
    part snapshot .run.omissions | grep -q '512 of 5000 threads'
    [[ $(part profile-0 '.withLibraries.views.calls.rows[0].spread | [.count, (.highs | length)]') == '[2500,64]' ]]
}

@test "a page that is cut still has the rows that its summary leads to" {
    compile ../bench/descent.c
    hpcrun -q -r -e IO -o m ./descent 6000
    hpcreport --format html -o page.html m
    part snapshot .run.omissions | grep -F 'only their costliest rows'
    (($(part profile-0 '.summary.hot_path | length') > 1))
    [[ $(part profile-0 '[.summary.hot_path[].context] -
        [.withoutLibraries.views["top-down"].rows[].contexts[]?[0]]') == '[]' ]]
}
