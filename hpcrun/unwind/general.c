// Signal-safe, but for its start.
#include "hpcrun/unwind/general.h"

#if __has_include(<libunwind-common.h>)
#include "libcommon/primitives/raw_syscall.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <libunwind.h>

enum {
    LOCK_ATTEMPTS = 20000, // longer than another thread's step takes, unless it is descheduled
    OWN_FRAMES = 32,       // at most, between a context that is taken here and the walk's start
};

static struct {
    unw_addr_space_t space;
    __typeof__(unw_init_remote) *init_remote;
    __typeof__(unw_step) *step;
    __typeof__(unw_get_reg) *get_reg;
    int (*search_table)(unw_addr_space_t, unw_word_t, unw_dyn_info_t *, unw_proc_info_t *, int,
                        void *);
} libunwind;

static atomic_bool is_taken;
static unw_cursor_t cursor; // guarded, like the next, by `is_taken`; they are large
static ucontext_t own_context;

struct request {
    struct unwinder *unwinder;
    struct general_state *state;
    const struct position *at;
    bool succeeded;
};

static int find_proc_info(unw_addr_space_t space, unw_word_t address, unw_proc_info_t *info,
                          int wants_rules, void *argument)
{
    struct request *request = argument;
    const struct mapping *mapping = unwinder_mapping(request->unwinder, address);
    struct eh_section frames;
    struct eh_index index;
    if (!mapping || !mapping_unwind_tables(mapping, &frames, &index) || !index.table)
        return -UNW_EINVAL; // "no information" would make it guess
    unw_dyn_info_t table = {
        .start_ip = mapping->start,
        .end_ip = mapping->end,
        .format = UNW_INFO_FORMAT_REMOTE_TABLE,
        .u.rti = {.segbase = index.address,
                  .table_len = index.count,
                  .table_data = (uintptr_t)index.table},
    };
    int result = libunwind.search_table(space, address, &table, info, wants_rules, argument);
    return result == -UNW_ENOINFO ? -UNW_EINVAL : result;
}

static void put_unwind_info(unw_addr_space_t space, unw_proc_info_t *info, void *argument)
{
    (void)space, (void)info, (void)argument;
}

static int get_dyn_info_list_addr(unw_addr_space_t space, unw_word_t *address, void *argument)
{
    (void)space, (void)address, (void)argument;
    return -UNW_ENOINFO;
}

static int access_mem(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int writes,
                      void *argument)
{
    (void)space;
    struct request *request = argument;
    return !writes && stack_memory_read(&request->unwinder->memory, address, value) ? 0
                                                                                    : -UNW_EINVAL;
}

static int access_reg(unw_addr_space_t space, unw_regnum_t number, unw_word_t *value, int writes,
                      void *argument)
{
    (void)space;
    const struct general_state *state = ((struct request *)argument)->state;
    if (writes || (unsigned)number > DWARF_PC || !(state->known >> number & 1))
        return -UNW_EBADREG;
    *value = state->values[number];
    return 0;
}

static int access_fpreg(unw_addr_space_t space, unw_regnum_t number, unw_fpreg_t *value, int writes,
                        void *argument)
{
    (void)space, (void)number, (void)value, (void)writes, (void)argument;
    return -UNW_EBADREG;
}

#define QUOTED(name) #name
#define FIND(library, name) ((__typeof__(name) *)dlsym(library, QUOTED(name)))

// libunwind initialises itself at its first cursor, and then opens the pipe of its local mode.
static void warm_up(void)
{
    int unused[2] = {-1, -1};
    if (RAW_SYSCALL(pipe2, unused, O_CLOEXEC) != 0)
        return;
    for (int i = 0; i < 2; i++)
        RAW_SYSCALL(close, unused[i]);
    libunwind.init_remote(&cursor, libunwind.space,
                          &(struct request){.state = &(struct general_state){0}});
    for (int i = 0; i < 2; i++)
        RAW_SYSCALL(close, unused[i]);
}

void general_start(void)
{
    void *library =
        dlmopen(LM_ID_NEWLM, "libunwind-" LIBUNWIND_NAME ".so.8", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        dlerror();
        return;
    }
    libunwind.init_remote = FIND(library, unw_init_remote);
    libunwind.step = FIND(library, unw_step);
    libunwind.get_reg = FIND(library, unw_get_reg);
    libunwind.search_table = dlsym(library, "_U" LIBUNWIND_NAME "_dwarf_search_unwind_table");
    unw_accessors_t accessors = {.find_proc_info = find_proc_info,
                                 .put_unwind_info = put_unwind_info,
                                 .get_dyn_info_list_addr = get_dyn_info_list_addr,
                                 .access_mem = access_mem,
                                 .access_reg = access_reg,
                                 .access_fpreg = access_fpreg};
    // A new address space caches nothing, so no unloading can make it wrong.
    libunwind.space = FIND(library, unw_create_addr_space)(&accessors, 0);
    if (libunwind.space)
        warm_up();
}

#include "libcommon/primitives/signal_safe.h"

// A thread that is gone may have left libunwind's own locks taken.
void general_after_fork(void)
{
    if (is_taken)
        libunwind.space = NULL;
}

static void take_context(struct general_state *state, const ucontext_t *context)
{
    for (unsigned number = 0; number <= DWARF_PC; number++)
        state->known |= (uint64_t)context_register(context, number, &state->values[number])
                        << number;
}

static void take_cursor(struct general_state *state)
{
    struct general_state next = {0};
    for (unsigned number = 0; number <= DWARF_PC; number++) {
        unw_regnum_t asked = number == DWARF_PC ? UNW_REG_IP : (unw_regnum_t)number;
        next.known |= (uint64_t)(libunwind.get_reg(&cursor, asked, &next.values[number]) == 0)
                      << number;
    }
    next.values[DWARF_PC] =
        code_address(next.values[DWARF_PC]) - 1; // a first frame is looked up as it is
    *state = next;
}

static bool stands_at(const struct position *at)
{
    unw_word_t pc = 0, sp = 0;
    libunwind.get_reg(&cursor, UNW_REG_IP, &pc);
    libunwind.get_reg(&cursor, UNW_REG_SP, &sp);
    return sp == at->registers.sp && at->registers.pc - code_address(pc) <= 1;
}

static void retrace_and_step(void *argument)
{
    struct request *request = argument;
    if (libunwind.init_remote(&cursor, libunwind.space, request) != 0)
        return;
    for (size_t left = request->unwinder->frame_count + OWN_FRAMES; !stands_at(request->at); left--)
        if (!left || libunwind.step(&cursor) <= 0)
            return;
    request->succeeded = libunwind.step(&cursor) > 0;
    if (request->succeeded)
        take_cursor(request->state);
}

static bool try_to_take(void)
{
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++)
        if (!atomic_exchange(&is_taken, true))
            return true;
    return false;
}

bool general_step(struct unwinder *unwinder, struct general_state *state, const ucontext_t *context,
                  const struct position *at, struct registers *caller, enum partial_reason *reason)
{
    *reason = libunwind.space ? PARTIAL_BUSY : PARTIAL_NO_UNWIND_INFO;
    if (!libunwind.space || !try_to_take())
        return false;
    if (!state->known && !context)
        getcontext(&own_context);
    if (!state->known)
        take_context(state, context ? context : &own_context);
    struct request request = {unwinder, state, at, false};
    thread_run_on_own_stack(unwinder->thread, retrace_and_step, &request);
    is_taken = false;
    *reason = PARTIAL_NO_UNWIND_INFO;
    if (request.succeeded)
        *caller = (struct registers){state->values[DWARF_PC] + 1, state->values[DWARF_SP],
                                     state->values[DWARF_FP]};
    return request.succeeded;
}

#else

void general_start(void)
{
}

void general_after_fork(void)
{
}

bool general_step(struct unwinder *unwinder, struct general_state *state, const ucontext_t *context,
                  const struct position *at, struct registers *caller, enum partial_reason *reason)
{
    (void)unwinder, (void)state, (void)context, (void)at, (void)caller;
    *reason = PARTIAL_NO_UNWIND_INFO;
    return false;
}

#endif
