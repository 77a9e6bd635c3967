// Recognises functions of libm by their link names, for double or float.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static inline bool math_function_is(const char *link_name, const char *stem)
{
    return g_str_has_prefix(link_name, stem) &&
           (!link_name[strlen(stem)] || g_str_equal(link_name + strlen(stem), "f"));
}

// Every libmvec has these.
static inline bool math_function_has_vector_version(const char *link_name)
{
    static const char *const stems[] = {"exp", "log", "pow", "sin", "cos"};
    for (size_t i = 0; i < G_N_ELEMENTS(stems); i++)
        if (math_function_is(link_name, stems[i]))
            return true;
    return false;
}
