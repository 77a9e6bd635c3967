// CUDA's driver loads this library from cuInit, however the program is linked, because
// CUDA_INJECTION64_PATH names it. It subscribes to CUPTI, and passes CUPTI's records to the core.
#ifdef HAVE_CUDA

#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/gpu/plugins/cuda/calls.h"
#include "hpcrun/sources/gpu/plugins/cuda/decode.h"
#include "libcommon/primitives/clock.h"

#include <cupti_version.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

// CUPTI hands a buffer over only when all of its operations have ended, so a small one keeps more
// of a run that is killed.
enum { BUFFER_SIZE = 256 * 1024, BUFFERS_MAX = 256, FLUSH_PERIOD_NS = 250 * NS_PER_MS };
// Before that of CUDA 12.9, CUPTI crashes when it is refused a buffer.
enum { FIRST_VERSION_THAT_DROPS = 27 };

#define FUNCTIONS(X)                                                                               \
    X(cuptiActivityDisable)                                                                        \
    X(cuptiActivityEnable)                                                                         \
    X(cuptiActivityFlushAll)                                                                       \
    X(cuptiActivityGetNextRecord)                                                                  \
    X(cuptiActivityGetNumDroppedRecords)                                                           \
    X(cuptiActivityRegisterCallbacks)                                                              \
    X(cuptiActivityRegisterTimestampCallback)                                                      \
    X(cuptiEnableCallback)                                                                         \
    X(cuptiGetCallbackName)                                                                        \
    X(cuptiGetResultString)                                                                        \
    X(cuptiGetVersion)                                                                             \
    X(cuptiSubscribe)                                                                              \
    X(cuptiUnsubscribe)

#define MEMBER(name) __typeof__(name) *(name);
static struct cupti_functions {
    FUNCTIONS(MEMBER)
} cupti;

// CONCURRENT_KERNEL, unlike KERNEL, does not serialise them.
static const CUpti_ActivityKind kinds[] = {
    CUPTI_ACTIVITY_KIND_DEVICE, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
    CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};
enum { KIND_COUNT = sizeof kinds / sizeof *kinds };

static uint32_t version;
static atomic_int buffer_count;
static struct plain_lock flush_lock; // taken for good at exit
static pid_t pid;

static bool load_cupti(const char *name, int flags)
{
    void *library = dlopen(name, RTLD_NOW | flags);
    struct cupti_functions found;
    bool is_whole = library;
#define FIND(name) is_whole = is_whole && (found.name = dlsym(library, #name));
    FUNCTIONS(FIND)
    dlerror();
    if (is_whole)
        cupti = found;
    return is_whole;
}

static uint64_t CUPTIAPI read_clock(void)
{
    return clock_now_ns();
}

// Without a buffer, CUPTI drops records and counts them.
static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *size, size_t *most_records)
{
    bool refuses = buffer_count >= BUFFERS_MAX && version >= FIRST_VERSION_THAT_DROPS;
    *buffer = refuses ? NULL : pages_map(BUFFER_SIZE);
    *size = *buffer ? BUFFER_SIZE : 0;
    *most_records = 0;
    buffer_count += *buffer != NULL;
}

static void take_record(struct cuda_record record)
{
    if (record.type == RECORD_DEVICE) {
        hpcrun_gpu_name_device(record.operation.device, record.name ?: "", record.device_id);
    } else if (record.type == RECORD_OPERATION) {
        record.operation.origin = calls_origin(record.correlation);
        record.operation.kernel = record.name ? hpcrun_gpu_frame(record.name, GPU_NAME_KERNEL) : 0;
        hpcrun_gpu_record(&record.operation);
    }
}

static void count_dropped(void)
{
    size_t dropped = 0;
    if (cupti.cuptiActivityGetNumDroppedRecords(NULL, 0, &dropped) == CUPTI_SUCCESS)
        hpcrun_gpu_drop(dropped);
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size,
                                 size_t used)
{
    (void)context, (void)stream;
    CUpti_Activity *activity = NULL;
    CUptiResult result = CUPTI_SUCCESS;
    while (used && !(result = cupti.cuptiActivityGetNextRecord(buffer, used, &activity)))
        take_record(decode_record(activity));
    hpcrun_gpu_drop(result == CUPTI_ERROR_INVALID_KIND); // an incomplete record hides the rest
    count_dropped();
    pages_unmap(buffer, size);
    buffer_count -= buffer != NULL;
}

static void flush(void)
{
    cupti.cuptiActivityFlushAll(0);
}

// CUPTI's own periodic flush takes only buffers that are full.
static void *flush_periodically(void *unused)
{
    while (nanosleep(&(struct timespec){.tv_nsec = FLUSH_PERIOD_NS}, NULL) == 0 || errno == EINTR) {
        plain_lock_take(&flush_lock);
        flush();
        plain_lock_release(&flush_lock);
    }
    return unused;
}

static void flush_at_exit(void)
{
    if (getpid() != pid)
        return;
    plain_lock_take(&flush_lock);
    cupti.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    count_dropped();
}

static CUptiResult enable_callbacks(CUpti_SubscriberHandle subscriber, CUpti_CallbackDomain domain)
{
    CUptiResult result = CUPTI_SUCCESS;
    for (CUpti_CallbackId id = 1; !result && id < CALLBACK_IDS_MAX; id++) {
        const char *name = NULL;
        if (!cupti.cuptiGetCallbackName(domain, id, &name) && name &&
            calls_consider(domain, id, name))
            result = cupti.cuptiEnableCallback(true, subscriber, domain, id);
    }
    return result;
}

// Subscribing comes first: it is how CUPTI says that it has another client, whose settings must
// stay.
static CUptiResult subscribe(void)
{
    CUpti_SubscriberHandle subscriber;
    CUptiResult result = cupti.cuptiSubscribe(&subscriber, calls_on_callback, (void *)flush);
    if (result)
        return result;
    result = cupti.cuptiGetVersion(&version);
    result = result ?: enable_callbacks(subscriber, CUPTI_CB_DOMAIN_RUNTIME_API);
    result = result ?: enable_callbacks(subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
    result = result ?: cupti.cuptiActivityRegisterTimestampCallback(read_clock);
    result = result ?: cupti.cuptiActivityRegisterCallbacks(give_buffer, take_buffer);
    for (int i = 0; i < KIND_COUNT; i++)
        result = result ?: cupti.cuptiActivityEnable(kinds[i]);
    for (int i = 0; result && i < KIND_COUNT; i++)
        cupti.cuptiActivityDisable(kinds[i]);
    if (result)
        cupti.cuptiUnsubscribe(subscriber);
    return result;
}

// The program's own CUPTI comes first. One that is too new for the driver fails to start.
static CUptiResult subscribe_to_any(void)
{
    static const char *const names[] = {"libcupti.so.13", "libcupti.so.12", CUPTI_LIBRARY};
    enum { COUNT = sizeof names / sizeof *names };
    CUptiResult result = CUPTI_ERROR_NOT_INITIALIZED;
    for (int i = 0;
         result && result != CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED && i < 2 * COUNT; i++)
        if (load_cupti(names[i % COUNT], i < COUNT ? RTLD_NOLOAD : 0))
            result = subscribe();
    return result;
}

static void explain(CUptiResult result)
{
    const char *name = NULL, *cause = "put the folder of libcupti.so.12 or .13 on LD_LIBRARY_PATH";
    if (cupti.cuptiGetResultString) {
        cupti.cuptiGetResultString(result, &name);
        cause = result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
                    ? "another profiler or a debugger is using CUPTI; run without it"
                    : "CUPTI finds no driver or device that suits it; put the libcupti of the "
                      "driver's CUDA version on LD_LIBRARY_PATH";
    }
    hpcrun_gpu_warn(
        (const char *[]){"CUDA is not measured: ", cause, name ? " (" : NULL, name, ")", NULL});
}

static void start(void)
{
    CUptiResult result = subscribe_to_any();
    if (result) {
        explain(result);
        return;
    }
    pid = getpid();
    atexit(flush_at_exit);
    sigset_t all, mask; // None of the program's signals may go to this thread.
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    pthread_t thread;
    if (pthread_create(&thread, NULL, flush_periodically, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

// Threads that start from inside hpcrun are not measured. The result lets the driver go on.
EXPORT int InitializeInjection(void)
{
    static atomic_bool has_started;
    if (hpcrun_gpu_attach("gpu=cuda") && !atomic_exchange(&has_started, true)) {
        struct thread *thread = hpcrun_enter();
        start();
        sample_leave(thread);
    }
    return 1;
}

#endif
