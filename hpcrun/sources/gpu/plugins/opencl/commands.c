// The calls that give a device work, and those that wait for it.
#ifdef HAVE_OPENCL

#include "hpcrun/sources/gpu/plugins/opencl/pending.h"
#include "libcommon/cct/cct.h"
#include "libcommon/primitives/clock.h"

// A longer name is no kernel that anybody wrote.
enum { KERNEL_NAME_MAX = 4096 };

static struct gpu_operation kernel_run(cl_kernel kernel)
{
    char name[KERNEL_NAME_MAX];
    bool is_named = kernel && driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name,
                                                     name, NULL) == CL_SUCCESS;
    return (struct gpu_operation){.kind = GPU_KERNEL,
                                  .kernel = is_named ? hpcrun_gpu_frame(name, GPU_NAME_KERNEL) : 0};
}

static struct gpu_operation moved(enum gpu_kind kind, size_t bytes)
{
    return (struct gpu_operation){.kind = kind, .bytes = bytes};
}

static size_t volume(const size_t *region)
{
    return region[0] * region[1] * region[2];
}

static size_t image_bytes(cl_mem image, const size_t *region)
{
    size_t pixel = 0;
    driver.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL);
    return pixel * volume(region);
}

#define LIST(...) __VA_ARGS__

// Defines `on_NAME`. `operation` is worked out only once the driver has accepted the arguments.
#define ANY_COMMAND(type, name, parameters, arguments, more_parameters, more_arguments,            \
                    has_succeeded, blocks, operation)                                              \
    static type on_##name(cl_command_queue queue, LIST parameters, cl_uint wait_count,             \
                          const cl_event *wait_list, cl_event *event LIST more_parameters)         \
    {                                                                                              \
        struct gpu_origin origin = gpu_origin_of_caller(GPU_CALLED_BY_PROGRAM);                    \
        bool is_recorded = origin.node != CCT_NONE;                                                \
        cl_event ours = NULL, *wanted = event || !is_recorded ? event : &ours;                     \
        if (blocks)                                                                                \
            hpcrun_gpu_wait_begin(origin);                                                         \
        int64_t issued_ns = clock_now_ns();                                                        \
        type result =                                                                              \
            driver.name(queue, LIST arguments, wait_count, wait_list, wanted LIST more_arguments); \
        if (blocks)                                                                                \
            hpcrun_gpu_wait_end(GPU_WAIT_IMPLIED);                                                 \
        if (is_recorded && (has_succeeded)) {                                                      \
            struct gpu_operation issued = operation;                                               \
            issued.origin = origin;                                                                \
            pending_add(&issued, queue, *wanted, issued_ns);                                       \
        }                                                                                          \
        if (ours)                                                                                  \
            driver.clReleaseEvent(ours);                                                           \
        return result;                                                                             \
    }

// The parameters between the queue and the wait list, the same as arguments, whether the call
// blocks, and what it does.
#define COMMANDS(X)                                                                                \
    X(clEnqueueNDRangeKernel,                                                                      \
      (cl_kernel kernel, cl_uint rank, const size_t *at, const size_t *all, const size_t *group),  \
      (kernel, rank, at, all, group), false, kernel_run(kernel))                                   \
    X(clEnqueueTask, (cl_kernel kernel), (kernel), false, kernel_run(kernel))                      \
    X(clEnqueueNativeKernel,                                                                       \
      (void (*run)(void *), void *data, size_t size, cl_uint count, const cl_mem *buffers,         \
       const void **places),                                                                       \
      (run, data, size, count, buffers, places), false, kernel_run(NULL))                          \
    TO_AND_FROM_HOST(X, Read, void *, GPU_COPY_D2H, GPU_COPY_A2H)                                  \
    TO_AND_FROM_HOST(X, Write, const void *, GPU_COPY_H2D, GPU_COPY_H2A)                           \
    X(clEnqueueCopyBuffer, (cl_mem from, cl_mem to, size_t from_at, size_t to_at, size_t size),    \
      (from, to, from_at, to_at, size), false, moved(GPU_COPY_D2D, size))                          \
    X(clEnqueueCopyBufferRect,                                                                     \
      (cl_mem from, cl_mem to, const size_t *from_at, const size_t *to_at, const size_t *region,   \
       size_t from_row, size_t from_slice, size_t to_row, size_t to_slice),                        \
      (from, to, from_at, to_at, region, from_row, from_slice, to_row, to_slice), false,           \
      moved(GPU_COPY_D2D, volume(region)))                                                         \
    X(clEnqueueCopyImage,                                                                          \
      (cl_mem from, cl_mem to, const size_t *from_at, const size_t *to_at, const size_t *region),  \
      (from, to, from_at, to_at, region), false, moved(GPU_COPY_A2A, image_bytes(from, region)))   \
    X(clEnqueueCopyImageToBuffer,                                                                  \
      (cl_mem from, cl_mem to, const size_t *from_at, const size_t *region, size_t to_at),         \
      (from, to, from_at, region, to_at), false, moved(GPU_COPY_A2D, image_bytes(from, region)))   \
    X(clEnqueueCopyBufferToImage,                                                                  \
      (cl_mem from, cl_mem to, size_t from_at, const size_t *to_at, const size_t *region),         \
      (from, to, from_at, to_at, region), false, moved(GPU_COPY_D2A, image_bytes(to, region)))     \
    X(clEnqueueSVMMemcpy, (cl_bool blocks, void *to, const void *from, size_t size),               \
      (blocks, to, from, size), blocks, moved(GPU_COPY_UNK, size))                                 \
    X(clEnqueueFillBuffer,                                                                         \
      (cl_mem buffer, const void *pattern, size_t pattern_size, size_t at, size_t size),           \
      (buffer, pattern, pattern_size, at, size), false, moved(GPU_SET_DEV, size))                  \
    X(clEnqueueFillImage,                                                                          \
      (cl_mem image, const void *color, const size_t at[3], const size_t region[3]),               \
      (image, color, at, region), false, moved(GPU_SET_ARY, image_bytes(image, region)))           \
    X(clEnqueueSVMMemFill, (void *to, const void *pattern, size_t pattern_size, size_t size),      \
      (to, pattern, pattern_size, size), false, moved(GPU_SET_MAN, size))                          \
    X(clEnqueueUnmapMemObject, (cl_mem memory, void *mapped), (memory, mapped), false, MIGRATION)  \
    X(clEnqueueMigrateMemObjects,                                                                  \
      (cl_uint count, const cl_mem *memories, cl_mem_migration_flags flags),                       \
      (count, memories, flags), false, MIGRATION)                                                  \
    X(clEnqueueSVMMap, (cl_bool blocks, cl_map_flags flags, void *shared, size_t size),            \
      (blocks, flags, shared, size), blocks, MIGRATION)                                            \
    X(clEnqueueSVMUnmap, (void *shared), (shared), false, MIGRATION)                               \
    X(clEnqueueSVMMigrateMem,                                                                      \
      (cl_uint count, const void **shared, const size_t *sizes, cl_mem_migration_flags flags),     \
      (count, shared, sizes, flags), false, MIGRATION)

#define TO_AND_FROM_HOST(X, verb, host_pointer, buffer_kind, image_kind)                           \
    X(clEnqueue##verb##Buffer,                                                                     \
      (cl_mem buffer, cl_bool blocks, size_t at, size_t size, host_pointer host),                  \
      (buffer, blocks, at, size, host), blocks, moved(buffer_kind, size))                          \
    X(clEnqueue##verb##BufferRect,                                                                 \
      (cl_mem buffer, cl_bool blocks, const size_t *at, const size_t *host_at,                     \
       const size_t *region, size_t row, size_t slice, size_t host_row, size_t host_slice,         \
       host_pointer host),                                                                         \
      (buffer, blocks, at, host_at, region, row, slice, host_row, host_slice, host), blocks,       \
      moved(buffer_kind, volume(region)))                                                          \
    X(clEnqueue##verb##Image,                                                                      \
      (cl_mem image, cl_bool blocks, const size_t *at, const size_t *region, size_t row,           \
       size_t slice, host_pointer host),                                                           \
      (image, blocks, at, region, row, slice, host), blocks,                                       \
      moved(image_kind, image_bytes(image, region)))

#define MIGRATION moved(GPU_MIGRATION, 0)

#define COMMAND(name, parameters, arguments, blocks, operation)                                    \
    ANY_COMMAND(cl_int, name, parameters, arguments, (), (), result == CL_SUCCESS, blocks,         \
                operation)
#define MAPPING(name, parameters, arguments)                                                       \
    ANY_COMMAND(void *, name, parameters, arguments, (, cl_int * error), (, error), result,        \
                blocks, MIGRATION)

COMMANDS(COMMAND)
MAPPING(clEnqueueMapBuffer,
        (cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t at, size_t size),
        (buffer, blocks, flags, at, size))
MAPPING(clEnqueueMapImage,
        (cl_mem image, cl_bool blocks, cl_map_flags flags, const size_t *at, const size_t *region,
         size_t *row, size_t *slice),
        (image, blocks, flags, at, region, row, slice))

static cl_int finish(cl_command_queue queue)
{
    hpcrun_gpu_wait_begin(gpu_origin_of_caller(GPU_CALLED_BY_PROGRAM));
    cl_int result = driver.clFinish(queue);
    hpcrun_gpu_wait_end(GPU_WAIT_STREAM);
    return result;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    hpcrun_gpu_wait_begin(gpu_origin_of_caller(GPU_CALLED_BY_PROGRAM));
    cl_int result = driver.clWaitForEvents(count, events);
    hpcrun_gpu_wait_end(GPU_WAIT_EVENT);
    return result;
}

void commands_install(cl_icd_dispatch *layer)
{
#define INSTALL(name, ...) layer->name = on_##name;
    COMMANDS(INSTALL)
    layer->clEnqueueMapBuffer = on_clEnqueueMapBuffer;
    layer->clEnqueueMapImage = on_clEnqueueMapImage;
    layer->clFinish = finish;
    layer->clWaitForEvents = wait_for_events;
}

#endif
