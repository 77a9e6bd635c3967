// Signal-safe.
#include "hpcrun/callpath/python/frames.h"

#include "hpcrun/callpath/python/gil.h"
#include "hpcrun/callpath/python/source_files.h"
#include "hpcrun/callpath/python/stack.h"
#include "libcommon/cct/placeholder.h"

#include "libcommon/primitives/signal_safe.h"

bool python_observe_stack(struct path_request *request)
{
    struct thread *thread = request->unwinder->thread;
    struct interpreter *interpreter = interpreter_of_walk(request->unwinder);
    if (interpreter && !thread->python)
        thread->python = arena_allocate(&thread->arena, sizeof *thread->python);
    struct python_stack *stack = thread->python;
    if (!stack)
        return false;
    stack->count = stack->unshown = 0;
    stack->interpreter = interpreter ?: stack->interpreter;
    // A walk may have failed on its way to the interpreter.
    if (interpreter || (!request->is_whole && stack->interpreter->is_permanent))
        python_stack_read(stack, request->unwinder, request->is_whole);
    if (stack->count == PYTHON_FRAMES_MAX) {
        request->is_whole = false;
        request->path = (struct call_path){.partial = true, .reason = PARTIAL_TOO_DEEP};
    }
    for (uint32_t i = 0; i < stack->count; i++) {
        const struct python_frame *frame = &stack->frames[i];
        wide_hash_add(&request->key, (uint64_t)frame->place.function << 32 | frame->place.line);
        if (i + 1 == stack->count || frame[1].host != frame->host)
            wide_hash_add(&request->key, frame->host); // No function has the number 0.
    }
    stack->unshown = stack->count;
    return stack->count;
}

// -1 if all frames have been shown.
static frame_number next_host(const struct python_stack *stack)
{
    return stack->unshown ? (frame_number)stack->frames[stack->unshown - 1].host : -1;
}

// From a frame of the interpreter, the next one inwards that is worth showing. Its frames stay
// where they do work of their own, and where native code has called them for that.
static frame_number skip_call(const struct path_builder *builder, frame_number number)
{
    struct unwinder *unwinder = builder->request->unwinder;
    frame_number host = next_host(unwinder->thread->python), end = number;
    while (end > host && frame_site(unwinder, end)->role == ROLE_PYTHON)
        end--;
    // python -X perf calls the evaluator through generated code.
    if (end == host + 1 && host >= 0 && !frame_site(unwinder, end)->address)
        return host;
    bool enters_library =
        end >= 0 && builder->held_module && frame_site(unwinder, end)->role == ROLE_PROGRAM;
    return (end == host && host >= 0) || enters_library ? end : number;
}

frame_number python_visit(struct path_builder *builder, frame_number number,
                          const struct site *site)
{
    struct unwinder *unwinder = builder->request->unwinder;
    struct python_stack *stack = unwinder->thread->python;
    if (!stack || !stack->count)
        return number;
    bool is_host = false;
    while (next_host(stack) >= number) {
        const struct python_frame *frame = &stack->frames[--stack->unshown];
        path_add_logical(builder, number, frame->place.function, frame->place.line);
        is_host = frame->host == (uint32_t)number;
    }
    if (is_host || is_evaluator(stack->interpreter, site))
        return number - 1;
    if (!role_holds_python(site->role))
        return number;
    if (number > 0 && gil_is_awaited(unwinder, number - 1)) {
        builder->node = cct_child(&unwinder->thread->profile.bundle.tree, path_end(builder),
                                  MODULE_PLACEHOLDER, PLACEHOLDER_GIL_WAIT);
        return -1;
    }
    return skip_call(builder, number);
}

void python_after_fork(void)
{
    interpreters_after_fork();
    source_files_after_fork();
}
