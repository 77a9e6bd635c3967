// Launches OpenCL kernels within NVTX's ranges.
#include "tests/programs/gpu/device.h"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>

int main(void)
{
    device_open();
    cl_command_queue queue = clCreateCommandQueue(context, devices[0], 0, NULL);
    cl_kernel kernel = churn_new(buffer_new(), 1);
    nvtxDomainHandle_t domain = nvtxDomainCreateA("solver");
    nvtxEventAttributes_t event = {
        NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE, .messageType = NVTX_MESSAGE_TYPE_REGISTERED,
        .message.registered = nvtxDomainRegisterStringA(domain, "smooth")};
    nvtxRangePushA("step");
    nvtxDomainRangePushEx(domain, &event);
    launch(queue, kernel, NULL, NULL);
    nvtxDomainRangePop(domain);
    launch(queue, kernel, NULL, NULL);
    nvtxRangePop();
    launch(queue, kernel, NULL, NULL);
    return clFinish(queue);
}
#endif
