load ../helpers
# shellcheck source=../../structure/checks.bash
source "$ROOT/tests/structure/checks.bash"

# analyse BINARY: leaves its chains of scopes in `chains`, one a line, and expects no warning.
analyse() {
    hpcstruct-lite "$1" -o analysed.hpcstruct >/dev/null 2>warnings
    diff /dev/null warnings
    scopes analysed.hpcstruct | cut -f 3 | sort -u >chains
}

# place SOURCE WORD: FILE:LINE of the line in tests/programs/structure whose comment is WORD.
place() {
    echo "$1:$(grep -nE "(//|!) $2\$" "$PROGRAMS/structure/$1" | cut -d : -f 1)"
}

# with_places SOURCE TEXT: the text with each @WORD replaced by its place.
with_places() {
    local text=$2
    while [[ $text =~ @([a-z_]+) ]]; do
        text=${text/"${BASH_REMATCH[0]}"/$(place "$1" "${BASH_REMATCH[1]}")}
    done
    echo "$text"
}

# has SOURCE PATTERN: some chain matches the extended regular expression, with its places.
has() {
    grep -qE "$(with_places "$@")" chains || { echo "nothing matches $(with_places "$@")" && false; }
}

lacks() {
    ! grep -E "$(with_places "$@")" chains
}
