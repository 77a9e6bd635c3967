#ifdef HAVE_CUDA

#include "hpcrun/sources/gpu/plugins/cuda/decode.h"

#include <string.h>

_Static_assert((int)CUPTI_ACTIVITY_MEMCPY_KIND_PTOP == GPU_COPY_P2P - GPU_COPY_UNK &&
                   (int)CUPTI_ACTIVITY_MEMORY_KIND_MANAGED_STATIC == GPU_SET_MST - GPU_SET_UNK,
               "the kinds are in CUPTI's order");

struct cuda_call decode_call(const char *name)
{
    // The first row whose start matches counts.
    static const struct {
        const char *start;
        struct cuda_call call;
    } rows[] = {
        {"LaunchHostFunc", {0}},
        {"Launch", {.issues = true}},
        {"GraphLaunch", {.issues = true}},
        {"Memset", {.issues = true}},
        {"Memcpy", {.issues = true, .waits = true, .wait = GPU_WAIT_IMPLIED}},
        {"Free", {.waits = true, .wait = GPU_WAIT_IMPLIED}},
        {"MemFree", {.waits = true, .wait = GPU_WAIT_IMPLIED}},
        {"EventSynchronize", {.waits = true, .wait = GPU_WAIT_EVENT}},
        {"StreamSynchronize", {.waits = true, .wait = GPU_WAIT_STREAM}},
        {"CtxSynchronize", {.waits = true, .wait = GPU_WAIT_DEVICE}},
        {"DeviceSynchronize", {.waits = true, .wait = GPU_WAIT_DEVICE}},
        {"ThreadSynchronize", {.waits = true, .wait = GPU_WAIT_DEVICE}},
        {"DeviceReset", {.destroys = true}},
        {"CtxDestroy", {.destroys = true}},
        {"DevicePrimaryCtxReset", {.destroys = true}},
    };
    const char *verb = name + strcspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (strncmp(verb, rows[i].start, strlen(rows[i].start)) == 0) {
            struct cuda_call call = rows[i].call;
            // An "asynchronous" copy blocks too if its host memory is pageable.
            call.waits &= call.issues || !strstr(verb, "Async");
            return call;
        }
    }
    return (struct cuda_call){0};
}

static enum gpu_kind kind_from(enum gpu_kind unknown, enum gpu_kind last, unsigned number)
{
    return number <= last - unknown ? unknown + number : unknown;
}

// A stream's id is its own only within its context.
#define OPERATION(from, its_kind, its_bytes, its_name)                                             \
    (struct cuda_record)                                                                           \
    {                                                                                              \
        RECORD_OPERATION,                                                                          \
            {.device = (from)->deviceId,                                                           \
             .stream = (uint64_t)(from)->contextId << 32 | (from)->streamId,                       \
             .kind = (its_kind),                                                                   \
             .bytes = (its_bytes),                                                                 \
             .start_ns = (int64_t)(from)->start,                                                   \
             .end_ns = (int64_t)(from)->end},                                                      \
            (from)->correlationId, .name = (its_name)                                              \
    }

static struct cuda_record decode_device(const CUpti_ActivityDevice4 *device)
{
    uint32_t id;
    memcpy(&id, device->isMigEnabled ? device->migUuid.bytes : device->uuid.bytes, sizeof id);
    return (struct cuda_record){device->isCudaVisible ? RECORD_DEVICE : RECORD_OTHER,
                                {.device = device->id},
                                .device_id = __builtin_bswap32(id),
                                .name = device->name};
}

struct cuda_record decode_record(const CUpti_Activity *activity)
{
    const CUpti_ActivityKernel9 *kernel = (const void *)activity;
    const CUpti_ActivityMemcpy5 *copy = (const void *)activity;
    const CUpti_ActivityMemcpyPtoP4 *peers = (const void *)activity;
    const CUpti_ActivityMemset4 *set = (const void *)activity;
    switch (activity->kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL:
        return OPERATION(kernel, GPU_KERNEL, 0, kernel->name);
    case CUPTI_ACTIVITY_KIND_MEMCPY:
        return OPERATION(copy, kind_from(GPU_COPY_UNK, GPU_COPY_P2P, copy->copyKind), copy->bytes,
                         NULL);
    case CUPTI_ACTIVITY_KIND_MEMCPY2:
        return OPERATION(peers, GPU_COPY_P2P, peers->bytes, NULL);
    case CUPTI_ACTIVITY_KIND_MEMSET:
        return OPERATION(set, kind_from(GPU_SET_UNK, GPU_SET_MST, set->memoryKind), set->bytes,
                         NULL);
    case CUPTI_ACTIVITY_KIND_DEVICE:
        return decode_device((const void *)activity);
    default:
        return (struct cuda_record){.type = RECORD_OTHER};
    }
}

#endif
