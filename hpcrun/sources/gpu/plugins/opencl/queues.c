#ifdef HAVE_OPENCL

#include "hpcrun/sources/gpu/plugins/opencl/queues.h"

#include "libcommon/primitives/masked_lock.h"
#include "libcommon/primitives/pair_table.h"

#include <string.h>

enum { PROPERTY_WORDS_MAX = 32, QUEUES_MAX = 65536, PLATFORM_DEVICES_MAX = 64 };

// A driver reuses the handle of a queue that has gone, and so the entry is reused too.
struct queue {
    struct queue_device *device;
    bool hides_profiling;
    uint32_t word_count; // of the program's list of properties, with its end
    cl_queue_properties words[PROPERTY_WORDS_MAX];
};

static struct plain_lock lock;
static struct pair_table queues, devices;
static struct arena arena;

// With the lock held. A new entry is zeroed.
static void *entry_of(struct pair_table *table, const void *handle, size_t size)
{
    struct pair_slot entry = {(uintptr_t)handle, 0, pair_table_find(table, (uintptr_t)handle, 0)};
    if (entry.value || table->slots_used == QUEUES_MAX)
        return entry.value;
    entry.value = arena_allocate(&arena, size);
    return entry.value && pair_table_add(table, entry, &arena) ? entry.value : NULL;
}

static struct queue *find(cl_command_queue handle)
{
    plain_lock_take(&lock);
    struct queue *queue = pair_table_find(&queues, (uintptr_t)handle, 0);
    plain_lock_release(&lock);
    return queue;
}

// The start of its UUID, or else its place among its platform's devices.
static uint32_t device_id(cl_device_id device)
{
    uint32_t uuid[CL_UUID_SIZE_KHR / sizeof(uint32_t)];
    if (driver.clGetDeviceInfo(device, CL_DEVICE_UUID_KHR, sizeof uuid, uuid, NULL) == CL_SUCCESS)
        return __builtin_bswap32(uuid[0]);
    cl_platform_id platform = NULL;
    cl_device_id all[PLATFORM_DEVICES_MAX] = {0};
    driver.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, PLATFORM_DEVICES_MAX, all, NULL);
    uint32_t place = 0;
    while (place < PLATFORM_DEVICES_MAX && all[place] != device)
        place++;
    return place;
}

// NULL if there is no room.
static struct queue *note(cl_command_queue handle, cl_device_id device, struct queue queue)
{
    char name[256] = "";
    driver.clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
    hpcrun_gpu_name_device((uintptr_t)device, name, device_id(device));
    hpcrun_gpu_add_stream((uintptr_t)device, (uintptr_t)handle);
    plain_lock_take(&lock);
    queue.device = entry_of(&devices, device, sizeof *queue.device);
    struct queue *entry = queue.device ? entry_of(&queues, handle, sizeof queue) : NULL;
    if (entry) {
        queue.device->id = device;
        *entry = queue;
    }
    plain_lock_release(&lock);
    return entry;
}

// An extension's function makes a queue behind the layer's back.
struct queue_device *queue_device(cl_command_queue handle)
{
    struct queue *queue = find(handle);
    cl_device_id device;
    if (!queue && driver.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                               &device, NULL) == CL_SUCCESS)
        queue = note(handle, device, (struct queue){0});
    return queue ? queue->device : NULL;
}

// A queue whose profiling could not be hidden is given up, and made again as the program asked.
static bool keep(cl_command_queue handle, cl_device_id device, struct queue queue)
{
    if (!handle)
        return false;
    if (note(handle, device, queue))
        return true;
    driver.clReleaseCommandQueue(handle);
    return false;
}

static cl_command_queue create(cl_context context, cl_device_id device,
                               cl_command_queue_properties flags, cl_int *error)
{
    cl_command_queue handle =
        driver.clCreateCommandQueue(context, device, flags | CL_QUEUE_PROFILING_ENABLE, error);
    struct queue queue = {.hides_profiling = !(flags & CL_QUEUE_PROFILING_ENABLE)};
    return keep(handle, device, queue) ? handle
                                       : driver.clCreateCommandQueue(context, device, flags, error);
}

static cl_command_queue create_with_properties(cl_context context, cl_device_id device,
                                               const cl_queue_properties *given, cl_int *error)
{
    struct queue queue = {0};
    cl_queue_properties ours[PROPERTY_WORDS_MAX + 2] = {0}, *flags = NULL;
    uint32_t count = 0;
    for (; given && given[count] && count + 2 < PROPERTY_WORDS_MAX; count += 2) {
        ours[count] = queue.words[count] = given[count];
        ours[count + 1] = queue.words[count + 1] = given[count + 1];
        flags = given[count] == CL_QUEUE_PROPERTIES ? &ours[count + 1] : flags;
    }
    queue.word_count = given ? count + 1 : 0;
    if (!flags) {
        ours[count] = CL_QUEUE_PROPERTIES;
        flags = &ours[count + 1];
    }
    queue.hides_profiling = !(*flags & CL_QUEUE_PROFILING_ENABLE);
    *flags |= CL_QUEUE_PROFILING_ENABLE;
    bool can_change = !(given && given[count]) && !(*flags & CL_QUEUE_ON_DEVICE);
    cl_command_queue handle =
        can_change ? driver.clCreateCommandQueueWithProperties(context, device, ours, error) : NULL;
    if (keep(handle, device, queue))
        return handle;
    handle = driver.clCreateCommandQueueWithProperties(context, device, given, error);
    if (handle)
        note(handle, device, (struct queue){0});
    return handle;
}

static cl_int get_info(cl_command_queue handle, cl_command_queue_info what, size_t room,
                       void *value, size_t *size)
{
    const struct queue *queue = find(handle);
    bool hides = queue && queue->hides_profiling;
    if (hides && what == CL_QUEUE_PROPERTIES_ARRAY &&
        driver.clGetCommandQueueInfo(handle, what, 0, NULL, &(size_t){0}) == CL_SUCCESS)
        return answer_query(queue->words, queue->word_count * sizeof *queue->words, room, value,
                            size);
    cl_int error = driver.clGetCommandQueueInfo(handle, what, room, value, size);
    if (hides && what == CL_QUEUE_PROPERTIES && value && error == CL_SUCCESS)
        *(cl_command_queue_properties *)value &= ~CL_QUEUE_PROFILING_ENABLE;
    return error;
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info what, size_t room, void *value,
                                 size_t *size)
{
    cl_command_queue handle = NULL;
    driver.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &handle, NULL);
    const struct queue *queue = find(handle);
    return queue && queue->hides_profiling
               ? CL_PROFILING_INFO_NOT_AVAILABLE
               : driver.clGetEventProfilingInfo(event, what, room, value, size);
}

void queues_install(cl_icd_dispatch *layer)
{
    layer->clCreateCommandQueue = create;
    layer->clCreateCommandQueueWithProperties = create_with_properties;
    layer->clGetCommandQueueInfo = get_info;
    layer->clGetEventProfilingInfo = get_profiling_info;
}

#endif
