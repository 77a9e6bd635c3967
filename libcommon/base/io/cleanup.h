// Scope guards. GLib's g_autofree and g_autoptr cover memory; AUTO covers everything else.
#pragma once

#include <unistd.h>

#define AUTO(destructor) __attribute__((cleanup(destructor)))
#define AUTO_CLOSE AUTO(close_if_open)
// Holds a GMutex to the end of the scope.
#define HOLD(mutex) G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(mutex)

static inline void close_if_open(const int *fd)
{
    if (*fd >= 0)
        close(*fd);
}

// After DEFINE_OWNER(tree, tree_free), `OWNED(tree) t = tree_new();` declares a `struct tree *`
// that is freed at the end of its scope. g_steal_pointer hands it on.
#define OWNED(tag) AUTO(tag##_release_owned) struct tag *
#define DEFINE_OWNER(tag, destructor)                                                              \
    static inline void tag##_release_owned(struct tag **owner)                                     \
    {                                                                                              \
        destructor(*owner);                                                                        \
    }
