// cuda CASE: uses CUDA in one way. Without a device it prints the runtime's error.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <dlfcn.h>
#include <nvtx3/nvToolsExt.h>
#include <unistd.h>

#define CHECK(call)                                                                                \
    do {                                                                                           \
        if (int code = (call)) {                                                                   \
            printf("line %d: error %d\n", __LINE__, code);                                         \
            exit(3);                                                                               \
        }                                                                                          \
    } while (0)

enum { MILLISECOND = 1000 * 1000 }; // in cycles, roughly

template <int Step> __global__ void spin(long long cycles)
{
    for (long long start = clock64(); clock64() - start < cycles * Step;) {
    }
}

static char host[1 << 20];

// Prints the kernels' time in microseconds, by CUDA's events.
__attribute__((noinline)) static void exact()
{
    char *device, *other;
    CHECK(cudaMalloc(&device, sizeof host));
    CHECK(cudaMalloc(&other, sizeof host));
    CHECK(cudaMemset(device, 0, sizeof host));
    for (int i = 0; i < 3; i++)
        CHECK(cudaMemcpy(device, host, 100000, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(other, device, 700000, cudaMemcpyDeviceToDevice));
    cudaEvent_t start, end;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));
    spin<2><<<1, 1>>>(MILLISECOND); // keeps the device busy while the next kernel is loaded
    CHECK(cudaFuncSetCacheConfig(spin<1>, cudaFuncCachePreferNone));
    CHECK(cudaEventRecord(start));
    nvtxRangePushA("solve");
    for (int i = 0; i < 20; i++)
        spin<1><<<1, 1>>>(10 * MILLISECOND);
    nvtxRangePop();
    CHECK(cudaEventRecord(end));
    CHECK(cudaEventSynchronize(end));
    CHECK(cudaMemcpy(host, device, 120, cudaMemcpyDeviceToHost));
    float milliseconds;
    CHECK(cudaEventElapsedTime(&milliseconds, start, end));
    printf("%.0f\n", milliseconds * 1e3);
}

__attribute__((noinline)) static void graph()
{
    cudaStream_t stream;
    cudaGraph_t captured;
    cudaGraphExec_t ready;
    CHECK(cudaStreamCreate(&stream));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    spin<1><<<1, 1, 0, stream>>>(1000);
    spin<2><<<1, 1, 0, stream>>>(1000);
    CHECK(cudaStreamEndCapture(stream, &captured));
    CHECK(cudaGraphInstantiate(&ready, captured, 0));
    for (int i = 0; i < 10; i++)
        CHECK(cudaGraphLaunch(ready, stream));
    CHECK(cudaStreamSynchronize(stream));
    CHECK(cudaDeviceReset());
}

// The driver is opened here, so that the program links on a machine without one.
__attribute__((noinline)) static void driver()
{
    CHECK(cudaFree(nullptr));
    auto launch = (decltype(&cuLaunchKernel))dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuLaunchKernel");
    cudaFunction_t function;
    CHECK(cudaGetFuncBySymbol(&function, (void *)spin<1>));
    long long cycles = 1000;
    void *arguments[] = {&cycles};
    for (int i = 0; i < 5; i++)
        CHECK(launch(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    CHECK(cudaDeviceSynchronize());
}

__attribute__((noinline)) static void concurrent()
{
    cudaStream_t streams[4];
    for (cudaStream_t &stream : streams)
        CHECK(cudaStreamCreate(&stream));
    for (cudaStream_t stream : streams)
        spin<1><<<1, 1, 0, stream>>>(200 * MILLISECOND);
    CHECK(cudaDeviceSynchronize());
}

static void killed()
{
    for (int i = 0; i < 100000; i++)
        spin<1><<<1, 1>>>(1);
    CHECK(cudaDeviceSynchronize());
    sleep(1);
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*run)();
    } cases[] = {{"exact", exact}, {"graph", graph}, {"driver", driver},
                 {"concurrent", concurrent}, {"killed", killed}};
    for (const auto &each : cases)
        if (argc > 1 && strcmp(argv[1], each.name) == 0)
            each.run();
    return 0;
}
