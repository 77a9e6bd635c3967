// A coroutine with 2 KiB of stack, above a guard page, that allocates and writes.
#include "known.h"

#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { GUARD = 64 * 1024, STACK = 2048 };

KEPT static void in_coroutine(void)
{
    for (int i = 0; i < 100; i++) {
        void *volatile block = malloc(2000);
        free(block);
    }
    if (write(STDOUT_FILENO, "ok\n", 3) != 3)
        _exit(1);
}

int main(void)
{
    free(malloc(1)); // The allocator's own start needs more stack.
    char *pages =
        mmap(NULL, GUARD + STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages, GUARD, PROT_NONE) == 0);
    static ucontext_t caller, coroutine;
    getcontext(&coroutine);
    coroutine.uc_stack = (stack_t){.ss_sp = pages + GUARD, .ss_size = STACK};
    coroutine.uc_link = &caller;
    makecontext(&coroutine, in_coroutine, 0);
    return swapcontext(&caller, &coroutine);
}
