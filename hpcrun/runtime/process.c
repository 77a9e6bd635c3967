#include "hpcrun/runtime/process.h"

#include "hpcrun/callpath/generated/frames.h"
#include "hpcrun/loader/copy.h"
#include "hpcrun/loader/linkage.h"
#include "hpcrun/runtime/cpu_time.h"
#include "hpcrun/runtime/dispositions.h"
#include "hpcrun/runtime/measurement_file.h"
#include "hpcrun/runtime/own_imports.h"
#include "hpcrun/runtime/resident.h"
#include "hpcrun/runtime/sample.h"
#include "hpcrun/runtime/signals.h"
#include "hpcrun/runtime/sources.h"
#include "hpcrun/runtime/threads.h"
#include "hpcrun/settings/ranks.h"
#include "hpcrun/settings/variables.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/hash.h"
#include "libcommon/primitives/masked_lock.h"
#include "libcommon/primitives/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// glibc's, for the destructors of thread-local objects. exit runs those first of all.
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern void *__dso_handle;

atomic_uint process_source_threads;

static int32_t rank;
static atomic_bool owes_summary;
static int quick_exit_status;
static THREAD_LOCAL uint64_t mask_before_fork;

bool process_has_one_thread(void)
{
    struct stat tasks = {0}; // A folder has two links, and one for each folder inside.
    bool has_writer = storage_header()->flags & STORED_WRITE_BEHIND;
    return process_is_measured() &&
           RAW_SYSCALL(newfstatat, AT_FDCWD, "/proc/self/task", &tasks, 0) == 0 &&
           tasks.st_nlink == 2U + 1 + has_writer + process_source_threads;
}

// -olr leaves a process in if its local rank is unknown.
static bool is_chosen(int32_t local_rank)
{
    if (!*settings.chosen_ranks || local_rank == NO_RANK)
        return true;
    char buffer[16];
    struct text item = text_over(buffer, sizeof buffer);
    TEXT_ADD(&item, ",");
    text_add_number(&item, local_rank, 10, 1);
    TEXT_ADD(&item, ",");
    return strstr(settings.chosen_ranks, buffer);
}

// -f decides anew for each process.
static void open_file_by_chance(void)
{
    uint32_t draw = hash_mix(hash_mix(hash_mix(0, clock_now_ns()), process_id), rank);
    if (!(process_holds & HOLD_STOPPED) && draw < settings.process_share &&
        measurement_file_open(rank))
        process_holds &= ~HOLD_UNMEASURED;
}

// A signal restarts fork, so one that takes longer than the period would never finish.
void process_before_fork(void)
{
    mask_before_fork = signal_mask_change(SIG_BLOCK, claimed_signals);
    if (current_thread)
        current_thread->is_forking = true;
}

void process_after_fork_in_parent(void)
{
    if (current_thread)
        current_thread->is_forking = false;
    signal_mask_change(SIG_SETMASK, mask_before_fork);
}

void process_after_fork_in_child(void)
{
    int saved_errno = errno;
    struct thread *inherited = current_thread;
    bool is_our_own_fork = thread_is_inside();
    process_holds |= HOLD_UNMEASURED;
    process_id = RAW_SYSCALL(getpid);
    owes_summary = false;
    process_source_threads = 0;
    storage_abandon();
    threads_forget();
    dispositions_after_fork();
    SOURCES_CALL(after_fork, inherited);
    call_path_after_fork();
    if (!is_our_own_fork)
        open_file_by_chance();
    signal_mask_change(SIG_SETMASK, mask_before_fork);
    thread_start_main();
    errno = saved_errno;
}

void process_expect_end(enum process_end end, int status)
{
    if (!process_is_measured())
        return;
    generated_read_last_names();
    cpu_time_update_all();
    resident_finish();
    struct stored_header *header = storage_header();
    header->end_clock_ns = clock_now_ns();
    stored_publish(&header->end, end, end == END_EXIT ? status & 0xff : status);
    storage_save();
    if (end != END_SIGNAL)
        copies_await();
    process_say_why_stopped();
}

void process_survive(void)
{
    if (!process_is_measured())
        return;
    stored_publish(&storage_header()->end, END_UNRECORDED, 0);
    storage_save();
}

void process_end(enum process_end end, int status)
{
    if (!process_is_measured())
        return;
    if (!(atomic_fetch_or(&process_holds, HOLD_ENDED) & HOLD_ENDED)) {
        struct thread *thread = thread_enter();
        if (thread)
            profile_end_thread(&thread->profile, clock_now_ns());
        sample_leave(thread);
    }
    process_expect_end(end, status);
    if (end == END_EXIT && !(process_holds & HOLD_STOPPED) && atomic_exchange(&owes_summary, false))
        process_say_summary();
}

void process_exit_if_last_thread(int status)
{
    if (process_has_one_thread()) {
        process_end(END_EXIT, status);
        RAW_SYSCALL(exit_group, status);
    }
    struct thread *thread = process_is_measured() ? thread_enter() : NULL;
    if (thread)
        SOURCES_CALL(thread_stop, thread);
    sample_leave(thread);
}

void process_note_quick_exit(int status)
{
    quick_exit_status = status;
}

static void after_quick_exit_handlers(void)
{
    process_end(END_EXIT, quick_exit_status);
}

void process_before_exit_handlers(void (*call)(void *unused))
{
    __cxa_thread_atexit_impl(call, NULL, &__dso_handle);
}

static void before_exit_handlers(void *unused)
{
    (void)unused;
    if (owes_summary)
        messages_keep_stderr();
}

// Registered before all others, so it runs after them and after every destructor.
static void after_exit_handlers(int status, void *unused)
{
    (void)unused;
    if (!process_is_measured())
        return;
    struct thread *thread = thread_enter();
    if (thread)
        SOURCES_CALL(thread_stop, thread);
    SOURCES_CALL(process_end);
    sample_leave(thread);
    if (rank == NO_RANK && process_id == settings.first_pid)
        storage_header()->rank = ranks_find_at_exit(program_invocation_short_name);
    // The last step of exit, taken early so that the program's output comes first and is counted,
    // and its perf map is whole.
    if (owes_summary || event_list_first_of(&settings.events, SOURCE_IO) ||
        generated_awaits_names())
        fcloseall();
    process_end(END_EXIT, status);
}

static void start_measuring(void)
{
    struct ranks ranks = ranks_find(program_invocation_short_name);
    if (!is_chosen(ranks.local_rank))
        return;
    settings.start_ns = clock_read_ns(CLOCK_REALTIME);
    messages_prepare();
    if (!linkage_of(_r_debug.r_map).needs_libraries) { // Go makes such programs.
        PROCESS_SAY("warning: ", program_invocation_name,
                    " does not use the C library and runs unmeasured: build it with cgo");
        return;
    }
    rank = ranks.rank;
    process_id = RAW_SYSCALL(getpid);
    owes_summary = process_id == settings.first_pid && rank <= 0 && !settings.quiet;
    process_holds |= settings.delay_sampling ? HOLD_PAUSED : 0;

    threads_prepare();
    measurement_file_prepare(program_invocation_short_name);
    open_file_by_chance();
    dispositions_start();
    call_path_process_start(); // before the libraries that sources open, which may not stay
    sources_start(&settings.events);
    pthread_atfork(process_before_fork, process_after_fork_in_parent, process_after_fork_in_child);
    on_exit(after_exit_handlers, NULL);
    at_quick_exit(after_quick_exit_handlers);
    if (owes_summary)
        process_before_exit_handlers(before_exit_handlers);
    thread_start_main();
}

__attribute__((constructor)) void process_start(void)
{
    static bool started;
    if (started || !environ) // libc's own constructor sets that
        return;
    started = true;
    own_imports_bind();
    int saved_errno = errno;
    next_functions_find_all();
    uint64_t float_flags = float_flags_get();
    if (settings_read())
        start_measuring();
    float_flags_set(float_flags);
    errno = saved_errno;
}

// For an AddressSanitizer that is preloaded too, or whose program was started behind our back.
EXPORT const char *__asan_default_options(void)
{
    return ASAN_ACCEPTS_PRELOADS;
}
