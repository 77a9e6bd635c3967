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
    MAX_WORDS = 1 << 26,
    STACK_SIZE = 32 * 1024,
};

static const char *const inherited[] = {"LD_LIBRARY_PATH=", LEAST_ARRAY_VARIABLE "="};
enum { INHERITED_COUNT = sizeof inherited / sizeof *inherited };
static const char *server_environment[INHERITED_COUNT + 1];
static atomic_bool server_was_silent;

struct conversation {
    _Alignas(16) char stacks[2][STACK_SIZE];
    char server[PATH_MAX];
    enum syserv_type query;
    const char *path;
    int sockets[2]; // ours and the server's: 3 and 4, after the standard three
    int64_t deadline_ns;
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

static bool receive_bytes(struct conversation *talk, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        int64_t left_ns = talk->deadline_ns - clock_now_ns();
        struct timespec left = timespec_from_ns(left_ns > 0 ? left_ns : 0);
        struct pollfd wanted = {.fd = talk->sockets[0], .events = POLLIN};
        if (RAW_SYSCALL(ppoll, &wanted, 1, &left) == 0) {
            server_was_silent = true;
            return false;
        }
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

// The message's length field, or -1 if anything else arrives.
static int64_t expect_message(struct conversation *talk, enum syserv_type type)
{
    struct syserv_mesg message = {0};
    bool received = receive_bytes(talk, &message, sizeof message);
    return received && message.magic == SYSERV_MAGIC && message.type == (int32_t)type ? message.len
                                                                                      : -1;
}

static void ask(struct conversation *talk)
{
    size_t path_size = strlen(talk->path) + 1;
    if (!send_message(talk, talk->query, path_size) || expect_message(talk, SYSERV_ACK) < 0 ||
        !send_bytes(talk, talk->path, path_size))
        return;
    int64_t count = expect_message(talk, SYSERV_OK);
    if (count <= 0 || count > MAX_WORDS)
        return;
    size_t size = count * sizeof(uint64_t);
    uint64_t *words = pages_map(size);
    struct syserv_fnbounds_info info = {0};
    if (words && receive_bytes(talk, words, size) && receive_bytes(talk, &info, sizeof info) &&
        info.magic == FNBOUNDS_MAGIC && info.num_entries <= (uint64_t)count)
        talk->answer = (struct bounds_table){words, info.num_entries};
    else
        pages_unmap(words, size);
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

static void reap(pid_t child)
{
    while (RAW_SYSCALL(wait4, child, NULL, __WALL) == -EINTR)
        ;
}

static int go_between(void *conversation)
{
    struct conversation *talk = conversation;
    drop_descriptors();
    if (RAW_SYSCALL(socketpair, AF_UNIX, SOCK_STREAM, 0, talk->sockets) != 0)
        return 0;
    pid_t server = __clone(become_server, talk->stacks[1] + STACK_SIZE,
                           CLONE_VM | CLONE_VFORK | SIGCHLD, talk);
    if (server < 0)
        return 0;
    RAW_SYSCALL(close, talk->sockets[1]);
    ask(talk);
    RAW_SYSCALL(kill, server, SIGKILL);
    reap(server);
    return 0;
}

struct bounds_table bounds_query(enum syserv_type query, const char *path)
{
    struct conversation *talk = server_was_silent ? NULL : pages_map(sizeof *talk);
    if (!talk)
        return (struct bounds_table){0};
    PATH_JOIN(talk->server, settings.libraries, "/../../bin/hpcfnbounds");
    talk->query = query;
    talk->path = path;
    talk->deadline_ns = clock_now_ns() + (int64_t)PATIENCE_SECONDS * NS_PER_SECOND;

    // No handler of the program may run in the clones.
    uint64_t mask = signal_mask_change(SIG_SETMASK, UINT64_MAX);
    int saved_errno = errno;
    pid_t child = __clone(go_between, talk->stacks[0] + STACK_SIZE, CLONE_VM | CLONE_VFORK, talk);
    if (child > 0)
        reap(child);
    signal_mask_change(SIG_SETMASK, mask);
    errno = saved_errno;

    struct bounds_table answer = talk->answer;
    pages_unmap(talk, sizeof *talk);
    return answer;
}

const uint64_t *bounds_record_before(const struct bounds_table *table, size_t width,
                                     uint64_t elf_addr)
{
    size_t low = 0, high = table->count / width;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (table->words[middle * width] <= elf_addr)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &table->words[(low - 1) * width] : NULL;
}
