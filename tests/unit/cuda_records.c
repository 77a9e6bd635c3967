// The decoding of CUPTI's records, which are made here with the toolkit's own structs.
#include "tests/unit/unit.h"

#ifdef HAVE_CUDA
#include "hpcrun/sources/gpu/plugins/cuda/decode.h"

// CUPTI delivers the newest version of each record.
#if CUDA_VERSION >= 13000
typedef CUpti_ActivityKernel10 kernel_record;
typedef CUpti_ActivityMemcpy6 copy_record;
typedef CUpti_ActivityDevice5 device_record;
#else
typedef CUpti_ActivityKernel9 kernel_record;
typedef CUpti_ActivityMemcpy5 copy_record;
typedef CUpti_ActivityDevice4 device_record;
#endif

#define PLACED                                                                                     \
    .start = 100, .end = 250, .deviceId = 3, .contextId = 2, .streamId = 7, .correlationId = 99

static void expect_operation(const void *activity, enum gpu_kind kind, uint64_t bytes)
{
    struct cuda_record record = decode_record(activity);
    assert_int_equal(record.type, RECORD_OPERATION);
    assert_int_equal(record.operation.kind, kind);
    assert_int_equal(record.operation.bytes, bytes);
    assert_int_equal(record.operation.start_ns, 100);
    assert_int_equal(record.operation.end_ns, 250);
    assert_int_equal(record.operation.device, 3);
    assert_int_equal(record.operation.stream, 0x200000007);
    assert_int_equal(record.correlation, 99);
}

static void a_kernel_has_its_name_place_and_times(void **state)
{
    (void)state;
    kernel_record kernel = {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, PLACED, .name = "_Z4axpyPf"};
    expect_operation(&kernel, GPU_KERNEL, 0);
    assert_string_equal(decode_record((void *)&kernel).name, "_Z4axpyPf");
}

static void copies_and_memsets_have_their_kind_and_bytes(void **state)
{
    (void)state;
    static const uint8_t directions[][2] = {{CUPTI_ACTIVITY_MEMCPY_KIND_HTOD, GPU_COPY_H2D},
                                            {CUPTI_ACTIVITY_MEMCPY_KIND_DTOH, GPU_COPY_D2H},
                                            {CUPTI_ACTIVITY_MEMCPY_KIND_HTOA, GPU_COPY_H2A},
                                            {CUPTI_ACTIVITY_MEMCPY_KIND_ATOH, GPU_COPY_A2H},
                                            {CUPTI_ACTIVITY_MEMCPY_KIND_ATOA, GPU_COPY_A2A},
                                            {CUPTI_ACTIVITY_MEMCPY_KIND_ATOD, GPU_COPY_A2D},
                                            {CUPTI_ACTIVITY_MEMCPY_KIND_DTOA, GPU_COPY_D2A},
                                            {CUPTI_ACTIVITY_MEMCPY_KIND_DTOD, GPU_COPY_D2D},
                                            {CUPTI_ACTIVITY_MEMCPY_KIND_HTOH, GPU_COPY_H2H},
                                            {200, GPU_COPY_UNK}};
    uint64_t bytes = UINT64_C(5) << 32;
    for (size_t i = 0; i < sizeof directions / sizeof *directions; i++)
        expect_operation(
            &(copy_record){CUPTI_ACTIVITY_KIND_MEMCPY, directions[i][0], .bytes = bytes, PLACED},
            directions[i][1], bytes);
    expect_operation(&(CUpti_ActivityMemcpyPtoP4){CUPTI_ACTIVITY_KIND_MEMCPY2, .bytes = 8, PLACED},
                     GPU_COPY_P2P, 8);
    expect_operation(&(CUpti_ActivityMemset4){CUPTI_ACTIVITY_KIND_MEMSET, .bytes = 6, PLACED,
                                              .memoryKind = CUPTI_ACTIVITY_MEMORY_KIND_DEVICE},
                     GPU_SET_DEV, 6);
}

static void a_visible_device_has_its_name_and_the_start_of_its_uuid(void **state)
{
    (void)state;
    device_record device = {CUPTI_ACTIVITY_KIND_DEVICE, .id = 1, .uuid = {{1, 2, 3, 4, 5}},
                            .name = "H100", .isCudaVisible = true};
    struct cuda_record record = decode_record((void *)&device);
    assert_int_equal(record.type, RECORD_DEVICE);
    assert_int_equal(record.operation.device, 1);
    assert_int_equal(record.device_id, 0x01020304);
    assert_string_equal(record.name, "H100");
    device.isCudaVisible = false;
    assert_int_equal(decode_record((void *)&device).type, RECORD_OTHER);
}

static void calls_are_known_by_name(void **state)
{
    (void)state;
    assert_true(decode_call("cuLaunchKernelEx_ptsz").issues);
    assert_true(decode_call("cudaGraphLaunch_v10000").issues);
    assert_false(decode_call("cudaLaunchKernel_v7000").waits);
    assert_false(decode_call("cudaGraphAddMemcpyNode_v10000").issues);
    assert_true(decode_call("cuMemcpyDtoH_v2").waits);
    assert_false(decode_call("cudaFreeAsync_v11020").waits);
    assert_int_equal(decode_call("cudaStreamSynchronize_ptsz_v7000").wait, GPU_WAIT_STREAM);
    assert_int_equal(decode_call("cuCtxSynchronize_v2").wait, GPU_WAIT_DEVICE);
    assert_true(decode_call("cudaDeviceReset_v3020").destroys);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_has_its_name_place_and_times),
        cmocka_unit_test(copies_and_memsets_have_their_kind_and_bytes),
        cmocka_unit_test(a_visible_device_has_its_name_and_the_start_of_its_uuid),
        cmocka_unit_test(calls_are_known_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#else
int main(void)
{
    return 0; // tests/e2e/hpcrun/cuda.bats reports the skip.
}
#endif
