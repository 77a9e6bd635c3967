// Uses signals and descriptors in the ways that get in a profiler's way.
#include "scenario.h"

#include <execinfo.h>
#include <fcntl.h>
#include <fenv.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/time.h>

WORKER(work)
WORKER(in_handler)

static volatile sig_atomic_t caught[NSIG];

static void count(int number)
{
    caught[number]++;
}

static void own_profiler(void)
{
    signal(SIGPROF, count);
    signal(SIGALRM, count);
    struct itimerval often = {{0, 2000}, {0, 2000}};
    setitimer(ITIMER_PROF, &often, NULL);
    setitimer(ITIMER_REAL, &often, NULL);
    work(60);
    while (!caught[SIGPROF] || !caught[SIGALRM])
        work(10);
}

static void print_dispositions(void)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action = {0};
        int result = sigaction(number, NULL, &action);
        printf("%d:%d ", result, action.sa_handler == count ? 2 : (int)(intptr_t)action.sa_handler);
    }
}

static void resets_all(void)
{
    print_dispositions();
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_IGN);
    work(20);
    print_dispositions();
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    work(20);
    for (int number = 1; number < NSIG; number++)
        syscall(SYS_rt_sigaction, number, (uint64_t[4]){0}, NULL, sizeof(uint64_t));
    work(20);
    print_dispositions();
}

static void catches_all(void)
{
    for (int number = 1; number < NSIG; number++)
        if (signal(number, count) != SIG_ERR)
            raise(number);
    work(60);
    print_dispositions();
    for (int number = 1; number < NSIG; number++)
        printf("%d", caught[number]);
}

static void print_mask(void)
{
    sigset_t set;
    pthread_sigmask(SIG_SETMASK, NULL, &set);
    for (int number = 1; number < NSIG; number++)
        printf("%d", sigismember(&set, number));
    sigpending(&set);
    printf(" pending %d\n", !sigisemptyset(&set));
}

static void *work_blocked(void *unused)
{
    work(30);
    print_mask();
    return unused;
}

static sigset_t block_all(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    return all;
}

static void blocks_all(void)
{
    block_all();
    work_blocked(NULL);
    pthread_join(start_thread(work_blocked), NULL);
    execl(arguments[0], arguments[0], "print_mask", NULL);
}

NAMED static void waits_for_signals(void)
{
    sigset_t all = block_all();
    int number;
    struct signalfd_siginfo info;
    struct itimerval soon = {.it_value = {0, 20000}};
    setitimer(ITIMER_REAL, &soon, NULL);
    sigwait(&all, &number);
    printf("sigwait %d\n", number);
    setitimer(ITIMER_REAL, &soon, NULL);
    printf("sigwaitinfo %d\n", sigwaitinfo(&all, NULL));
    setitimer(ITIMER_REAL, &soon, NULL);
    REQUIRE(read(signalfd(-1, &all, 0), &info, sizeof info) == sizeof info);
    printf("signalfd %u\n", info.ssi_signo);
    for (int own = SIGRTMIN; own <= SIGRTMAX; own++) {
        raise(own);
        sigwait(&all, &number);
        printf("%d ", number);
    }
    work(20);
}

static void keeps_errno(void)
{
    volatile int *seen = &errno;
    *seen = 4321;
    work(60);
    printf("errno %d\n", *seen);
}

static void look_at_stack(int number)
{
    stack_t stack;
    void *frames[16];
    sigaltstack(NULL, &stack);
    printf("signal %d flags %d size %zu frames %d\n", number, stack.ss_flags, stack.ss_size,
           backtrace(frames, 16));
    in_handler(20);
}

static void signal_stacks(void)
{
    static char memory[1 << 16];
    look_at_stack(0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = look_at_stack, .sa_flags = SA_ONSTACK},
              NULL);
    REQUIRE(sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL) == 0);
    raise(SIGUSR1);
    work(20);
    REQUIRE(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0);
    raise(SIGUSR1);
    work(20);
}

static void *work_a_little(void *unused)
{
    work(20);
    return unused;
}

static void owns_descriptors(void)
{
    printf("first open %d\n", open("/dev/null", O_RDONLY));
    int data = open("data", O_CREAT | O_TRUNC | O_RDWR, 0666);
    REQUIRE(chdir("/") == 0);
    pthread_t thread = start_thread(work_a_little);
    for (int round = 0; round < 40; round++) {
        for (int fd = 2; fd < 64; fd++)
            REQUIRE(dup2(data, fd) == fd);
        work(1);
        for (int fd = data + 1; fd < 64; fd++)
            REQUIRE(close(fd) == 0);
    }
    pthread_join(thread, NULL);
    printf("data %ld\n", (long)lseek(data, 0, SEEK_END));
}

NAMED static double descend(int depth)
{
    volatile double result = 0;
    if (depth)
        result = descend(depth - 1);
    else
        work(100);
    return result;
}

// Unwinding this takes many periods.
static void too_deep_for_rate(void)
{
    descend(100000);
}

NAMED static void blocks_raw(void)
{
    uint64_t all = UINT64_MAX, seen = 0;
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, NULL, sizeof all);
    work(60);
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, NULL, &seen, sizeof seen);
    printf("blocked %llx\n", (unsigned long long)seen);
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
NAMED static void holds_each(void)
{
    for (int number = 1; number < NSIG; number++)
        sighold(number);
    work(60);
}

NAMED static void tests_float_flags(void)
{
    printf("raised %d\n", fetestexcept(FE_ALL_EXCEPT));
}

PLAY(SCENARIO(holds_each), SCENARIO(tests_float_flags), SCENARIO(blocks_raw),
     SCENARIO(own_profiler), SCENARIO(resets_all), SCENARIO(catches_all), SCENARIO(print_mask),
     SCENARIO(blocks_all), SCENARIO(waits_for_signals), SCENARIO(keeps_errno),
     SCENARIO(signal_stacks), SCENARIO(owns_descriptors), SCENARIO(too_deep_for_rate))
