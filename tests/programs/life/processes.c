// Starts other processes in every way that libc has.
#include "scenario.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/syscall.h>

WORKER(in_parent)
WORKER(in_child)
WORKER(in_program)

static char *const no_variables[] = {NULL};
#define NEW_PROGRAM ((char *const[]){arguments[0], "program", NULL})

static void program(void)
{
    in_program(50);
    fputs("program ran\n", stdout); // one write, since two may run at once
}

static void forks(void)
{
    in_parent(60);
    pid_t child = fork();
    if (child == 0) {
        in_child(40);
        exit(2);
    }
    report_child(child);
}

static void forks_many(void)
{
    for (int i = 0; i < 100; i++) {
        pid_t child = fork();
        if (child == 0)
            _exit(0);
        REQUIRE(waitpid(child, NULL, 0) == child);
    }
}

static void *churn(void *unused)
{
    for (;;) {
        void *volatile block = malloc(100);
        free(block);
        signal(SIGUSR1, SIG_IGN);
    }
    return unused;
}

static void *fork_repeatedly(void *unused)
{
    for (int i = 0; i < 10; i++) {
        pid_t child = fork();
        if (child == 0) {
            signal(SIGUSR1, SIG_DFL);
            in_child(4);
            _exit(0);
        }
        report_child(child);
    }
    return unused;
}

static void forks_among_threads(void)
{
    start_thread(churn);
    pthread_join(start_thread(fork_repeatedly), NULL);
}

// Copying its page tables takes many periods.
static void forks_large(void)
{
    size_t size = 200 << 20;
    char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(pages != MAP_FAILED);
    madvise(pages, size, MADV_NOHUGEPAGE);
    memset(pages, 1, size);
    forks();
}

static int work_in_clone(void *unused)
{
    (void)unused;
    in_child(20);
    return 4;
}

static void clones(void)
{
    static _Alignas(16) char stack[1 << 16];
    report_child(clone(work_in_clone, stack + sizeof stack, SIGCHLD, NULL));
    pid_t child = syscall(SYS_clone, SIGCHLD, NULL, NULL, NULL, NULL);
    if (child == 0)
        _exit(work_in_clone(NULL));
    report_child(child);
}

static void vforks(void)
{
    pid_t child = vfork(); // NOLINT(clang-analyzer-unix.Vfork)
    if (child == 0) {
        execve("/no/such/program", NEW_PROGRAM, no_variables);
        execve(arguments[0], NEW_PROGRAM, no_variables);
        _exit(1);
    }
    report_child(child);
    child = vfork();
    if (child == 0)
        _exit(3);
    report_child(child);
    in_parent(40);
}

static void spawns(void)
{
    pid_t child;
    REQUIRE(posix_spawn(&child, arguments[0], NULL, NULL, NEW_PROGRAM, no_variables) == 0);
    report_child(child);
    REQUIRE(posix_spawnp(&child, arguments[0], NULL, NULL, NEW_PROGRAM, environ) == 0);
    report_child(child);
}

static void uses_shell(void)
{
    char command[4200], line[64];
    snprintf(command, sizeof command, "'%s' program", arguments[0]);
    clearenv();
    printf("system %d\n", system(command));
    FILE *output = popen(command, "r");
    REQUIRE(output && fgets(line, sizeof line, output));
    printf("popen %d %s", pclose(output), line);
    printf("environment %s\n", environ && *environ ? "filled" : "empty");
}

static void execs(void)
{
    in_parent(20);
    REQUIRE(execlp("no-such-program", "x", NULL) == -1 && errno == ENOENT);
    REQUIRE(execl("/", "x", NULL) == -1 && errno == EACCES);
    in_parent(40);
    execle(arguments[0], arguments[0], "execs_descriptor", NULL, no_variables);
}

static void execs_descriptor(void)
{
    fexecve(open(arguments[0], O_RDONLY), NEW_PROGRAM, no_variables);
}

static void waits_for_none(void)
{
    in_parent(100);
    printf("wait %d\n", waitpid(-1, NULL, WNOHANG | __WALL) == -1 && errno == ECHILD);
}

NAMED static void moves(void)
{
    REQUIRE(rename(arguments[2], arguments[3]) == 0);
    in_parent(200);
}

NAMED static void gives_up_root(void)
{
    REQUIRE(setuid(65534) == 0);
    in_parent(200);
}

PLAY(SCENARIO(moves), SCENARIO(gives_up_root), SCENARIO(program), SCENARIO(forks),
     SCENARIO(forks_many), SCENARIO(forks_among_threads), SCENARIO(forks_large), SCENARIO(clones),
     SCENARIO(vforks), SCENARIO(spawns), SCENARIO(uses_shell), SCENARIO(execs),
     SCENARIO(execs_descriptor), SCENARIO(waits_for_none))
