// The calls of CUDA's runtime and driver that issue work or wait for it.
#pragma once

#include "hpcrun/sources/gpu/gpu.h"

#include <cupti_callbacks.h>

// Notes what a callback is for, and returns whether it is wanted. Only before it is enabled.
bool calls_consider(CUpti_CallbackDomain domain, CUpti_CallbackId id, const char *name);
enum { CALLBACK_IDS_MAX = 2048 };

// The subscriber's callback. `flush` is a void (*)(void) that takes CUPTI's finished records.
void CUPTIAPI calls_on_callback(void *flush, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                const void *data);

// Who made the call with this correlation id. Unknown if very many calls have been made since.
struct gpu_origin calls_origin(uint32_t correlation);
