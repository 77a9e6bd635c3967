// Unmaps the page of its caller's code object, and lets the kernel go on saying that it is
// readable. So every reading of that frame loses a race that otherwise lasts an instant.
#include "tests/programs/life/scenario.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static void pretend_all_is_readable(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_rt_sigprocmask, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, (unsigned)-1, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EINVAL),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

void vanish(char *code)
{
    int sink = open("/dev/null", O_WRONLY);
    pretend_all_is_readable();
    REQUIRE(mprotect(code - (size_t)code % getpagesize(), 1, PROT_NONE) == 0);
    for (double end = ms_on(CLOCK_THREAD_CPUTIME_ID) + 50; ms_on(CLOCK_THREAD_CPUTIME_ID) < end;)
        ;
    _exit(write(sink, "123", 3) != 3);
}
