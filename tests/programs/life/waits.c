// Makes every kind of wait, and prints how each ended and whether it was early.
#include "scenario.h"

#include <fcntl.h>
#include <linux/aio_abi.h>
#include <linux/futex.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <threads.h>

enum { MS = 20, LARGE = 4 << 20 };
#define SPAN (&(struct timespec){.tv_nsec = MS * 1000000})

#define WAIT(call)                                                                                 \
    do {                                                                                           \
        double start = ms_on(CLOCK_MONOTONIC);                                                     \
        errno = 0;                                                                                 \
        long result = call;                                                                        \
        printf("%s = %ld, errno %d, early %d\n", #call, result, errno,                             \
               ms_on(CLOCK_MONOTONIC) - start < MS - 0.1);                                         \
    } while (0)

static const struct timespec *deadline(void)
{
    static struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_nsec += MS * 1000000;
    time.tv_sec += time.tv_nsec / 1000000000;
    time.tv_nsec %= 1000000000;
    return &time;
}

NAMED static void sleeps(void)
{
    WAIT(nanosleep(SPAN, NULL));
    WAIT(usleep(MS * 1000));
    WAIT(clock_nanosleep(CLOCK_MONOTONIC, 0, SPAN, NULL));
    WAIT(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, deadline(), NULL));
    WAIT(thrd_sleep(SPAN, NULL));
}

NAMED static void polls(void)
{
    struct epoll_event event;
    sigset_t all;
    sigfillset(&all);
    int epoll = epoll_create1(0);
    WAIT(poll(NULL, 0, MS));
    WAIT(ppoll(NULL, 0, SPAN, &all));
    WAIT(select(0, NULL, NULL, NULL, &(struct timeval){.tv_usec = MS * 1000}));
    WAIT(pselect(0, NULL, NULL, NULL, SPAN, &all));
    WAIT(epoll_wait(epoll, &event, 1, MS));
    WAIT(epoll_pwait(epoll, &event, 1, MS, &all));
}

NAMED static void timed_waits(void)
{
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    WAIT(sem_timedwait(&semaphore, deadline()));
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    pthread_mutex_lock(&mutex);
    WAIT(pthread_cond_timedwait(&condition, &mutex, deadline()));
    sigset_t none;
    sigemptyset(&none);
    WAIT(sigtimedwait(&none, NULL, SPAN));
    int set = semget(IPC_PRIVATE, 1, 0600);
    WAIT(semtimedop(set, &(struct sembuf){.sem_op = -1}, 1, SPAN));
    semctl(set, 0, IPC_RMID);
    int ends[2];
    char byte;
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    // The kernel counts this one in ticks, of which the first may be nearly over.
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_usec = 2 * MS * 1000},
               sizeof(struct timeval));
    WAIT(recv(ends[0], &byte, 1, 0));
    WAIT(read(ends[0], &byte, 1));
}

NAMED static void by_number(void)
{
    int word = 0;
    WAIT(syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, 0, SPAN));
    WAIT(syscall(SYS_futex, &word, FUTEX_WAIT_BITSET | FUTEX_CLOCK_REALTIME, 0, deadline(), NULL,
                 FUTEX_BITSET_MATCH_ANY));
    WAIT(syscall(SYS_nanosleep, SPAN, NULL));
    WAIT(syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, SPAN, NULL));
    aio_context_t context = 0;
    if (syscall(SYS_io_setup, 1, &context) == 0)
        WAIT(syscall(SYS_io_getevents, context, 1L, 1L, &(struct io_event){0}, SPAN));
}

static void ignore(int number)
{
    (void)number;
}

// The alarm repeats, in case one comes before the wait has begun.
#define INTERRUPTED(call)                                                                          \
    WAIT((setitimer(ITIMER_REAL, &(struct itimerval){{0, MS * 1000}, {0, MS * 1000}}, NULL), call))

NAMED static void interrupted(void)
{
    sigset_t none;
    sigemptyset(&none);
    signal(SIGALRM, ignore);
    INTERRUPTED(pause());
    INTERRUPTED(sigsuspend(&none));
    INTERRUPTED(sleep(100) > 90);
    INTERRUPTED(poll(NULL, 0, -1));
}

static volatile sig_atomic_t is_waiting, alarms_while_waiting;

// An alarm that finds the call not yet begun is lost alone too, and on a busy machine the thread
// can be held up there for long. So only alarms count that follow a sleep of the thread.
static long sleeps_before;

static long sleep_count(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

static void count_alarm(int number)
{
    (void)number;
    long sleeps = sleep_count();
    alarms_while_waiting += is_waiting && sleeps > sleeps_before;
    sleeps_before = sleeps;
}

// A second alarm ends a call that the first should have. A page fault before the call can pass for
// its sleep now and then, whereas samples would take every third alarm.
#define TIMED_OUT(call)                                                                            \
    do {                                                                                           \
        int missed = 0;                                                                            \
        for (int i = 0; i < 60; i++) {                                                             \
            alarms_while_waiting = 0;                                                              \
            sleeps_before = sleep_count();                                                         \
            is_waiting = true;                                                                     \
            setitimer(ITIMER_REAL, &(struct itimerval){{0, 50000}, {0, 600 + 7 * i}}, NULL);       \
            bool is_interrupted = (call) == -1 && errno == EINTR;                                  \
            is_waiting = false;                                                                    \
            setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);                                  \
            missed += !is_interrupted || alarms_while_waiting > 1;                                 \
        }                                                                                          \
        printf("%s missed %s\n", #call, missed > 2 ? "many" : "hardly any");                       \
    } while (0)

// The usual timeout: an alarm whose handler does not ask for a restart.
NAMED static void times_out(void)
{
    int empty[2], full[2], locked = open("lock", O_RDWR | O_CREAT, 0600);
    char byte = 0;
    sem_t semaphore;
    REQUIRE(pipe(empty) == 0 && pipe2(full, O_NONBLOCK) == 0 && sem_init(&semaphore, 0, 0) == 0);
    while (write(full[1], (char[4096]){0}, 4096) > 0)
        ;
    REQUIRE(fcntl(full[1], F_SETFL, 0) == 0 && flock(open("lock", O_RDONLY), LOCK_EX) == 0);
    mkfifo("fifo", 0600);
    pid_t child = fork();
    if (!child)
        _exit(close(empty[1]) || read(empty[0], &byte, 1));
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_alarm}, NULL);
    TIMED_OUT(read(empty[0], &byte, 1));
    TIMED_OUT(write(full[1], &byte, 1));
    TIMED_OUT(waitpid(child, NULL, 0));
    TIMED_OUT(sem_wait(&semaphore));
    TIMED_OUT(flock(locked, LOCK_EX));
    TIMED_OUT(open("fifo", O_RDONLY));
    close(empty[1]);
    report_child(child);
}

// Calls that cannot block never fail, whatever signals coincide.
NAMED static void never_interrupted(void)
{
    int file = open("/proc/self/exe", O_RDONLY), failures = 0;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 190}, {0, 190}}, NULL);
    FOR_MS(100)
    failures += syscall(SYS_read, file, &(char){0}, 1) < 0 || syscall(SYS_getppid) < 0;
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    printf("%d failures\n", failures);
}

static char sent[LARGE], received[2 * LARGE];
static int channel[2];

static void *receive(void *unused)
{
    usleep(MS * 1000);
    printf("received %zd\n", recv(channel[1], received, sizeof received, MSG_WAITALL));
    return unused;
}

NAMED static void transfers(void)
{
    printf("random %zd\n", getrandom(sent, LARGE, 0));
    printf("zeros %zd\n", read(open("/dev/zero", O_RDONLY), received, sizeof received));
    int noise = open("/dev/urandom", O_RDONLY);
    printf("noise %zd\n", pread(noise, received, LARGE, 1));
    printf("noise %zd\n", preadv(noise, &(struct iovec){received, LARGE}, 1, 1));
    socketpair(AF_UNIX, SOCK_STREAM, 0, channel);
    pthread_t thread = start_thread(receive);
    ssize_t written = write(channel[0], sent, LARGE);
    written += writev(channel[0], (struct iovec[]){{sent, 1000}, {sent + 1000, LARGE - 1000}}, 2);
    shutdown(channel[0], SHUT_WR);
    pthread_join(thread, NULL);
    printf("written %zd, changed %d\n", written,
           memcmp(sent, received, LARGE) != 0 || memcmp(sent, received + LARGE, LARGE) != 0);
}

static void *send_datagrams(void *unused)
{
    for (int i = 0; i < 3; i++) {
        usleep(MS * 1000);
        send(channel[0], "x", 1, 0);
    }
    return unused;
}

NAMED static void batches(void)
{
    int file = memfd_create("sent", 0);
    printf("allocated %d\n", posix_fallocate(file, 0, sizeof received));
    socketpair(AF_UNIX, SOCK_STREAM, 0, channel);
    pthread_t thread = start_thread(receive);
    ssize_t written = sendfile(channel[0], file, NULL, sizeof received);
    shutdown(channel[0], SHUT_WR);
    pthread_join(thread, NULL);
    printf("sent %zd\n", written);

    socketpair(AF_UNIX, SOCK_DGRAM, 0, channel);
    thread = start_thread(send_datagrams);
    printf("datagrams %d\n", recvmmsg(channel[1], (struct mmsghdr[3]){0}, 3, 0, NULL));
    pthread_join(thread, NULL);
}

PLAY(SCENARIO(sleeps), SCENARIO(polls), SCENARIO(timed_waits), SCENARIO(by_number),
     SCENARIO(interrupted), SCENARIO(times_out), SCENARIO(never_interrupted), SCENARIO(transfers),
     SCENARIO(batches))
