seeds_events() {
    printf '%s' 'CPUTIME@f200;IO MEMLEAK' >"$1/own"
    printf '%s\n%s\n%s' '{cycles:pp, instructions:u}@f300 r1a8:Pk' f100 1/10 >"$1/group"
    printf '%s\n%s\n%s' 'papi::perf::TASK-CLOCK@0,sde:::a::b,NONE@x' 4000 0.25 >"$1/papi"
    printf '%s' '4294967296 0 5000 0 0 1 0 0 0 0 0 0 0 0 CPUTIME' >"$1/encoded"
}
