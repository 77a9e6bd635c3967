# The HTTP front on a shared machine: who gets an answer, and what a bad request can do.
load ../helpers
load http

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    start_viewer hpctraceserver "$DB"
    ORIGIN=http://127.0.0.1:$PORT
    FOLDER=${URL#"$ORIGIN"}
}

# status_of CURL_ARGUMENT...: the body lands in the file `body`.
status_of() {
    : >body
    curl -s --noproxy '*' --path-as-is -m 60 -o body -w '%{http_code}' "$@" || true
}

@test "it listens on loopback alone" {
    addresses=$(awk -v port="$(printf ':%04X$' "$PORT")" '$4 == "0A" && $2 ~ port { print $2 }' /proc/net/tcp*)
    [[ $addresses == 0100007F:???? ]]
}

@test "every request needs the token, which is new each time" {
    [[ $FOLDER =~ ^/[0-9a-f]{32}/$ ]]
    for path in "" main.js style/theme.css api/run api/summary api/rows api/tile; do
        [[ $(status_of "$URL$path") == 200 ]]
        for wrong in / "${FOLDER:0:32}/" "${FOLDER:0:32}x/" "${FOLDER:0:33}0/" "/x$FOLDER"; do
            [[ $(status_of "$ORIGIN$wrong$path") == 403 ]]
            run ! grep -q -e weave -e "${FOLDER:1:32}" body
        done
    done
    stop_viewer
    start_viewer hpctraceserver "$DB"
    [[ $URL != *"$FOLDER" ]]
}

@test "the address works without its last slash" {
    [[ $(status_of -L "${URL%/}") == 200 ]]
    grep -q main.js body
}

@test "the Host header must name loopback, on any port, as through ssh -L" {
    for host in localhost localhost:8080 LOCALHOST:1 127.0.0.1:65535 '[::1]:9000'; do
        [[ $(status_of -H "Host: $host" "${URL}api/run") == 200 ]]
    done
    for host in "" "example.invalid:$PORT" localhost.example.invalid 127.0.0.1.example.invalid \
        localhost:80@example.invalid xlocalhost; do
        [[ $(status_of -H "Host:${host:+ $host}" "${URL}api/run") == 40[03] ]]
    done
}

@test "no path or parameter reaches a file or a database that was not named" {
    echo 'const secret = 1;' >secret.js
    up=$(printf '../%.0s' {1..20})
    for path in "$up$PWD/secret.js" "${up//../%2e%2e}$PWD/secret.js" "$PWD/secret.js" \
        core/../main.js core meta.db; do
        [[ $(status_of "$URL$path") == 404 ]]
    done
    for query in "text?file=$PWD/secret.js" "text?file=$up$PWD/secret.js" "run?database=1" \
        "run?database=-1" "run?database=$DB"; do
        [[ $(status_of "${URL}api/$query") == 400 ]]
    done
}

@test "replies forbid foreign scripts, framing, caching and referrers" {
    [[ $(status_of -D headers "$URL") == 200 ]]
    grep -q "^Content-Security-Policy: default-src 'none'; script-src 'self';.*frame-ancestors 'none'" headers
    grep -q '^Referrer-Policy: no-referrer' headers
    grep -q '^X-Content-Type-Options: nosniff' headers
    grep -q '^Cache-Control: no-store' headers
    run ! grep -qi -e unsafe -e '^Access-Control' -e '^Set-Cookie' headers
}

@test "a bad parameter is refused with its name" {
    while read -r query named; do
        [[ $(status_of "${URL}api/$query") == 400 ]]
        grep -q -- "$named" body
    done <<'END'
tile?width=0 width
tile?width=4097 width
tile?rows=99999999999999999999 rows
tile?from=5&to=5 to
tile?ranks=x rank
rows?view=sideways top-down
rows?row=0.9999 no row
rows?row=0..0 no row
rows?open=id&id=4000000000 id
rows?open=id&view=bottom-up&id=1.x id
rows?open=search&text=%ff UTF-8
summary?metric=joules REALTIME
summary?time=soon time
spread?row=-1 no row
lines source file
END
}

@test "oversized and malformed requests are refused, and the server goes on" {
    long=$(head -c 100000 /dev/zero | tr '\0' a)
    [[ $(status_of "${URL}api/run?$long") != 200 ]]
    [[ $(status_of -H "X-Long: $long" "${URL}api/run") != 200 ]]
    [[ $(status_of -d x "${URL}api/run") == 405 ]]
    [[ $(status_of -X GET -d "$long" "${URL}api/run") != 200 ]]
    for request in 'GET\r\n\r\n' "GET $FOLDER HTTP/9.9\r\n\r\n" 'GET  HTTP/1.1\r\n\r\n' \
        "GET $FOLDER HTTP/1.1\r\nHost: localhost\r\nContent-Length: -1\r\n\r\n"; do
        exec {socket}<>"/dev/tcp/127.0.0.1/$PORT"
        (printf '%b' "$request" >&"$socket") || true # The server may hang up after the first line.
        read -r -t 60 -u "$socket" answer || answer=
        [[ $answer != *" 200 "* ]]
        exec {socket}>&-
    done
    [[ $(status_of "${URL}api/run") == 200 ]]
}

@test "stalled and abandoned requests hold nobody up, and are dropped" {
    exec {binary}<>"/dev/tcp/127.0.0.1/$PORT"
    (printf '\0\1\2\r\n\r\n' >&"$binary") || true
    for _ in {1..20}; do
        exec {stalled}<>"/dev/tcp/127.0.0.1/$PORT"
        printf 'GET %s HTTP/1.1\r\nHo' "$FOLDER" >&"$stalled"
        exec {abandoned}<>"/dev/tcp/127.0.0.1/$PORT"
        printf 'GET %sapi/tile?width=4096 HTTP/1.1\r\nHost: localhost\r\n\r\n' "$FOLDER" >&"$abandoned"
        exec {abandoned}>&-
    done
    [[ $(status_of "${URL}api/tile") == 200 ]]
    timeout 60 cat <&"$stalled"
    [[ $(timeout 60 cat <&"$binary") != *" 200 "* ]]
}

@test "many of the largest requests at once fit a cap on memory" {
    need_memory_cap
    stop_viewer
    weave many 512 1 10
    start_viewer prlimit --as=$((500 << 20)) --stack=$((8 << 20)): hpctraceserver -j 2 many
    for _ in {1..80}; do exec {stalled}<>"/dev/tcp/127.0.0.1/$PORT"; done
    curl -sf --fail-early --noproxy '*' --compressed -Z --parallel-immediate -o 'tile#1' \
        "${URL}api/tile?width=4096&n=[1-40]"
    cmp tile1 tile40
}

@test "another user cannot take all the connections" {
    need_root
    # shellcheck disable=SC2016 # The inner shell expands it.
    coproc setpriv --reuid 65534 bash -c \
        'for _ in {1..300}; do exec {held}<>"/dev/tcp/127.0.0.1/$0"; done; echo; read -r' "$PORT" 3>&-
    read -r -u "${COPROC[0]}"
    status=$(status_of "${URL}api/run")
    echo >&"${COPROC[1]}"
    [[ $status == 200 ]]
}
