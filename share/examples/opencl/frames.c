// Corrects a camera's frames on a device. The device idles while the host makes each frame, and is
// then sent the whole calibration table again.
#define CL_TARGET_OPENCL_VERSION 200
#include <CL/cl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PIXELS = 256 * 1024, ENTRIES = 24 * 1024 * 1024, FRAMES = 100 };

static const char *source = "kernel void correct(global float *frame, global const float *table)"
                            "{ frame[get_global_id(0)] += table[get_global_id(0)]; }";
static float frame[PIXELS], table[ENTRIES];

static void check(cl_int status)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "OpenCL failed with error %d\n", status);
        exit(EXIT_FAILURE);
    }
}

static void next_frame(int number)
{
    for (int i = 0; i < PIXELS; i++)
        frame[i] = (float)j0(number + i / 1000.0);
}

int main(void)
{
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    check(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "correct", NULL);
    cl_mem pixels = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof frame, NULL, NULL);
    cl_mem entries = clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof table, NULL, NULL);
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &pixels));
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &entries));

    for (int number = 0; number < FRAMES; number++) {
        next_frame(number);
        check(clEnqueueWriteBuffer(queue, entries, 0, 0, sizeof table, table, 0, NULL, NULL));
        check(clEnqueueWriteBuffer(queue, pixels, 0, 0, sizeof frame, frame, 0, NULL, NULL));
        check(
            clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){PIXELS}, NULL, 0, NULL, NULL));
        check(clEnqueueReadBuffer(queue, pixels, CL_TRUE, 0, sizeof frame, frame, 0, NULL, NULL));
    }
    printf("first pixel %.4f\n", frame[0]);
    return 0;
}
