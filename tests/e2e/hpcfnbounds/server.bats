load ../helpers

MAGIC=$((0x00f8f8f8)) INFO_MAGIC=$((0x00f9f9f9))
ACK=1 QUERY=2 QUERY_VAR=3 EXIT=4 OK=5 ERR=6

# word NUMBER: as eight little-endian bytes.
word() {
    for shift in 0 8 16 24 32 40 48 56; do
        printf %b "\\x$(printf %x $(($1 >> shift & 255)))"
    done
}

message() {
    word $(($1 << 32 | MAGIC))
    word "${2:-0}"
}

query() {
    message "$1" $((${#2} + 1))
    printf '%s\0' "$2"
}

# Serves stdin, and puts the answer's words in `words`.
serve() {
    timeout 60 hpcfnbounds -s 0 1 >answer
    read -ra words < <(od -An -v -td8 answer | xargs)
}

# is_message INDEX TYPE
is_message() {
    ((words[$1] == ($2 << 32 | MAGIC)))
}

@test "a query gets the cut points and the trailer, after a ping and a bad file" {
    compile structure/loops.c -no-pie -fno-pie
    serve < <(message $ACK && query $QUERY /nowhere && query $QUERY loops && message $EXIT && message $ACK)
    is_message 0 $ACK
    is_message 2 $ACK
    is_message 4 $ERR
    is_message 6 $ACK
    is_message 8 $OK
    count=$((words[9] - 1))
    diff <(printf '0x%x\n' "${words[@]:10:count}") <(hpcfnbounds -t loops | grep -o '^0x[0-9a-f]*')
    text=$(readelf -lW loops | awk '$1 == "LOAD" && / E / { print $3; exit }')
    trailer=("${words[@]:10+count}")
    [ "${trailer[*]:0:2} ${trailer[*]:3}" = "0 $((OK << 32 | INFO_MAGIC)) $count $((text)) 0" ]
}

@test "variables come as pairs, from the size that the environment asks for" {
    compile structure/symbols.c -shared -fPIC
    table=$((0x$(nm symbols | sed -n 's/ . large_table$//p')))
    serve < <(query $QUERY_VAR symbols)
    [ "${words[*]:3:4} ${words[-1]}" = "3 $table 4096 0 1" ]
    DATACENTRIC_MIN_BYTES=5000 serve < <(query $QUERY_VAR symbols)
    is_message 2 $OK
    [ "${words[*]:3:2}" = "1 0" ]
}

@test "the server answers for its own vDSO" {
    need vdso grep -qF '[vdso]' /proc/self/maps
    serve < <(query $QUERY '[vdso]')
    is_message 2 $OK
    ((words[3] > 3))
}

@test "a client that breaks the protocol is refused with the reason" {
    run -1 hpcfnbounds -s 0 1 <<<'certainly not a message'
    [[ $output == *"not a message"* ]]
    run -1 hpcfnbounds -s 0 1 < <(message 9)
    [[ $output == *"unknown type 9"* ]]
    run -1 hpcfnbounds -s 0 1 < <(message $QUERY $((1 << 40)))
    [[ $output == *"the limit is 4096"* ]]
}
