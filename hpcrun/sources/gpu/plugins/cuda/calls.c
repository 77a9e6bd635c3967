#ifdef HAVE_CUDA

#include "hpcrun/sources/gpu/plugins/cuda/calls.h"

#include "hpcrun/sources/gpu/plugins/cuda/decode.h"

#include <stdatomic.h>

// Records come a quarter of a second late. Only the pages that are used take memory.
enum { CORRELATIONS = 1 << 19 };

static struct cuda_call calls[2][CALLBACK_IDS_MAX]; // of the driver, and of the runtime

static struct correlation {
    _Atomic uint32_t id; // 0 while the rest changes
    _Atomic uint32_t node;
    const struct cct *_Atomic tree;
} correlations[CORRELATIONS];

bool calls_consider(CUpti_CallbackDomain domain, CUpti_CallbackId id, const char *name)
{
    struct cuda_call call = calls[domain == CUPTI_CB_DOMAIN_RUNTIME_API][id] = decode_call(name);
    return call.issues || call.waits || call.destroys;
}

static bool recall(uint32_t id, struct gpu_origin *origin)
{
    const struct correlation *slot = &correlations[id % CORRELATIONS];
    if (!id || slot->id != id)
        return false;
    *origin = (struct gpu_origin){slot->tree, slot->node};
    return slot->id == id;
}

static void remember(uint32_t id, struct gpu_origin origin)
{
    struct correlation *slot = &correlations[id % CORRELATIONS];
    atomic_store_explicit(&slot->id, 0, memory_order_relaxed);
    atomic_store_explicit(&slot->node, origin.node, memory_order_release);
    atomic_store_explicit(&slot->tree, origin.tree, memory_order_release);
    atomic_store_explicit(&slot->id, id, memory_order_release);
}

struct gpu_origin calls_origin(uint32_t correlation)
{
    struct gpu_origin origin;
    return recall(correlation, &origin) ? origin : (struct gpu_origin){0};
}

void CUPTIAPI calls_on_callback(void *flush, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                const void *data)
{
    const CUpti_CallbackData *callback = data;
    struct cuda_call call = calls[domain == CUPTI_CB_DOMAIN_RUNTIME_API][id];
    if (callback->callbackSite == CUPTI_API_EXIT) {
        if (call.waits)
            hpcrun_gpu_wait_end(call.wait);
        return;
    }
    if (call.destroys) {
        ((void (*)(void))flush)();
        return;
    }
    // A call of the runtime and the driver's call within it have one id, and need one walk.
    struct gpu_origin origin;
    if (!recall(callback->correlationId, &origin)) {
        origin = gpu_origin_of_caller(GPU_CALLED_BY_TOOL);
        remember(callback->correlationId, origin);
    }
    if (call.waits)
        hpcrun_gpu_wait_begin(origin);
}

#endif
