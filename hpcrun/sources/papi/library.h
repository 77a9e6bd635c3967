// PAPI, loaded only when one of its events is asked for. For builds with HAVE_PAPI.
#pragma once

#include <papi.h>
#include <stdbool.h>

#define SDE_LIBRARY "libsde.so.1"
#define SDE_PREFIX "sde:::"

#define EACH_PAPI_FUNCTION(DO)                                                                     \
    DO(library_init)                                                                               \
    DO(shutdown)                                                                                   \
    DO(strerror)                                                                                   \
    DO(thread_init)                                                                                \
    DO(register_thread)                                                                            \
    DO(unregister_thread)                                                                          \
    DO(num_components)                                                                             \
    DO(get_component_info)                                                                         \
    DO(get_event_component)                                                                        \
    DO(get_event_info)                                                                             \
    DO(event_name_to_code)                                                                         \
    DO(enum_cmp_event)                                                                             \
    DO(create_eventset)                                                                            \
    DO(add_event)                                                                                  \
    DO(cleanup_eventset)                                                                           \
    DO(destroy_eventset)                                                                           \
    DO(overflow)                                                                                   \
    DO(get_overflow_event_index)                                                                   \
    DO(start)                                                                                      \
    DO(read)                                                                                       \
    DO(stop)

// papi.start is PAPI_start, and so on.
extern struct papi_library {
#define DECLARE(name) __typeof__(PAPI_##name) *(name);
    EACH_PAPI_FUNCTION(DECLARE)
#undef DECLARE
} papi;

// Loads and initialises PAPI, once; `with_sde` makes software-defined events possible even if the
// program links libsde only in a plug-in. Returns NULL, or why it failed.
// `adopt`, which may be NULL, is given a PAPI that the program had not loaded, before it starts.
const char *papi_library_load(bool with_sde, void (*adopt)(void *handle));

// Forgets PAPI without calling it, so that the next load starts afresh. False if the program itself
// keeps the library loaded.
bool papi_library_unload(void);

// One of PAPI's functions by its full name, or NULL.
void *papi_library_find(const char *function);

// Whether the component counts for one thread and signals its overflows. The others count for the
// process or the node.
bool papi_component_overflows(const PAPI_component_info_t *component);

// Whether the name is one of the sde component's.
bool papi_name_is_sde(const char *name);
