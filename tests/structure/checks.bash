# Compares hpcfnbounds and hpcstruct-lite with other tools, for the tests and the benchmarks.
# Each function works in the current folder.
CHECKS=$(dirname "${BASH_SOURCE[0]}")

# hex_awk PROGRAM [ARGUMENT...]: awk with the function hex().
hex_awk() {
    awk "$(<"$CHECKS/hex.awk") $1" "${@:2}"
}

# scopes [STRUCTURE]: see scopes.awk.
scopes() {
    hex_awk "$(<"$CHECKS/scopes.awk")" "$@" | sort -n
}

# random_addresses COUNT BINARY: ascending and decimal, spread evenly over the functions' bytes.
random_addresses() {
    # shellcheck disable=SC2016
    hpcfnbounds "$2" | hex_awk '
        $3 != "plt" { start[++n] = hex($1); size[n] = hex($2) - start[n]; total += size[n] }
        END {
            srand(1)
            for (i = 1; i <= n; i++)
                for (; at < size[i] || (at -= size[i]) < 0; at += 1 + int(2 * rand() * total / count))
                    printf "%.0f\n", start[i] + at
        }' count="$1"
}

# symbolizer_agreement BINARY STRUCTURE [COUNT]: the percentage of random addresses at which the
# file and line of the code and of every inlined call are llvm-symbolizer's. The others are listed
# in differences.txt. Where GCC has a function call itself at its own name, that is no call.
symbolizer_agreement() {
    random_addresses "${3:-20000}" "$1" >addresses.txt
    llvm-symbolizer --obj="$1" --functions=short --verbose <addresses.txt | awk '
        /^[^ ]/ { name = $0; start = "" }
        /^  Filename: / { sub(/.*(\/|Filename: )/, ""); file = $0 }
        /^  Function start line: / { start = $NF }
        /^  Line: / && (name ":" start != callee || $2 != start) { chain = file ":" $2 " " chain }
        /^  Line: / { callee = name ":" start }
        !NF { print chain; chain = callee = "" }' >chains.txt
    paste addresses.txt chains.txt >expected.txt
    scopes "$2" | awk -F '\t' '
        NR == FNR { address[++n] = $1; expected[n] = $2; next }
        {
            for (; i < n && address[i + 1] < $2; i++) {
                chain = ""
                count = address[i + 1] < $1 ? 0 : split($3, steps, " / ")
                for (j = 2; j <= count; j++)
                    if (steps[j] ~ /^[^ ]*:[0-9]+$/)
                        chain = chain (steps[j] ~ /^\[/ ? "??:0" : steps[j]) " "
                if (chain == expected[i + 1])
                    agreed++
                else
                    printf "%x\t%s\t%s\n", address[i + 1], expected[i + 1], $3 >"differences.txt"
            }
        }
        END { printf "%.2f\n", 100 * agreed / n }' expected.txt -
}

# loop_agreement STRUCTURE OTHER: the percentage of the bytes in OTHER's loops that are in a loop of
# STRUCTURE too, and the same the other way round.
loop_agreement() {
    # shellcheck disable=SC2016
    local edges='/ \/ loop / { print $1, side; print $2, -side }'
    { scopes "$1" | awk -v side=1 "$edges" && scopes "$2" | awk -v side=2 "$edges"; } | sort -n |
        awk '{ bytes[sides] += $1 - at; at = $1; sides += $2 }
            END { printf "%.1f %.1f\n", 100 * bytes[3] / (bytes[2] + bytes[3]), 100 * bytes[3] / (bytes[1] + bytes[3]) }'
}

# starts_found SYMBOLS STRIPPED: the percentage of the functions in the symbol table of SYMBOLS that
# hpcfnbounds finds in STRIPPED, and the percentage of its starts that the table does not know.
starts_found() {
    readelf -sW "$1" 2>/dev/null | awk '$4 ~ /^(FUNC|IFUNC)$/ && $7 != "UND" { sub(/^0*/, "0x", $2); print $2 }' |
        sort -u >known.txt
    hpcfnbounds "$2" | awk '$3 != "plt" { print $1 }' | sort >found.txt
    comm known.txt found.txt | awk -F '\t' '{ count[NF]++ }
        END { printf "%.2f %.2f\n", 100 * count[3] / (count[1] + count[3]), 100 * count[2] / (count[2] + count[3]) }'
}

# strip_bare BINARY COPY [OPTION...]: a copy without symbols that leads to no debug file.
strip_bare() {
    local tools=
    if readelf -h "$1" | grep -q AArch64; then tools=aarch64-linux-gnu-; fi
    ${tools}objcopy --strip-all -R .gnu_debuglink -R .gnu_debugdata -R .note.gnu.build-id "${@:3}" "$1" "$2"
}

# debug_file BINARY: where the distribution keeps its debug file.
debug_file() {
    readelf -n "$1" | sed -nE 's|.*Build ID: (..)(.*)|/usr/lib/debug/.build-id/\1/\2.debug|p'
}
