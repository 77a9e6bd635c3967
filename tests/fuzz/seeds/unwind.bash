seeds_unwind_tables() {
    compile call_paths/stacks.c
    objcopy -O binary -j .eh_frame_hdr -j .eh_frame stacks "$1/stacks"
}

seeds_frame_code() {
    compile call_paths/stacks.c
    objcopy -O binary -j .text stacks text
    split -b 256 text "$1/"
}

# The answers to QUERY and QUERY_VAR, without the ACK before them.
seeds_bounds_reply() {
    compile structure/symbols.c -shared -fPIC
    local query
    for query in 2 3; do
        printf '\xf8\xf8\xf8\0%b\0\0\0\x08\0\0\0\0\0\0\0symbols\0' "\\x$query" | hpcfnbounds -s 0 1 |
            tail -c +17 >"$1/$query"
    done
}
