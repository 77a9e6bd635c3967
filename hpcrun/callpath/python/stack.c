// From 3.11 on, one call of the evaluator runs many Python frames. It keeps a record in its own
// native frame, whose address says which that is. Before, each Python frame has a call of its own.
// Signal-safe.
#include "hpcrun/callpath/python/stack.h"

#include "hpcrun/state/guarded_read.h"

#include <pthread.h>
#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum {
    FIRST_FRAMES = 64,
    STATES_MAX = 1 << 16,   // ends a search through lists that other threads are changing
    OWNED_BY_EVALUATOR = 3, // and above: such a record, in the form of a frame
};

struct reading {
    struct reader reader;
    struct python_stack *stack;
    struct unwinder *unwinder;
    bool is_whole;
    uint32_t hosted; // how many frames have their host
    uint32_t host;   // the next one to try
};

static bool grow(struct python_stack *stack, struct arena *arena)
{
    size_t capacity = MAX(2 * stack->capacity, FIRST_FRAMES);
    struct python_frame *frames = arena_allocate_table(arena, capacity * sizeof *frames);
    if (!frames)
        return false;
    if (stack->count)
        memcpy(frames, stack->frames, stack->count * sizeof *frames);
    arena_retire_table(stack->frames, stack->capacity * sizeof *frames);
    stack->frames = frames;
    stack->capacity = capacity;
    return true;
}

static void add_frame(struct reading *reading, uintptr_t frame)
{
    struct python_stack *stack = reading->stack;
    struct place place = place_of_frame(&stack->places, &reading->reader, frame);
    if (stack->count == stack->capacity && !grow(stack, &reading->unwinder->thread->arena))
        reading->reader.has_failed = true;
    else if (place.function)
        stack->frames[stack->count++] =
            (struct python_frame){place, reading->unwinder->frame_count};
}

// Gives the frames since the last record to the native frame that holds this one.
static void host_by_address(struct reading *reading, uintptr_t record)
{
    const struct unwinder *unwinder = reading->unwinder;
    const struct frame *native = unwinder->frames;
    uint32_t host = reading->host, count = unwinder->frame_count;
    if (reading->hosted == reading->stack->count)
        return;
    while (host + 1 < count && (record < native[host].sp || record >= native[host + 1].sp))
        host++;
    bool is_found = host + 1 < count;
    reading->reader.has_failed |=
        is_found ? !role_holds_python(frame_site(unwinder, host)->role) : reading->is_whole;
    while (reading->hosted < reading->stack->count)
        reading->stack->frames[reading->hosted++].host = is_found ? host : count;
    reading->host = host + 1;
}

// GCC moves the evaluator's rare cases into a function of their own, which jumps back into it.
static void find_cold_evaluator(struct interpreter *interpreter, const struct unwinder *unwinder)
{
    enum { X86_JUMP = 0xe9, JUMP_SIZE = 5, REACH = 1024 };
    for (uint32_t number = 0; number < unwinder->frame_count; number++) {
        const struct site *site = frame_site(unwinder, number);
        if (!role_holds_python(site->role) || is_evaluator(interpreter, site))
            continue;
        for (uintptr_t at = site->address - MIN(site->into_function, REACH);
             at + JUMP_SIZE <= site->address; at++) {
            uintptr_t into = at + JUMP_SIZE + load_int(at + 1) - interpreter->evaluator.low;
            if (*(const uint8_t *)at == X86_JUMP && into && into < interpreter->evaluator.size)
                interpreter->cold_evaluator = site_function(site);
        }
    }
}

static uint32_t count_evaluators(const struct reading *reading)
{
    uint32_t count = 0;
    for (uint32_t number = 0; number < reading->unwinder->frame_count; number++)
        count += is_evaluator(reading->stack->interpreter, frame_site(reading->unwinder, number));
    return count;
}

// The innermost call may not have linked its frame yet, or have frames of generators above it that
// an exception is being thrown through.
static void host_by_counting(struct reading *reading)
{
    struct python_stack *stack = reading->stack;
    uint32_t calls = count_evaluators(reading);
    if (calls < stack->count && !stack->interpreter->cold_evaluator) {
        find_cold_evaluator(stack->interpreter, reading->unwinder);
        calls = count_evaluators(reading);
    }
    uint32_t share = calls == stack->count + 1                   ? 0
                     : calls < stack->count && reading->is_whole ? 1 + stack->count - calls
                                                                 : 1;
    for (uint32_t number = 0; number < reading->unwinder->frame_count; number++) {
        if (!is_evaluator(stack->interpreter, frame_site(reading->unwinder, number)))
            continue;
        for (; share && reading->hosted < stack->count; share--)
            stack->frames[reading->hosted++].host = number;
        share = 1;
    }
}

// `c_frame` is 3.11's record, which names the innermost frame of its call; else 0.
static void follow_frames(struct reading *reading, uintptr_t frame, uintptr_t c_frame)
{
    struct reader *reader = &reading->reader;
    const struct python_layout *layout = reader->layout;
    size_t size = MAX(layout->instruction, layout->owner) + 1;
    uintptr_t passed = 0; // A stale link can close a circle.
    for (uint32_t steps = 1; frame && reading->stack->count < PYTHON_FRAMES_MAX; steps++) {
        reader->has_failed |= frame == passed;
        if (reader->has_failed || !reader_reaches(reader, frame, size))
            return;
        passed = steps & (steps - 1) ? passed : frame;
        if (layout->version >= 12 &&
            *(const uint8_t *)(frame + layout->owner) >= OWNED_BY_EVALUATOR)
            host_by_address(reading, frame);
        else
            add_frame(reading, frame);
        frame = load_word(frame + layout->caller);
        uintptr_t outer = c_frame ? reader_word(reader, c_frame + layout->c_frame_caller) : 0;
        if (outer && frame == reader_word(reader, outer + layout->c_frame_top)) {
            host_by_address(reading, c_frame);
            c_frame = outer;
        }
    }
    if (layout->version < 11)
        host_by_counting(reading);
    else
        reader->has_failed |= !frame && reading->hosted < reading->stack->count;
}

static bool read_from(struct reading *reading, uintptr_t top)
{
    struct reader *reader = &reading->reader;
    const struct python_layout *layout = reader->layout;
    reading->stack->count = reading->hosted = reading->host = reader->has_failed = 0;
    follow_frames(reading,
                  layout->c_frame_caller ? reader_word(reader, top + layout->c_frame_top) : top,
                  layout->version == 11 ? top : 0);
    if (reader->has_failed)
        reading->stack->count = 0;
    return reading->stack->count;
}

static bool read_thread_state(struct reading *reading, uintptr_t state)
{
    struct reader *reader = &reading->reader;
    const struct python_layout *layout = reader->layout;
    if (!state || reader_word(reader, state + layout->thread_id) != pthread_self())
        return false;
    uintptr_t top = reader_word(reader, state + layout->top);
    // A call of the evaluator publishes its C frame before it fills it in.
    if (!read_from(reading, top) &&
        !(layout->c_frame_caller &&
          read_from(reading, reader_word(reader, top + layout->c_frame_caller))))
        return false;
    reading->stack->thread_state = state;
    reading->stack->gil =
        layout->version < 12
            ? reader->interpreter->runtime.low + layout->gil
            : reader_word(reader, reader_word(reader, state + layout->interpreter) + layout->gil);
    return true;
}

// The thread-local pointer to the state is not used: it is cleared while the GIL is released, and
// reading it may allocate. Of several interpreters, the newest in which the thread runs counts.
static void read_own_state(void *argument)
{
    struct reading *reading = argument;
    struct python_stack *stack = reading->stack;
    struct reader *reader = &reading->reader;
    const struct python_layout *layout = reader->layout;
    uintptr_t interpreter = load_word(stack->interpreter->runtime.low + layout->interpreters);
    if (!reader_word(reader, interpreter + layout->next_interpreter) &&
        read_thread_state(reading, stack->thread_state))
        return;
    for (unsigned tried = 0; interpreter && tried++ < STATES_MAX;
         interpreter = reader_word(reader, interpreter + layout->next_interpreter))
        for (uintptr_t state = reader_word(reader, interpreter + layout->threads);
             state && tried++ < STATES_MAX;
             state = reader_word(reader, state + layout->next_thread))
            if (read_thread_state(reading, state))
                return;
}

// Other threads free their own states at any time, and a daemon thread's frames at exit.
void python_stack_read(struct python_stack *stack, struct unwinder *unwinder, bool is_whole)
{
    struct reading reading = {
        {stack->interpreter, &stack->interpreter->layout, .stack = unwinder->memory.own},
        stack,
        unwinder,
        .is_whole = is_whole};
    if (!guarded_read(read_own_state, &reading))
        stack->count = 0;
}
