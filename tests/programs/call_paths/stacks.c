// Stacks that are hard to walk. Most of each scenario's time is in `leaf`.
#include "work.h"

#include <alloca.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { MS = 120, STACK_SIZE = 256 * 1024 };

FRAME void leaf(double ms)
{
    spin(ms);
}

FRAME void plain(void)
{
    leaf(MS);
}

FRAME void *start_routine(void *unused)
{
    leaf(MS);
    return unused;
}

FRAME void in_thread(void)
{
    pthread_join(start_thread(start_routine), NULL);
}

FRAME void inner_handler(int number)
{
    (void)number;
    leaf(MS); // NOLINT(bugprone-signal-handler)
}

FRAME void outer_handler(int number)
{
    (void)number;
    raise(SIGUSR2);
}

static void catch_both(int flags)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = outer_handler, .sa_flags = flags}, NULL);
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = inner_handler, .sa_flags = flags}, NULL);
}

FRAME void in_handlers(void)
{
    catch_both(0);
    raise(SIGUSR1);
}

FRAME void on_alternate_stack(void)
{
    static char stack[STACK_SIZE];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    catch_both(SA_ONSTACK);
    raise(SIGUSR1);
}

static ucontext_t scheduler, coroutine;

FRAME void coroutine_body(void)
{
    for (int turn = 0; turn < 10; turn++) {
        leaf(MS / 10.0);
        swapcontext(&coroutine, &scheduler);
    }
}

FRAME void in_coroutine(void)
{
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = malloc(STACK_SIZE), .ss_size = STACK_SIZE};
    coroutine.uc_link = &scheduler;
    makecontext(&coroutine, coroutine_body, 0);
    for (int turn = 0; turn <= 10; turn++)
        swapcontext(&scheduler, &coroutine);
}

FRAME void brief_body(void)
{
}

FRAME void ending_coroutines(void)
{
    static char stack[STACK_SIZE];
    FOR_MS(MS)
    {
        getcontext(&coroutine);
        coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
        coroutine.uc_link = &scheduler;
        makecontext(&coroutine, brief_body, 0);
        swapcontext(&scheduler, &coroutine);
    }
}

FRAME void fault_handler(int number)
{
    inner_handler(number);
    _exit(0);
}

FRAME void calling_null(void)
{
    static void (*volatile nothing)(void);
    signal(SIGSEGV, fault_handler);
    nothing(); // NOLINT(clang-analyzer-core.CallAndMessage)
}

static jmp_buf landing;

FRAME void jump_back(void)
{
    longjmp(landing, 1);
}

FRAME void jump_often(void)
{
    for (volatile int i = 0; i < 100000; i++)
        if (!setjmp(landing))
            jump_back();
}

FRAME void with_longjmp(void)
{
    FOR_MS(MS)
    jump_often();
}

// Build with -fno-builtin, so that the calls stay.
FRAME void through_plt(void)
{
    FOR_MS(MS)
    for (int i = 0; i < 10000; i = abs(i) + 1)
        ;
}

// Over-aligned data beside alloca: the CFA has to be loaded from the frame.
FRAME void realign(size_t size, double ms, long a, long b, long c, long d, long e, long on_stack)
{
    _Alignas(64) volatile char aligned[64];
    volatile char *more = alloca(size);
    aligned[0] = more[0] = a + b + c + d + e + on_stack;
    if (ms)
        leaf(ms);
    (void)aligned;
}

FRAME void realigned(void)
{
    realign(100, MS, 1, 2, 3, 4, 5, 6);
    FOR_MS(MS / 2.0)
    for (int i = 0; i < 10000; i++)
        realign(100, 0, 1, 2, 3, 4, 5, 6);
}

FRAME void descend(int depth)
{
    if (depth > 1)
        descend(depth - 1);
    else
        leaf(MS);
}

FRAME void deep(void)
{
    descend(100000);
}

FRAME void shallow(void)
{
    descend(5);
}

// A function that keeps a frame pointer, and calls its argument.
#ifdef __x86_64__
static const unsigned char trampoline[] = {0x55, 0x48, 0x89, 0xe5, 0x48, 0x83,
                                           0xec, 0x20, 0xff, 0xd7, 0xc9, 0xc3};
#else
static const unsigned trampoline[] = {0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd, 0xd65f03c0};
#endif

FRAME void generated(void)
{
    char *code = mmap(NULL, sizeof trampoline, PROT_READ | PROT_WRITE | PROT_EXEC,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, trampoline, sizeof trampoline);
    __builtin___clear_cache(code, code + sizeof trampoline);
    ((void (*)(void (*)(void)))code)(plain);
}

// What it returns to is wild for a while.
FRAME void smash(void)
{
    void *volatile *record = __builtin_frame_address(0);
    void *saved[] = {record[0], record[1]};
    void *wild[] = {(void *)8, (void *)-4096, &landing, (void *)record, (void *)0x7ffffffff000};
    for (int i = 0; i < 5; i++) {
        record[0] = record[1] = wild[i];
        leaf(MS / 5.0);
    }
    record[0] = saved[0];
    record[1] = saved[1];
}

FRAME void smashed(void)
{
    smash();
}

FRAME void finish(void)
{
    leaf(MS);
}

FRAME void after_main(void)
{
    atexit(finish);
}

PLAY(SCENARIO(plain), SCENARIO(in_thread), SCENARIO(in_handlers), SCENARIO(on_alternate_stack),
     SCENARIO(in_coroutine), SCENARIO(with_longjmp), SCENARIO(through_plt), SCENARIO(realigned),
     SCENARIO(deep), SCENARIO(shallow), SCENARIO(generated), SCENARIO(smashed),
     SCENARIO(ending_coroutines), SCENARIO(calling_null), SCENARIO(after_main))
