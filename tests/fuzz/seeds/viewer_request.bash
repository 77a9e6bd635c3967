seeds_viewer_request() {
    weave db 3 2 200
    local count=0 request
    while read -r request; do
        count=$((count + 1))
        printf 'localhost:80\n/0123456789abcdef0123456789abcdef/api/%s' "${request//[?&]/$'\n'}" \
            >"$1/$count"
    done <<'END'
blame?from=1000&to=900000000&ranks=0-1
run?database=0
check?ranks=0,1-2&threads=1
summary?metric=REALTIME&ranks=1
tile?first=1&count=4&rows=2&width=30&from=1000&to=500000000&idle=show
rows?view=top-down&open=hot&row=0.0&libraries=hide
rows?view=bottom-up&open=children&row=1&skip=1&time=0.1:0.5
rows?view=calls&open=wide&row=0
rows?view=functions&open=search&text=pair
rows?view=top-down&open=id&id=20
rows?view=bottom-up&open=id&id=20.7
spread?view=files&row=0.1&threads=0
files?libraries=hide
lines?file=/made-up/md.cpp
text?file=/made-up/md.cpp
END
}
