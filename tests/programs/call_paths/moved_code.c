// Puts an anonymous copy in the place of the code of a library, as programs do to get huge pages.
#include "work.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

static int move_code(struct dl_phdr_info *module, size_t size, void *name)
{
    (void)size;
    uintptr_t page = getpagesize();
    for (int i = 0; strstr(module->dlpi_name, name) && i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        uintptr_t start = module->dlpi_addr + segment->p_vaddr;
        void *place = (void *)(start & -page);
        size_t length = (start % page + segment->p_memsz + page - 1) & -page;
        void *copy = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        memcpy(copy, place, length);
        REQUIRE(mprotect(copy, length, PROT_READ | PROT_EXEC) == 0);
        return mremap(copy, length, length, MREMAP_MAYMOVE | MREMAP_FIXED, place) == place;
    }
    return 0;
}

FRAME int main(void)
{
    void *library = dlopen("./libfirst.so", RTLD_NOW);
    REQUIRE(library && dl_iterate_phdr(move_code, "libfirst.so"));
    ((void (*)(double))dlsym(library, "run"))(200);
}
