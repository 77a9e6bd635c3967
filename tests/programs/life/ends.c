// Works for 60 ms, and then ends in one of many ways.
#include "libcommon/primitives/raw_syscall.h"
#include "scenario.h"

#include <fcntl.h>
#include <sys/syscall.h>

WORKER(work)
WORKER(background)
WORKER(farewell)

#define ENDING(name, statement)                                                                    \
    static void name(void)                                                                         \
    {                                                                                              \
        work(60);                                                                                  \
        statement;                                                                                 \
    }

static void *keep_working(void *unused)
{
    background(1e6);
    return unused;
}

static void *work_briefly(void *unused)
{
    background(30);
    return unused;
}

NAMED static int overflow(int depth)
{
    volatile char frame[1024];
    frame[0] = (char)depth;
    return depth < 0 ? 0 : overflow(depth + 1) + frame[0];
}

static void raise_again(int number)
{
    puts("handler");
    raise(number);
}

static void say_farewell(void)
{
    farewell(100);
    fclose(stderr);
}

static void hang(void)
{
    close(creat("ready", 0666));
    pause();
}

static void exit_among_threads(void)
{
    for (int i = 0; i < 3; i++)
        start_thread(keep_working);
    work(60);
    exit(5);
}

static void just_return(int number)
{
    (void)number;
}

static void *terminate_process(void *unused)
{
    kill(getpid(), SIGTERM);
    puts("still here");
    exit(0);
    return unused;
}

static void say_quick_farewell(void)
{
    farewell(30);
}

static void become_daemon(void)
{
    REQUIRE(daemon(1, 1) == 0);
    _exit(0);
}

static int *volatile nowhere;

ENDING(returns, (void)0)
ENDING(killed, raise(SIGKILL))
ENDING(terminated, kill(getpid(), SIGTERM))
ENDING(crashes, *nowhere = 1)
ENDING(overflows, overflow(0))
ENDING(aborts, abort())
ENDING(handles_once, (sysv_signal(SIGINT, raise_again), raise(SIGINT)))
ENDING(exits_at_once, _exit(3))
ENDING(exits_quickly, (at_quick_exit(say_quick_farewell), quick_exit(6)))
ENDING(exits_last_thread, syscall(SYS_exit, 8))
ENDING(exits_thread_in_assembly, RAW_SYSCALL(exit, 9))
ENDING(aborts_past_handler, (signal(SIGABRT, just_return), abort()))
ENDING(raises_real_time, raise(SIGRTMIN + 1))
ENDING(terminated_by_thread, pthread_join(start_thread(terminate_process), NULL))
ENDING(detaches, become_daemon())
ENDING(exits_raw, syscall(SYS_exit_group, 4))
ENDING(exits_with_handler, (atexit(say_farewell), exit(7)))
ENDING(main_leaves_first, (start_thread(work_briefly), pthread_exit(NULL)))
ENDING(hangs, hang())

PLAY(SCENARIO(returns), SCENARIO(killed), SCENARIO(terminated), SCENARIO(crashes),
     SCENARIO(overflows), SCENARIO(aborts), SCENARIO(handles_once), SCENARIO(exits_at_once),
     SCENARIO(exits_quickly), SCENARIO(exits_raw), SCENARIO(exits_with_handler),
     SCENARIO(main_leaves_first), SCENARIO(hangs), SCENARIO(exit_among_threads),
     SCENARIO(exits_last_thread), SCENARIO(aborts_past_handler), SCENARIO(raises_real_time),
     SCENARIO(terminated_by_thread), SCENARIO(detaches), SCENARIO(exits_thread_in_assembly))
