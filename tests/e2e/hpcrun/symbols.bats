load ../helpers

# What code that runs in a signal handler may take from libc: pure functions, and these.
SAFE_IMPORTS='bcmp|(mem|str|stp)(chr|cmp|cpy|cspn|len|move|ncmp|nlen|pcpy|rchr|set|spn|str)
__errno_location|__libc_current_sigrtmin|__libc_stack_end|__libc_single_threaded|__chk_fail|_r_debug|environ
clock_gettime|__clone|__sigaction|getpagesize|getauxval|getcontext|_(set|long)jmp|sigaddset|sigprocmask|execve|fileno_unlocked|pthread_self'

# What a file of libhpcrun.so calls only outside handlers, or names only to know its address.
START_UP_IMPORTS='callpath/insert.o exit
heap/heap.o (dlsym|malloc|free|stdin|stdout)
interpose/private_scopes.o dl_iterate_phdr
interpose/syscall.o (clock_)?nanosleep
interpose/threads.o pthread_attr_(init|getstacksize)
io/stdio_calls.o (dlsym|dlerror)
loader/image.o (dl_iterate_phdr|dlsym)
loader/image_search.o (dlsym|dlerror)
openmp/gomp_runtime.o (dl_iterate_phdr|dladdr|dlerror|dlopen|dlsym)
openmp/ompt.o (dladdr1|dlerror|dlsym|getenv)
papi/(descriptors|ledger|reader).o (getrlimit|pthread_(detach|getcpuclockid|self)|sigfillset)
papi/(library|papi|sde).o (dladdr|dlclose|dlopen|dlsym|pthread_atfork|pthread_self|snprintf)
papi/sde_callbacks.o malloc
papi/shared_counters.o pthread_mutex_(init|lock|unlock)
perf/(attr|datacentric|metrics).o (getenv|snprintf|strtol|strtoull|uname)
perf/kernel(_layout)?.o .*
python/gil.o pthread_cond(_init|attr_setpshared|_wait|_timedwait)
runtime/process.o (__cxa_thread_atexit_impl|fcloseall|on_exit|program_invocation_.*|pthread_atfork)
runtime/threads.o pthread_(key_create|key_delete|self|setspecific)
settings/(event_list|ranks|settings).o (sprintf|strtol|strtoll|strtoull)
state/next_function.o (dlerror|dlsym|dlvsym)
unwind/general.o (dlmopen|dlsym|dlerror)
unwind/site.o makecontext'

# What the preloads export besides the functions of libc and libstdc++ that they wrap.
OWN_EXPORTS='hpcrun_.*|hpctoolkit_sampling_.*|G?OMP_.*|MPI_.*|omp_(set|unset|test)_(nest_)?lock_?|ompt_start_tool|PAPI_.*|papi_sde_.*
__gmon_start__|__asan_default_options|__(start|stop)_hpcrun_next|HPCRUN_UNUSED|GLIBC_.*|clGetLayerInfo|clInitLayer|InitializeInjection(Nvtx2)?'
# A newer C library has these.
NEWER_EXPORTS='_Fork|execveat|epoll_pwait2|sem_clockwait|pthread_.*_clock.*|close_range|closefrom|[fl]?stat(at)?(64)?|__isoc23_.*'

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

# Every file of libhpcrun.so, whatever it claims, and those of the other preloads that say so.
files_for_handlers() {
    cd "$ROOT" || return
    find hpcrun libcommon/{primitives,cct,recording} -name '*.c' | grep -vE '/(launcher|api|check|wrappers|plugins)/'
    grep -rlE --include='*.c' 'Signal-safe|signal_safe.h' hpcrun/sources/*/wrappers
}

@test "what can run in a handler imports nothing from libc that is not signal-safe" {
    system_symbols >system
    while read -r source; do
        object=$BUILD/obj/collector/${source%.c}.o
        [[ ! -e $object ]] || symbols -u "$object" | comm -12 - system | sed "s|^|${source%.c}.o |"
    done < <(files_for_handlers) >imports
    grep -q 'timer.o clock_gettime' imports
    grep -q 'runtime/threads.o pthread_self' imports
    run -1 grep -vE -e " (${SAFE_IMPORTS//$'\n'/|})$" -e "(${START_UP_IMPORTS//$'\n'/|})$" \
        -e 'wrappers/transfers.o ppoll$' imports
}

@test "a program may replace every function that the preloads import, but the allocator" {
    system_symbols >system
    readelf -W --dyn-syms "$BUILD"/lib/hpclite/libhpcrun*.so |
        awk '$4 == "FUNC" && $7 == "UND" { sub(/@.*/, "", $8); print $8 }' | sort -u |
        comm -12 - system | grep -vxE 'malloc|calloc|realloc|free|__cxa_finalize|pthread_create' |
        sed 's/.*/void &(void) { __builtin_trap(); }/' >replacements.c
    grep -q ' clock_gettime(' replacements.c
    compile life/plain.c -w -fno-builtin -rdynamic replacements.c
    for events in '-t -e CPUTIME' '-e REALTIME@200 -e MEMLEAK -e IO'; do
        for storage in mapped write-behind; do
            rm -rf m m-database
            # shellcheck disable=SC2086
            [[ $(HPCRUN_STORAGE=$storage hpcrun -o m $events ./plain) == ok ]]
            between 1000 "$(hpcreport --format folded m | cost 'work')" 1e9
        done
    done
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
