seeds_hpcserver() {
    weave db 3 2 200
    local open='OPEN\0\1\0\1\0\2db' zero='\0\0\0\0' one='\0\0\0\1' six='\0\0\0\6'
    local info="INFO\x17\x97\x9c\xfe\x36\x2a\0\0$zero$zero\0\0\0\x20"
    local data="DATA$zero\0\0\0\2$zero$zero$zero\x30\0\0\0$six\0\0\0\x20"
    printf '%b' "$open$info${data}DONE" >"$1/view"
    printf '%b' "$open${info}FLTR\0\1\0\1$one$six$one$zero$six$one$data$open" >"$1/filter"
}
