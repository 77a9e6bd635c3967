// NVTX's pushed ranges. Each copy of NVTX in the program loads this library at its first call,
// because NVTX_INJECTION64_PATH names it, and lets it fill a table of functions.
#ifdef HAVE_CUDA

#include "hpcrun/sources/gpu/gpu.h"

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

static uint32_t frame_of(const char *name)
{
    return name ? hpcrun_gpu_frame(name, GPU_NAME_RANGE) : 0;
}

static int push_text(const char *name)
{
    return hpcrun_gpu_range_push(frame_of(name));
}

// A range with a wide name is not shown, but its pop must find it.
static int push_wide_text(const wchar_t *name)
{
    (void)name;
    return hpcrun_gpu_range_push(0);
}

static int push_event(const nvtxEventAttributes_t *event)
{
    if (event && event->messageType == NVTX_MESSAGE_TYPE_REGISTERED)
        return hpcrun_gpu_range_push((uintptr_t)event->message.registered);
    return push_text(event && event->messageType == NVTX_MESSAGE_TYPE_ASCII ? event->message.ascii
                                                                            : NULL);
}

// All domains share the thread's one stack.
static int push_in_domain(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event)
{
    (void)domain;
    return push_event(event);
}

static int pop_in_domain(nvtxDomainHandle_t domain)
{
    (void)domain;
    return hpcrun_gpu_range_pop();
}

static nvtxStringHandle_t register_text(nvtxDomainHandle_t domain, const char *name)
{
    (void)domain;
    return (nvtxStringHandle_t)(uintptr_t)frame_of(name);
}

static const struct {
    NvtxCallbackModule module;
    unsigned id;
    void *function;
} handlers[] = {
    {NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePushA, push_text},
    {NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePushW, push_wide_text},
    {NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePushEx, push_event},
    {NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePop, hpcrun_gpu_range_pop},
    {NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRangePushEx, push_in_domain},
    {NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRangePop, pop_in_domain},
    {NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRegisterStringA, register_text},
};

EXPORT int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t export_table)
{
    const NvtxExportTableCallbacks *callbacks = export_table(NVTX_ETID_CALLBACKS);
    if (!callbacks || !hpcrun_gpu_attach("gpu=cuda"))
        return 0;
    for (size_t i = 0; i < sizeof handlers / sizeof *handlers; i++) {
        NvtxFunctionTable table;
        unsigned size;
        if (callbacks->GetModuleFunctionTable(handlers[i].module, &table, &size) &&
            handlers[i].id < size && table[handlers[i].id])
            *table[handlers[i].id] = (NvtxFunctionPointer)handlers[i].function;
    }
    return 1;
}

#endif
