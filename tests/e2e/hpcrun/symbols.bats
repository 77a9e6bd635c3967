load ../helpers

# What code that runs in a signal handler may take from libc: pure functions, and these.
SAFE_IMPORTS='bcmp|(mem|str|stp)(chr|cmp|cpy|cspn|len|move|ncmp|nlen|pcpy|rchr|set|spn|str)
__errno_location|__libc_current_sigrtmin|__libc_stack_end|__libc_single_threaded|__chk_fail|_r_debug|environ
clock_gettime|__clone|getpagesize|getauxval|getcontext|sigaddset|sigprocmask|execve|fileno_unlocked'

# What such a file calls only at start-up, or names only to know its address.
START_UP_IMPORTS='unwind/general.o (dlmopen|dlsym|dlerror)
unwind/site.o makecontext
callpath/insert.o exit
loader/image.o (dl_iterate_phdr|dlsym)
loader/image_search.o (dlsym|dlerror|getenv)'

# What the preloads export besides the functions of libc and libstdc++ that they wrap.
OWN_EXPORTS='hpcrun_.*|hpctoolkit_sampling_.*|G?OMP_.*|omp_set_(nest_)?lock_?|ompt_start_tool|PAPI_.*|papi_sde_.*
__gmon_start__|__asan_default_options|__(start|stop)_hpcrun_next|HPCRUN_UNUSED'
# A newer C library has these.
NEWER_EXPORTS='_Fork|execveat|epoll_pwait2|sem_clockwait|close_range|closefrom|__isoc23_.*'

# symbols NM_FLAG... FILE...
symbols() {
    nm "$@" | awk 'NF > 1 { sub(/@.*/, "", $NF); print $NF }' | sort -u
}

system_symbols() {
    local name library
    for name in libc.so.6 libpthread.so.0 librt.so.1 libdl.so.2 libstdc++.so.6; do
        library=$(g++ -print-file-name="$name")
        symbols -D --defined-only "$library"
    done | sort -u
}

@test "signal-safe files import nothing from libc that is not" {
    system_symbols >system
    while read -r source; do
        object=$BUILD/obj/guest/${source%.c}.o
        [[ ! -e $object ]] || symbols -u "$object" | comm -12 - system | sed "s|^|${source%.c}.o |"
    done < <(cd "$ROOT" && grep -rl --include='*.c' 'include.*signal_safe.h' hpcrun libcommon) >imports
    grep -q 'timer.o clock_gettime' imports
    run -1 grep -vE -e " (${SAFE_IMPORTS//$'\n'/|})$" -e "(${START_UP_IMPORTS//$'\n'/|})$" \
        -e 'wrappers/transfers.o ppoll$' imports
}

@test "the preloads export only what they wrap" {
    symbols -gD --defined-only "$BUILD"/lib/hpclite/libhpcrun*.so >exports
    grep -qx pthread_create exports
    system_symbols | comm -23 exports - >own
    run -1 grep -vxE -e "$OWN_EXPORTS" -e "$NEWER_EXPORTS" own
}

@test "an ordinary run wraps neither allocation, nor I/O, nor the program's unwinder" {
    symbols -D --defined-only "$BUILD/lib/hpclite/libhpcrun.so" >exports
    run -1 grep -xE 'malloc|free|read|write|open|mmap|dlopen|backtrace|_Unwind_.*|MPI_.*' exports
}

@test "the launcher and the preloads need only the C library, and no dynamic thread-local storage" {
    readelf -dW --dyn-syms "$BUILD/bin/hpcrun" "$BUILD"/lib/hpclite/libhpcrun*.so >elf
    grep -o 'Shared library: .*' elf >needed
    run -1 grep -vE '\[(lib(c|dl|rt|pthread|hpcrun)\.so|ld-linux)' needed
    run -1 grep __tls_get_addr elf
}
