load ../helpers
load protocol

# The first line of a view of every trace, as a fingerprint of each: "TIME:ID" of its second record.
fingerprints() {
    client open db "$@" | awk 'NR > 1 { print $3 }' | xargs
}

@test "the URL comes first, then the port, and the tunnel names every port" {
    weave db 2 1 10
    start hpctraceserver -p 0 db
    [[ $(head -n 1 out) == http://127.0.0.1:* ]]
    grep -E "ssh( -L [0-9]+:127.0.0.1:[0-9]+){3} -N .+@" err
    grep -F -- "-L $PORT:127.0.0.1:$PORT" err
    finish
}

@test "every port is on loopback" {
    weave db 2 1 10
    start hpctraceserver -p 0 db
    read -ra numbers < <(grep -oE -- '-L [0-9]+' err | cut -c 4- | xargs)
    ((${#numbers[@]} == 3))
    for number in "${numbers[@]}"; do
        listeners=$(awk -v port="$(printf ':%04X$' "$number")" '$4 == "0A" && $2 ~ port { print $2 }' /proc/net/tcp*)
        [[ $listeners == 0100007F:???? ]]
    done
}

@test "DBOK lists ranks and threads in order" {
    weave both 2 2 10
    weave ranks 3 1 10
    weave threads 1 2 10
    start hpctraceserver -p 0 both ranks threads
    run -0 client open both open "$PWD/ranks/" open threads
    [[ ${lines[0]} == 'DBOK apart zlib 0,0 0,1 1,0 1,1' ]]
    [[ ${lines[1]} == 'DBOK apart zlib 0,-1 1,-1 2,-1' ]]
    [[ ${lines[2]} == 'DBOK apart zlib 0,-1 1,-1' ]]
    finish
}

@test "experiment.xml is well-formed, and gives a call path for every id that is sent" {
    weave db 2 2 300
    start hpctraceserver -p 0 db
    client open db data 0 4 0 end 4 1000 | tail -n +2 | grep -oE ':[0-9]+' | tr -d : | sort -u >ids
    gunzip experiment.xml.gz
    xmllint --noout experiment.xml
    [[ $(wc -l <ids) -gt 20 ]]
    run -1 grep -vxFf <(grep -oE ' it="[1-9][0-9]*"' experiment.xml | tr -dc '0-9\n') ids
    chain='//PF[@n=//Procedure[@n="step"]/@i]/C/PF[@n=//Procedure[@n="MPI_Allreduce"]/@i]'
    [[ $(xmllint --xpath "count($chain/S)" experiment.xml) == 9 ]]
}

@test "a wide view holds every record, and a narrow one a record for each pixel" {
    weave db 2 1 300
    start hpctraceserver -p 0 db
    [[ $(client open db data 1 2 0 end 1 300 | awk 'END { print $1, NF - 1 }') == '0 300' ]]
    [[ $(client open db data 0 1 500000000 1000000000 1 20 | awk 'END { print NF - 1 }') == 21 ]]
}

@test "with more traces than rows, row k shows trace k * N / H" {
    weave db 10 1 50
    start hpctraceserver -p 0 db
    read -ra all <<<"$(fingerprints data 0 10 0 end 10 100)"
    [[ $(fingerprints data 1 10 0 end 4 100) == "${all[1]} ${all[3]} ${all[5]} ${all[7]}" ]]
}

@test "-c off and -x 1 give the same records, plain and on one connection" {
    weave db 2 2 300
    start hpctraceserver -p 0 db
    client open db data 0 4 0 end 4 100 | tail -n +2 >compressed
    finish
    start hpctraceserver -p 0 -x 1 -c off db
    client open db data 0 4 0 end 4 100 >plain
    [[ $(head -n 1 plain) == 'DBOK inline plain '* ]]
    diff compressed <(tail -n +2 plain)
    finish
}

@test "a filter shows what any pattern matches, or hides it, until the next" {
    weave db 3 2 50
    start hpctraceserver -p 0 db
    read -ra all <<<"$(fingerprints data 0 6 0 end 9 100)"
    patterns=(2 0 2 2 1 1 1 1 1 0 0 0 0) # threads 0,1 and 2,1; and with strides of 0, thread 1,0
    [[ $(fingerprints filter 0 "${patterns[@]}" data 0 3 0 end 9 100) == "${all[1]} ${all[2]} ${all[5]}" ]]
    [[ $(fingerprints filter 1 "${patterns[@]}" data 0 3 0 end 9 100) == "${all[0]} ${all[3]} ${all[4]}" ]]
    [[ $(fingerprints filter 0 "${patterns[@]}" filter 1 0 data 0 6 0 end 9 100) == "${all[*]}" ]]
}

@test "seconds between two records do not wrap round" {
    weave db 1 1 4000
    start hpctraceserver -p 0 db
    client open db data 0 1 0 end 1 3 | tail -n 1 | tr ' ' '\n' | tail -n +2 | cut -d : -f 1 >instants
    sort -c -n -u instants
    between 12e9 "$(tail -n 1 instants)" 14e9
}

@test "only the databases on the command line open, and only with traces" {
    weave db 1 1 10
    weave other 1 1 10
    weave untraced 1 1 10
    rm untraced/trace.db
    start hpctraceserver -p 0 db untraced
    run -0 client open other open db/.. open '' open untraced open db
    [[ $output == $'NODB 0\nNODB 0\nNODB 0\nNODB 0\nDBOK apart zlib 0,-1' ]]
    finish
}

@test "a bad request drops that client, and the server goes on" {
    weave db 2 1 50
    start hpctraceserver -p 0 db
    data() { printf '44415441%08x%08x%016x%016x%08x%08x' "$@"; }
    for request in 58585858 4f50454e00010001ffff 464c54520000ffff "$(data 0 3 0 9 9 9)" "$(data 2 1 0 9 9 9)" \
        "$(data 0 2 9 0 9 9)" "$(data 0 2 0 $((2 ** 63 - 1)) 9 9)" "$(data 0 2 0 9 9 $((2 ** 31 - 1)))" \
        "$(data 0 2 0 9 $((2 ** 32 - 1)) 9)"; do
        client open db raw "$request" closed
    done
    client raw "$(data 0 1 0 9 9 9)" closed
    [[ $(grep -c 'dropped a client' err) == 10 ]]
    [[ $(client open db data 0 2 0 end 2 10 | wc -l) == 3 ]]
    finish
}

@test "clients that stall or stop reading hold up nobody, not even the end" {
    weave db 100 1 20000
    start hpctraceserver -p 0 -c off db
    "$BATS_FILE_TMPDIR/trace_client" "$PORT" open nothing raw 4f50 sleep 60 >refused 3>&- &
    stalled=$!
    "$BATS_FILE_TMPDIR/trace_client" "$PORT" open db \
        raw "$(printf '44415441%08x%08x%016x%016x%08x%08x' 0 100 0 $((10 ** 12)) 100 20000)" sleep 60 >opened 3>&- &
    deaf=$!
    until [[ -s refused && -s opened ]]; do sleep 0.02; done
    [[ $(client open db data 0 2 0 end 2 10 | wc -l) == 3 ]]
    finish
    kill "$stalled" "$deaf"
}

@test "another user is not served" {
    need_root
    weave db 1 1 10
    start hpctraceserver -p 0 -x 1 db
    # shellcheck disable=SC2016 # The inner shell expands it.
    ask=(bash -c 'exec 4<>"/dev/tcp/127.0.0.1/$0" && printf "OPEN\0\1\0\1\0\2db" >&4 && head -c 4 <&4' "$PORT")
    [[ $("${ask[@]}") == DBOK ]]
    [[ $(setpriv --reuid 65534 "${ask[@]}" || true) == '' ]]
    grep "another user's" err
    finish
}

@test "Ctrl-C ends the server well" {
    weave db 1 1 10
    start hpctraceserver -p 0 db
    kill -INT "$(pgrep -P "$SERVER")"
    wait "$SERVER"
}

@test "a port that is taken or privileged is refused" {
    weave db 1 1 10
    run -2 hpctraceserver -p 80 db
    [[ $output == *'from 1024 up'* ]]
    start hpctraceserver -p 0 db
    run -1 timeout 20 hpctraceserver -p "$PORT" db
    [[ $output == *"cannot listen on port $PORT"* ]]
}

@test "HPCToolkit's databases are served, those with empty traces too" {
    need_samples
    start hpctraceserver -p 0 "$SAMPLES"/*/database
    for traces in "$SAMPLES"/*/database/trace.db; do
        count=$(client open "${traces%/*}" | awk '{ print NF - 3 }')
        [[ $(client open "${traces%/*}" data 0 "$count" 0 end 999 500 | wc -l) == $((count + 1)) ]]
        zcat experiment.xml.gz | xmllint --noout -
    done
    finish
}
