#include "libcommon/binary/bounds/no_return.h"

#include "libcommon/binary/bounds/imports.h"

#include <fnmatch.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { NEARBY = 256 }; // bytes
enum returning { UNDECIDED, RETURNS, NEVER_RETURNS };

// Without their leading underscores, in strcmp order.
static const char *const known_names[] = {
    "Exit",
    "Unwind_Resume",
    "ZSt10unexpectedv",
    "ZSt9terminatev",
    "abort",
    "assert",
    "assert_fail",
    "assert_perror_fail",
    "chk_fail",
    "cxa_bad_cast",
    "cxa_bad_typeid",
    "cxa_call_unexpected",
    "cxa_rethrow",
    "cxa_throw",
    "cxa_throw_bad_array_new_length",
    "errx",
    "exit",
    "fortify_fail",
    "g_assertion_message_expr",
    "libc_start_main",
    "longjmp",
    "longjmp_chk",
    "pthread_exit",
    "quick_exit",
    "siglongjmp",
    "stack_chk_fail",
    "thrd_exit",
    "verrx",
};

static const char *const known_patterns[] = {
    "_ZSt*__throw_*",           "_ZSt*__glibcxx_assert_fail*", "_ZSt17rethrow_exception*",
    "_gfortran_stop_*",         "_gfortran_error_stop_*",      "_gfortran_os_error*",
    "_gfortran_runtime_error*",
};

static int compare_name(const void *name, const void *known)
{
    return strcmp(name, *(const char *const *)known);
}

static bool is_known(const char *name)
{
    if (bsearch(name + strspn(name, "_"), known_names, G_N_ELEMENTS(known_names),
                sizeof *known_names, compare_name))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(known_patterns); i++)
        if (strncmp(name, known_patterns[i], strlen("_ZSt")) == 0 &&
            fnmatch(known_patterns[i], name, 0) == 0)
            return true;
    return false;
}

bool no_return_by_name(const struct bounds *bounds, const struct instruction *transfer)
{
    const char *name = imports_callee(bounds, transfer);
    return name && is_known(name);
}

// Whether the function is known whichever addresses the bounds were loaded for.
static bool is_settled(const struct bounds *bounds, const struct function *function)
{
    return function && !(bounds->is_piecewise && function->source == FROM_DISCOVERY);
}

// It follows jumps one function deep, which takes in the cold parts whether they are joined or not.
// `origin` is the function that has jumped here, or NULL.
// NOLINTNEXTLINE(misc-no-recursion)
static bool part_returns(const struct bounds *bounds, const struct function *part,
                         const struct function *origin)
{
    struct decoder decoder;
    decoder_start(&decoder, bounds->binary, part->start, part->end);
    const struct function *seen = origin;
    bool runs_on = false;
    for (struct instruction next; decoder_next(&decoder, &next);) {
        bool leaves = next.flow == FLOW_INDIRECT_JUMP;
        if (instruction_is_branch(&next) &&
            (next.target < part->start || next.target >= part->end)) {
            const struct function *other = bounds_find(bounds, next.target);
            leaves = !is_settled(bounds, other) ||
                     (other != seen && (origin || part_returns(bounds, other, part)));
            seen = leaves ? seen : other;
        }
        if (next.flow == FLOW_RETURN || (leaves && !no_return_by_name(bounds, &next)))
            return true;
        if (next.role != ROLE_PADDING)
            runs_on = instruction_continues(&next) && !instruction_is_call(&next);
    }
    return runs_on;
}

// Clang fills the room between functions with int3, and that before a loop with nops.
static bool is_breakpoint(const struct bounds *bounds, const struct instruction *instruction)
{
    enum { INT3 = 0xcc };
    if (instruction->role != ROLE_PADDING || instruction->length != 1)
        return false;
    struct cursor in = binary_cursor_at(bounds->binary, instruction->elf_addr);
    return cursor_u8(&in) == INT3;
}

// For a function whose bounds are not known. One that does not end nearby is taken to return.
static bool returns_from(const struct bounds *bounds, uint64_t start)
{
    struct decoder decoder;
    decoder_start(&decoder, bounds->binary, start, start + NEARBY);
    uint64_t horizon = start;
    bool is_after_call = false;
    for (struct instruction next; decoder_next(&decoder, &next);) {
        if (next.flow == FLOW_RETURN || next.flow == FLOW_INDIRECT_JUMP ||
            (instruction_is_branch(&next) && next.target - start >= NEARBY))
            return true;
        if (instruction_is_branch(&next))
            horizon = MAX(horizon, next.target);
        bool is_last = next.flow == FLOW_TRAP || (is_after_call && is_breakpoint(bounds, &next)) ||
                       (instruction_is_call(&next) && no_return_by_name(bounds, &next));
        if (is_last && next.elf_addr >= horizon)
            return false;
        is_after_call = instruction_is_call(&next);
    }
    return true;
}

bool no_return_by_code(const struct bounds *bounds, const struct instruction *call,
                       _Atomic uint8_t *known_returns)
{
    uint64_t destination = imports_destination(bounds, call);
    const struct function *callee = bounds_find(bounds, destination);
    if (bounds->is_piecewise && !is_settled(bounds, callee))
        return no_return_by_name(bounds, call) ||
               (destination && !returns_from(bounds, destination));
    if (!callee)
        return no_return_by_name(bounds, call);
    _Atomic uint8_t *remembered = &known_returns[callee - bounds->functions];
    enum returning answer = atomic_load_explicit(remembered, memory_order_relaxed);
    if (answer == UNDECIDED) {
        bool returns = !no_return_by_name(bounds, call) && part_returns(bounds, callee, NULL);
        answer = returns ? RETURNS : NEVER_RETURNS;
        atomic_store_explicit(remembered, answer, memory_order_relaxed);
    }
    return answer == NEVER_RETURNS;
}
