#ifdef HAVE_OPENCL

#include "hpcrun/sources/gpu/plugins/opencl/layer.h"

#include <string.h>
#include <sys/param.h>

cl_icd_dispatch driver;

cl_int answer_query(const void *bytes, size_t size, size_t room, void *value, size_t *size_out)
{
    if (value && room < size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, bytes, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

EXPORT cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                             size_t *param_value_size_ret)
{
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return param_name == CL_LAYER_API_VERSION
               ? answer_query(&version, sizeof version, param_value_size, param_value,
                              param_value_size_ret)
               : CL_INVALID_VALUE;
}

// A loader keeps its own entry wherever a layer's is NULL.
EXPORT cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                          cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch layer;
    static bool is_installed; // A second loader in the process would lead to other drivers.
    if (is_installed || !hpcrun_gpu_attach("gpu=opencl"))
        return CL_INVALID_OPERATION;
    is_installed = true;
    *num_entries_ret = MIN(num_entries, sizeof layer / sizeof(void *));
    memcpy(&driver, target_dispatch, *num_entries_ret * sizeof(void *));
    queues_install(&layer);
    commands_install(&layer);
    *layer_dispatch_ret = &layer;
    return CL_SUCCESS;
}

#endif
