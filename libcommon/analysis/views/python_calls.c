#include "libcommon/analysis/views/python_calls.h"

#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/python.h"

// The next hidden frame below `c` that has most of the cost of `frame`, or ROOT_CONTEXT.
static uint32_t next_costly_frame(const struct costs *costs, uint32_t frame, uint32_t c)
{
    const double *inclusive = costs->columns[0].inclusive;
    for (uint32_t end = costs->contexts[c++].end; c < end;) {
        if (inclusive[c] <= inclusive[frame] / 2 || !costs->hidden[c])
            c = costs->contexts[c].end;
        else if (costs->contexts[c].kind == CONTEXT_CALL)
            return c;
        else
            end = costs->contexts[c++].end;
    }
    return ROOT_CONTEXT;
}

// A package calls an outside library by a name that people know, such as BLAS's. Within its own
// extension, the innermost function says most.
static const struct db_function *find_native_work(const struct costs *costs, uint32_t frame)
{
    const struct db_function *in_extension = NULL;
    for (uint32_t c = frame; c != ROOT_CONTEXT; c = next_costly_frame(costs, frame, c)) {
        const struct db_function *function = costs->contexts[c].function;
        enum python_code code = costs->python[function->index];
        if (python_is_bytecode(code) || code == PYTHON_INTERPRETER || !function->module ||
            strstr(function->name, "+0x") || g_str_has_prefix(function->module->name, "libffi"))
            continue;
        if (g_str_has_prefix(function->module->name, "lib"))
            return in_extension && code != PYTHON_EXTENSION &&
                           costs->origins[function->index] == ORIGIN_SYSTEM
                       ? in_extension
                       : function;
        in_extension = function;
    }
    return in_extension;
}

// The first of the interpreter's functions that does more than pass the call on, such as list_sort.
static const struct db_function *find_builtin(const struct costs *costs, uint32_t frame)
{
    for (uint32_t c = frame; c != ROOT_CONTEXT; c = next_costly_frame(costs, frame, c))
        if (!strcasestr(costs->contexts[c].function->name, "call"))
            return costs->contexts[c].function;
    return costs->contexts[frame].function;
}

// A decorator has made it, or it was generated and has no module in its name.
static bool is_wrapper(const struct db_function *function)
{
    return strstr(function->name, ".<locals>.") || !strchr(function->name, '.');
}

void python_describe_call(const struct costs *costs, uint32_t frame, struct hidden_call *call)
{
    const struct db_function *native = find_native_work(costs, frame);
    if (costs->python[call->callee->index] != PYTHON_LIBRARY) {
        call->callee = native ?: find_builtin(costs, frame);
        return;
    }
    call->native = native;
    for (uint32_t c = frame; c != ROOT_CONTEXT && is_wrapper(call->callee);
         c = next_costly_frame(costs, frame, c))
        if (costs->python[costs->contexts[c].function->index] == PYTHON_LIBRARY)
            call->callee = costs->contexts[c].function;
}
