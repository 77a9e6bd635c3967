// Touches a known number of pages of each kind of variable. With -DLIBRARY, it is the library.
#include "known.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum { PAGE = 4096 };

#ifdef LIBRARY
static _Alignas(PAGE) char library_table[200 * PAGE];

char *library_pages(void)
{
    return library_table;
}
#else
char *library_pages(void);

static _Alignas(PAGE) char program_grid[300 * PAGE];

KEPT static void touch(volatile char *pages, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pages[i * PAGE] = 1;
}

KEPT static char *allocate_matrix(void)
{
    return aligned_alloc(PAGE, 1000 * PAGE);
}

KEPT static char *allocate_first(void)
{
    return aligned_alloc(PAGE, 10000 * PAGE);
}

KEPT static char *allocate_second(void)
{
    return aligned_alloc(PAGE, 10000 * PAGE);
}

KEPT static void *worker(void *pages)
{
    touch(pages, 600);
    return NULL;
}

KEPT static void touch_mapping(void)
{
    touch(mmap(NULL, 70 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 70);
}

int main(void)
{
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    touch(program_grid, 300);
    touch(library_pages(), 200);
    touch_mapping();

    char *matrix = allocate_matrix();
    touch(matrix, 400);
    pthread_t id;
    pthread_create(&id, NULL, worker, matrix + 400 * PAGE);
    pthread_join(id, NULL);

    // The second takes the place of the first.
    char *first = allocate_first();
    touch(first, 50);
    free(first);
    touch(allocate_second(), 80);
    return 0;
}
#endif
