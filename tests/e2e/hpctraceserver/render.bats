load ../helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" && compile png_colors.c -lpng && weave db 4 2 2400
}

FIRST=3d76b5 SECOND=f0923b THIRD=4fa463 NOTHING=f1f2f4

# draw OPTION...: prints the picture's size and colours.
draw() {
    [[ $(hpctraceserver --render a.png "$@" "$BATS_FILE_TMPDIR/db") == a.png ]]
    "$BATS_FILE_TMPDIR/png_colors" a.png
}

# share COLOR < COLORS: its percentage of the plot, whose colours are those of the legend.
share() {
    awk -v color="$1" 'NR > 1 && $2 > 500 && $1 !~ /^(ffffff|60666d|202428)$/ { all += $2; if ($1 == color) part = $2 }
        END { print 100 * part / all }'
}

@test "a function fills the share of the picture that it has of the time" {
    draw --depth 3 >colors
    folded=$(hpcreport --format folded "$BATS_FILE_TMPDIR/db")
    between -1 "$(awk "BEGIN { print $(share $FIRST <colors) - $(percent Forces <<<"$folded") }")" 1
    between -1 "$(awk "BEGIN { print $(share $SECOND <colors) - $(percent MPI_Allreduce <<<"$folded") }")" 1
}

@test "--depth, --hide and --focus choose the frames" {
    between 99 "$(draw --depth 1 | share $FIRST)" 100
    between 99 "$(draw --depth 3 --hide '^(md::|[^ms])' | share $FIRST)" 100
    between 70 "$(draw --focus MPI_Allreduce | share $NOTHING)" 80
}

@test "--rank, --thread and --time choose the lines and the window" {
    draw --rank 2 --thread 0 --time 0.35:0.45 >colors # It waits from 0.26 s to 0.49 s.
    between 95 "$(share $FIRST <colors)" 100
    run -1 grep -E "^($SECOND|$THIRD)" colors
}

@test "the picture has the size that was asked for, with more lines than rows too" {
    [[ $(draw --width 700 --height 500 | head -n 1) == '700 500' ]]
    weave many 1500 2 20
    hpctraceserver --render - --width 640 --height 400 many >many.png
    [[ $("$BATS_FILE_TMPDIR/png_colors" many.png | head -n 1) == '640 400' ]]
}

@test "threads without a sample are drawn only when asked for" {
    # shellcheck disable=SC2016 # The inner shell expands it.
    hpcrun -q -t -e CPUTIME@20000 -o m bash -c 'for i in {1..16}; do /bin/true; done; for i in {1..200000}; do : $i; done'
    height() { hpctraceserver --render - "$@" m >a.png && "$BATS_FILE_TMPDIR/png_colors" a.png | awk 'NR == 1 { print $2 }'; }
    (($(height --thread 0-99) > $(height) + 100))
}

@test "a failure names its cause and leaves no file" {
    cp -R "$BATS_FILE_TMPDIR/db" .
    run -2 hpctraceserver --render a.png --rank 99 db
    run -2 hpctraceserver --depth 2 db
    [[ $output == *'--depth goes with --render'* ]]
    run -1 hpctraceserver --render missing/a.png db
    run -1 hpctraceserver --render /dev/full db
    [[ $output == *'No space left'* ]]
    rm db/trace.db
    run -1 hpctraceserver --render a.png db
    [[ $output == *"measure with 'hpcrun -t'"* && ! -e a.png ]]
}
