// Signal-safe, but for its start.
//
// The conversation is held by a go-between: a clone that shares our memory but has descriptors and
// children of its own. It sends no signal when it ends, which hides it from wait(); the server
// could not be hidden so, because exec restores that signal.
#include "hpcrun/loader/bounds_client.h"

#include "hpcrun/loader/path_text.h"
#include "hpcrun/settings/event_list.h"
#include "hpcrun/settings/settings.h"
#include "hpcrun/state/messages.h"
#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/descriptors.h"
#include "libcommon/primitives/masked_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

enum {
    PATIENCE_SECONDS = 5,
    GLANCE_NS = 10 * NS_PER_MS,
    STACK_SIZE = 32 * 1024,
};

enum { UNASKED, TAKEN, RUNNING, ANSWERED }; // a thread that has TAKEN a request changes it

static const char *const inherited[] = {"LD_LIBRARY_PATH=", LEAST_ARRAY_VARIABLE "="};
enum { INHERITED_COUNT = sizeof inherited / sizeof *inherited };
static const char *server_environment[INHERITED_COUNT + 1];
static atomic_bool server_was_silent;
_Atomic int64_t bounds_servers_cpu_ns;

struct conversation {
    _Alignas(16) char stacks[2][STACK_SIZE];
    char server[PATH_MAX];
    enum syserv_type query;
    const char *path;
    int sockets[2]; // ours and the server's: 3 and 4, after the standard three
    int64_t deadline_ns;
    pid_t program, go_between;
    atomic_int has_let_go; // of the program's descriptors
    struct bounds_table answer;
};

void bounds_client_start(void)
{
    size_t count = 0;
    for (char **entry = environ; entry && *entry; entry++)
        for (size_t i = 0; i < INHERITED_COUNT && count < INHERITED_COUNT; i++)
            if (strncmp(*entry, inherited[i], strlen(inherited[i])) == 0)
                server_environment[count++] = *entry;
}

static bool send_bytes(struct conversation *talk, const void *bytes, size_t size)
{
    return RAW_SYSCALL(sendto, talk->sockets[0], bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT) ==
           (long)size;
}

// It gives up when the program has ended, whose memory it would otherwise keep.
static bool await_bytes(struct conversation *talk)
{
    struct pollfd wanted = {.fd = talk->sockets[0], .events = POLLIN};
    while (RAW_SYSCALL(getppid) == talk->program && !server_was_silent) {
        struct timespec glance = timespec_from_ns(GLANCE_NS);
        if (RAW_SYSCALL(ppoll, &wanted, 1, &glance) != 0)
            return true;
        if (clock_now_ns() > talk->deadline_ns)
            server_was_silent = true;
    }
    return false;
}

static bool receive_bytes(void *conversation, void *bytes, size_t size)
{
    struct conversation *talk = conversation;
    for (size_t done = 0; done < size;) {
        if (!await_bytes(talk))
            return false;
        long count = RAW_SYSCALL(read, talk->sockets[0], (char *)bytes + done, size - done);
        if (count <= 0)
            return false;
        done += count;
    }
    return true;
}

static bool send_message(struct conversation *talk, enum syserv_type type, size_t length)
{
    return send_bytes(talk, &(struct syserv_mesg){SYSERV_MAGIC, type, length},
                      sizeof(struct syserv_mesg));
}

static void converse(struct conversation *talk)
{
    struct bounds_channel channel = {receive_bytes, talk};
    size_t path_size = strlen(talk->path) + 1;
    if (send_message(talk, talk->query, path_size) &&
        bounds_reply_expect(channel, SYSERV_ACK) >= 0 && send_bytes(talk, talk->path, path_size))
        talk->answer = bounds_reply_read(channel);
}

static int become_server(void *conversation)
{
    struct conversation *talk = conversation;
    RAW_SYSCALL(dup3, talk->sockets[1], talk->sockets[0], 0);
    const char *const arguments[] = {talk->server, "-s", "3", "4", NULL};
    return RAW_SYSCALL(execve, talk->server, arguments, server_environment) != 0;
}

// Leaves /dev/null as the standard descriptors, and nothing else open.
static void drop_descriptors(void)
{
    descriptors_close_all_but(-1);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        RAW_SYSCALL(openat, AT_FDCWD, "/dev/null", O_RDWR);
}

// False if the child is still running.
static bool reap(pid_t child, int options, struct rusage *usage)
{
    long result;
    while ((result = RAW_SYSCALL(wait4, child, NULL, __WALL | options, usage)) == -EINTR)
        ;
    return result != 0;
}

static int go_between(void *conversation)
{
    struct conversation *talk = conversation;
    drop_descriptors();
    talk->has_let_go = true;
    RAW_SYSCALL(futex, &talk->has_let_go, FUTEX_WAKE_PRIVATE, 1);
    if (RAW_SYSCALL(socketpair, AF_UNIX, SOCK_STREAM, 0, talk->sockets) != 0)
        return 0;
    pid_t server = __clone(become_server, talk->stacks[1] + STACK_SIZE,
                           CLONE_VM | CLONE_VFORK | SIGCHLD, talk);
    if (server < 0)
        return 0;
    RAW_SYSCALL(close, talk->sockets[1]);
    converse(talk);
    RAW_SYSCALL(kill, server, SIGKILL);
    reap(server, 0, NULL);
    return 0;
}

// NULL if no server can be started.
static struct conversation *begin(enum syserv_type query, const char *path)
{
    struct conversation *talk = server_was_silent ? NULL : pages_map(sizeof *talk);
    if (!talk)
        return NULL;
    PATH_JOIN(talk->server, settings.libraries, "/../../bin/hpcfnbounds");
    talk->query = query;
    talk->path = path;
    talk->program = RAW_SYSCALL(getpid);
    talk->deadline_ns = clock_now_ns() + (int64_t)PATIENCE_SECONDS * NS_PER_SECOND;

    // No handler of the program may run in the clones.
    uint64_t mask = signal_mask_change(SIG_SETMASK, UINT64_MAX);
    int saved_errno = errno;
    talk->go_between = __clone(go_between, talk->stacks[0] + STACK_SIZE, CLONE_VM, talk);
    struct timespec patience = timespec_from_ns(GLANCE_NS);
    if (talk->go_between > 0) // What the program closes next has to be closed then.
        RAW_SYSCALL(futex, &talk->has_let_go, FUTEX_WAIT_PRIVATE, false, &patience);
    signal_mask_change(SIG_SETMASK, mask);
    errno = saved_errno;
    if (talk->go_between > 0)
        return talk;
    pages_unmap(talk, sizeof *talk);
    return NULL;
}

static const struct bounds_table *pursue(struct bounds_request *request, enum syserv_type query,
                                         const char *path, int wait_options)
{
    int state = request->state;
    if ((state == UNASKED || state == RUNNING) &&
        atomic_compare_exchange_strong(&request->state, &state, TAKEN)) {
        struct conversation *talk = state == UNASKED ? begin(query, path) : request->conversation;
        struct rusage usage = {0};
        bool is_over = !talk || reap(talk->go_between, wait_options, &usage);
        if (talk && is_over) {
            bounds_servers_cpu_ns += usage_cpu_ns(&usage);
            request->answer = talk->answer;
            pages_unmap(talk, sizeof *talk);
        }
        request->conversation = is_over ? NULL : talk;
        request->state = is_over ? ANSWERED : RUNNING;
    }
    return request->state == ANSWERED ? &request->answer : NULL;
}

const struct bounds_table *bounds_ask(struct bounds_request *request, enum syserv_type query,
                                      const char *path)
{
    return pursue(request, query, path, WNOHANG);
}

const struct bounds_table *bounds_await(struct bounds_request *request, enum syserv_type query,
                                        const char *path)
{
    return pursue(request, query, path, 0);
}

void bounds_request_after_fork(struct bounds_request *request)
{
    if (request->state != ANSWERED)
        request->state = UNASKED;
}
