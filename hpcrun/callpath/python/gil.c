// Signal-safe.
#include "hpcrun/callpath/python/gil.h"

#include "hpcrun/callpath/python/stack.h"

#include <pthread.h>

#include "libcommon/primitives/signal_safe.h"

// One word of a condition variable has its attributes in three bits, and above them the count of
// its waiters. Which word that is depends on the C library's version.
enum { ATTRIBUTE_BITS = 3 };

static size_t find_waiters_word(void)
{
    pthread_condattr_t attributes = {0};
    pthread_cond_t condition;
    pthread_condattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_cond_init(&condition, &attributes);
    size_t offset = 0;
    while (offset + sizeof(int32_t) < sizeof condition && !load_int((uintptr_t)&condition + offset))
        offset += sizeof(int32_t);
    return offset;
}

unsigned gil_count_waiters(const struct thread *thread)
{
    const struct python_stack *stack = thread->python;
    if (!stack || !stack->count || !stack->gil)
        return 0;
    const struct python_layout *layout = &stack->interpreter->layout;
    if (!(window_holds_word(stack->interpreter->runtime, stack->gil) ||
          is_readable(stack->gil, layout->gil_switch_condition)) ||
        load_int(stack->gil + layout->gil_locked) != 1 ||
        load_word(stack->gil + layout->gil_holder) != stack->thread_state)
        return 0;
    static _Atomic size_t waiters_word;
    if (!waiters_word)
        waiters_word = find_waiters_word();
    uint32_t word = load_int(stack->gil + layout->gil_condition + waiters_word);
    return word >> ATTRIBUTE_BITS;
}

// A wait for a condition variable notes which one in its frame, in case it is cancelled.
static bool names_gil(const struct unwinder *unwinder, uint32_t number)
{
    const struct python_stack *stack = unwinder->thread->python;
    const struct python_layout *layout = &stack->interpreter->layout;
    for (uintptr_t at = unwinder->frames[0].sp;
         at < unwinder->frames[number + 1].sp && window_holds_word(unwinder->memory.own, at);
         at += sizeof at)
        if (load_word(at) == stack->gil + layout->gil_condition ||
            load_word(at) == stack->gil + layout->gil_switch_condition)
            return true;
    return false;
}

bool gil_is_awaited(const struct unwinder *unwinder, uint32_t number)
{
    // Under PTHREAD_WAIT, both the frame and these two addresses are its wrappers'.
    uintptr_t function = site_function(frame_site(unwinder, number));
    return (function == (uintptr_t)pthread_cond_timedwait ||
            function == (uintptr_t)pthread_cond_wait) &&
           number + 1 < unwinder->frame_count && names_gil(unwinder, number);
}
