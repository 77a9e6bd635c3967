// A runtime that generates `first`, `second` and `third` at one address, runs each as long, and
// names them as argv[1] says: in a perf map at once ("map") or through a buffer ("late", which has
// three addresses), or in a jitdump file through a buffer ("dump"). A "foreign" map is another
// user's, a "huge" one starts with too much code, and a "long" one with a hole of 256 MiB. A
// "damaged" jitdump file starts with a record of no size. Prints its pid.
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static uint64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

__attribute__((noinline)) static void leaf(void)
{
    for (uint64_t end = clock_ns(CLOCK_THREAD_CPUTIME_ID) + 100000000;
         clock_ns(CLOCK_THREAD_CPUTIME_ID) < end;)
        for (volatile int i = 0; i < 10000; i++)
            ;
}

static void dump_code(FILE *file, const char *name, const uint8_t *code, size_t size)
{
    struct {
        uint32_t kind, size;
        uint64_t time;
        uint32_t pid, tid;
        uint64_t shown_at, start, code_size, number;
    } record = {.size = sizeof record + strlen(name) + 1 + size,
                .time = clock_ns(CLOCK_MONOTONIC),
                .start = (uintptr_t)code,
                .code_size = size};
    fwrite(&record, sizeof record, 1, file);
    fwrite(name, strlen(name) + 1, 1, file);
    fwrite(code, size, 1, file);
}

int main(int argc, char **argv)
{
    const char *mode = argv[argc - 1], *names[] = {"first", "second", "third"};
    int is_damaged = !strcmp(mode, "damaged"), dumps = is_damaged || !strcmp(mode, "dump");
    int is_late = !strcmp(mode, "late");
    char path[64];
    sprintf(path, dumps ? "jit-%d.dump" : "/tmp/perf-%d.map", getpid());
    FILE *file = fopen(path, "w+");
    if (!strcmp(mode, "foreign") && fchown(fileno(file), 65534, 65534) != 0)
        return 1;
    for (int i = 0; i < 1000 && !strcmp(mode, "huge"); i++)
        fprintf(file, "1000000 1000000 large\n");
    if (!strcmp(mode, "long"))
        fseek(file, 256 << 20, SEEK_SET);
    if (dumps) {
        fwrite((uint32_t[14]){0x4a695444, 1, 40}, is_damaged ? 56 : 40, 1, file);
        (void)mmap(NULL, 4096, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    }
    uint8_t *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < 3; i++, code += is_late ? 64 : 0) {
        // push %rbp; mov %rsp,%rbp; call *%rdi; pop %rbp; ret; and a constant
        uint8_t bytes[] = {0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3, dumps ? i : 0};
        memcpy(code, bytes, sizeof bytes);
        if (dumps)
            dump_code(file, names[i], code, sizeof bytes);
        else
            fprintf(file, "no entry\n%p %zX %s\r\n", (void *)code, sizeof bytes, names[i]);
        if (is_damaged || (!dumps && !is_late))
            fflush(file);
        ((void (*)(void (*)(void)))code)(leaf);
    }
    printf("%d\n", getpid());
    return 0;
}
