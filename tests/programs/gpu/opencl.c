// opencl CASE: uses OpenCL in one way, and prints what it can see of the runtime.
#include "tests/programs/gpu/device.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MILLISECOND_ROUNDS = 700 * 1000 }; // roughly

static char host[BUFFER_BYTES];

static cl_command_queue queue_new(cl_device_id device, cl_command_queue_properties flags)
{
    cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    return clCreateCommandQueueWithProperties(context, device, flags ? properties : NULL, NULL);
}

// Prints the kernels' time in microseconds, by the runtime's own events.
static void exact(void)
{
    cl_command_queue queue = queue_new(devices[0], CL_QUEUE_PROFILING_ENABLE);
    cl_mem buffer = buffer_new(), other = buffer_new();
    cl_kernel kernel = churn_new(buffer, 10 * MILLISECOND_ROUNDS);
    CHECK(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, 4096, 0, NULL, NULL));
    for (int i = 0; i < 3; i++)
        CHECK(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 1000, host, 0, NULL, NULL));
    cl_ulong total = 0, start, end;
    for (int i = 0; i < 20; i++) {
        cl_event event;
        launch(queue, kernel, NULL, &event);
        CHECK(clWaitForEvents(1, &event));
        CHECK(
            clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
        CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
        total += end - start;
        clReleaseEvent(event);
    }
    CHECK(clEnqueueCopyBuffer(queue, buffer, other, 0, 0, 700, 0, NULL, NULL));
    size_t corner[3] = {0}, region[3] = {4, 5, 6};
    CHECK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, corner, corner, region, 0, 0, 0, 0, host,
                                  0, NULL, NULL));
    cl_mem image =
        clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT},
                      &(cl_image_desc){CL_MEM_OBJECT_IMAGE3D, .image_width = 8, 8, 8}, NULL, NULL);
    CHECK(clEnqueueWriteImage(queue, image, CL_TRUE, corner, region, 0, 0, host, 0, NULL, NULL));
    void *mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 64, 0, NULL, NULL, NULL);
    CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
    if (clEnqueueReadBuffer(queue, buffer, CL_TRUE, BUFFER_BYTES, 1, host, 0, NULL, NULL) == 0)
        exit(1);
    CHECK(clFinish(queue));
    printf("%.0f\n", (double)total / 1e3);
}

// While the user event holds the kernels back, no count can change.
static void look_at(cl_command_queue queue)
{
    cl_kernel kernel = churn_new(buffer_new(), 1);
    cl_event gate = clCreateUserEvent(context, NULL), event;
    launch(queue, kernel, gate, &event);
    launch(queue, kernel, gate, NULL);
    cl_command_queue_properties flags, list[8] = {0};
    cl_uint counts[3];
    size_t size;
    CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
    CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, sizeof list, list, &size));
    CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_REFERENCE_COUNT, sizeof *counts, counts, NULL));
    CHECK(clGetEventInfo(event, CL_EVENT_REFERENCE_COUNT, sizeof *counts, counts + 1, NULL));
    CHECK(clGetKernelInfo(kernel, CL_KERNEL_REFERENCE_COUNT, sizeof *counts, counts + 2, NULL));
    CHECK(clReleaseKernel(kernel));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queue));
    cl_ulong end;
    printf("flags %d, %zu bytes of properties with %d, references %u %u %u, profiling %d\n",
           (int)flags, size, (int)list[1], counts[0], counts[1], counts[2],
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
}

static void unseen(void)
{
    look_at(queue_new(devices[0], 0));
    look_at(queue_new(devices[0], CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    look_at(queue_new(devices[0], CL_QUEUE_PROFILING_ENABLE));
    look_at(clCreateCommandQueue(context, devices[0], 0, NULL));
    cl_int error;
    clCreateCommandQueue(context, devices[0], 1 << 20, &error);
    printf("wrong flags %d, no queue %d\n", error, clEnqueueTask(NULL, NULL, 0, NULL, NULL));
}

static void *feed(void *queue)
{
    cl_kernel kernel = churn_new(buffer_new(), 1);
    for (int i = 0; i < 500; i++)
        launch(queue, kernel, NULL, NULL);
    CHECK(clFinish(queue));
    return NULL;
}

// Four threads share a queue on each device.
static void threads(void)
{
    cl_command_queue queues[] = {queue_new(devices[0], 0), queue_new(devices[device_count - 1], 0)};
    pthread_t ids[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&ids[i], NULL, feed, queues[i % 2]);
    for (int i = 0; i < 4; i++)
        pthread_join(ids[i], NULL);
}

static void many_queues(void)
{
    cl_kernel kernel = churn_new(buffer_new(), 1);
    for (int i = 0; i < 300; i++) {
        cl_command_queue queue = queue_new(devices[0], 0);
        launch(queue, kernel, NULL, NULL);
        CHECK(clFinish(queue));
    }
}

static void killed(void)
{
    feed(queue_new(devices[0], 0));
    sleep(1);
    raise(SIGKILL);
}

static void abandoned(void)
{
    cl_command_queue queue = queue_new(devices[0], 0);
    feed(queue);
    launch(queue, churn_new(buffer_new(), 1), clCreateUserEvent(context, NULL), NULL);
}

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

__attribute__((noinline)) static void prepare_input(double seconds)
{
    for (double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + seconds;
         seconds_on(CLOCK_THREAD_CPUTIME_ID) < end;)
        for (volatile int i = 0; i < 20000; i++)
            continue;
}

// The host prepares each step while the device waits.
static void starved(void)
{
    cl_command_queue queue = queue_new(devices[0], 0);
    cl_kernel kernel = churn_new(buffer_new(), 2 * MILLISECOND_ROUNDS);
    for (int i = 0; i < 20; i++) {
        prepare_input(0.03);
        launch(queue, kernel, NULL, NULL);
        CHECK(clFinish(queue));
    }
}

// It prepares everything first, and then works while the device does.
static void fed(void)
{
    cl_command_queue queue = queue_new(devices[0], 0);
    cl_mem buffer = buffer_new();
    cl_kernel kernel = churn_new(buffer, 30 * MILLISECOND_ROUNDS);
    CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4096, host, 0, NULL, NULL));
    prepare_input(0.3);
    for (int i = 0; i < 20; i++)
        launch(queue, kernel, NULL, NULL);
    prepare_input(0.1);
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4096, host, 0, NULL, NULL));
}

static void shuttling(void)
{
    cl_command_queue queue = queue_new(devices[0], 0);
    cl_mem buffer = buffer_new();
    cl_kernel kernel = churn_new(buffer, 1000);
    for (int i = 0; i < 400; i++) {
        CHECK(clEnqueueWriteBuffer(queue, buffer, 0, 0, sizeof host, host, 0, 0, 0)); // each step
        launch(queue, kernel, NULL, NULL);
    }
    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4096, host, 0, NULL, NULL));
}

int main(int argc, char **argv)
{
#define CASE(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(exact),     CASE(unseen),  CASE(threads), CASE(many_queues), CASE(killed),
                 CASE(abandoned), CASE(starved), CASE(fed),     CASE(shuttling)};
    device_open();
    for (size_t i = 0; argc > 1 && i < sizeof cases / sizeof *cases; i++)
        if (strcmp(argv[1], cases[i].name) == 0)
            return cases[i].run(), 0;
    return 2;
}
