# What the cases that time hpctraceserver share.
# shellcheck source=../viewer.bash
source "$ROOT/tests/viewer.bash"
# shellcheck source=../protocol.bash
source "$ROOT/tests/protocol.bash"

# Steps of trace_client.
# shellcheck disable=SC2034 # The cases use it.
WHOLE_VIEW=(fetch 0 1000 0 end 1000 2000 lap view)

prepare_server() {
    trap stop_viewer EXIT
    PROGRAMS=$ROOT/tests/programs compile trace_client.c -lz
}

# fetch QUERY: asks as a browser does, into the file `reply`, and prints the milliseconds.
fetch() {
    curl -sSf --noproxy '*' -H 'Accept-Encoding: deflate' -o reply -w '%{time_total}\n' "${URL}api/$1" |
        awk '{ print 1000 * $1 }'
}

# first_page DATABASE [QUERY...]: prints the milliseconds from starting the server until it has
# answered what the page asks first, and the queries.
first_page() (
    set -e
    trap stop_viewer EXIT
    local started=${EPOCHREALTIME/[.,]/} query urls=()
    start_viewer hpctraceserver "$1"
    for query in run summary "${@:2}"; do urls+=("${URL}api/$query"); done
    curl -sSf --fail-early --noproxy '*' -H 'Accept-Encoding: deflate' "${urls[@]}" >reply
    echo $(((${EPOCHREALTIME/[.,]/} - started) / 1000))
)
