// Included last by every file that runs in the sample handler, so that it cannot name what a
// handler must not call.
#pragma once

#pragma GCC poison malloc calloc realloc free strdup getenv exit
#pragma GCC poison printf fprintf sprintf snprintf vsnprintf fopen fwrite fputs puts
#pragma GCC poison pthread_mutex_lock pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_once
#pragma GCC poison dlopen dlsym dladdr dl_iterate_phdr
