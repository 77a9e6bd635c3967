// What the OpenCL test programs share: a context on all devices, and a kernel that takes a while.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cl_int code = (call);                                                                      \
        if (code != CL_SUCCESS) {                                                                  \
            fprintf(stderr, "line %d: error %d\n", __LINE__, code);                                \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

enum { BUFFER_BYTES = 16 << 20 };

static cl_device_id devices[2];
static cl_uint device_count;
static cl_context context;
static cl_program program;

static inline void device_open(void)
{
    const char *text = "kernel void churn(global uint *state, int rounds) {"
                       "    for (int i = 0; i < rounds; i++) *state = *state * *state + i; }";
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, &device_count));
    context = clCreateContext(NULL, device_count, devices, NULL, NULL, NULL);
    program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
}

static inline cl_mem buffer_new(void)
{
    return clCreateBuffer(context, CL_MEM_READ_WRITE, BUFFER_BYTES, NULL, NULL);
}

static inline cl_kernel churn_new(cl_mem buffer, int rounds)
{
    cl_kernel kernel = clCreateKernel(program, "churn", NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    CHECK(clSetKernelArg(kernel, 1, sizeof rounds, &rounds));
    return kernel;
}

// `after` and `event` may be NULL.
static inline void launch(cl_command_queue queue, cl_kernel kernel, cl_event after, cl_event *event)
{
    size_t one = 1;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, !!after, after ? &after : NULL,
                                 event));
}
