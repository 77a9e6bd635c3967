// Thread creation: notes where it happened, and has the new thread measured from its first call.
#pragma once

#include <pthread.h>
#include <threads.h>

// The wrappers, for a library whose own libc has to create its threads.
int create_pthread_by(__typeof__(pthread_create) *create, pthread_t *id,
                      const pthread_attr_t *attributes, void *(*routine)(void *), void *argument);
int create_c11_thread_by(__typeof__(thrd_create) *create, thrd_t *id, thrd_start_t routine,
                         void *argument);
