# Bash completion for all of hpclite's tools. Options come from the tool's own --help.

_hpclite_offer() { # WORD CHOICES
    mapfile -t COMPREPLY < <(compgen -W "$2" -- "$1")
}

_hpclite_options() { # TOOL
    "$1" --help 2>/dev/null | sed -nE 's/^ +(-[^ ].*)/\1/; T; s/  .*//; p' |
        grep -oE -- '(^|[ ,])--?[A-Za-z][-A-Za-z]*' | tr -d ' ,'
}

_hpclite() {
    local tool=$1 word=$2 before=$3
    COMPREPLY=()
    case ${tool##*/}:$before in
    hpcreport:-v | hpcreport:--view)
        _hpclite_offer "$word" "$("$tool" --help | sed -nE '/^Views/,/^$/s/^  ([^ ]+).*/\1/p')"
        ;;
    hpcreport:--by)
        _hpclite_offer "$word" "$("$tool" --help | sed -n 's/.*; --by //p' | tr '|' ' ')"
        ;;
    hpcreport:-f | hpcreport:--format)
        _hpclite_offer "$word" "text csv json folded pprof svg perfetto html"
        ;;
    hpcrun:-e | hpcrun:--event)
        _hpclite_offer "$word" "CPUTIME REALTIME BLOCKTIME MPI IO MEMLEAK DATACENTRIC gpu=opencl gpu=cuda cycles
            instructions page-faults task-clock"
        ;;
    hpctraceserver:-c | hpctraceserver:--compression)
        _hpclite_offer "$word" "on off"
        ;;
    hpcmerge:-M | hpcmerge:--metric)
        _hpclite_offer "$word" "none sum normal extrema stats"
        ;;
    *)
        [[ $word != -* ]] || _hpclite_offer "$word" "$(_hpclite_options "$tool")"
        ;;
    esac
}

complete -o default -F _hpclite hpcrun hpcfnbounds hpcstruct-lite hpcmerge hpcreport hpctraceserver
