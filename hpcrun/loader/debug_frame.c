// Signal-safe.
#include "hpcrun/loader/debug_frame.h"

#include "hpcrun/loader/binary.h"
#include "hpcrun/loader/file_work.h"
#include "hpcrun/loader/origin.h"
#include "libcommon/cct/load_map.h"
#include "libcommon/primitives/raw_syscall.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

enum {
    PAGE_BITS = 12,
    LARGEST_PAGE = 64 << 10,
    LARGEST_FUNCTION_PAGES = 256,
    SMALLEST_ENTRY = 24,
    ENTRIES_AT_ONCE = 4096,
    MOST_SECTIONS = 256,
};

// Numbered from 1, so that 0 ends a page's list.
struct indexed_entry {
    uint32_t offset, previous;
    uint32_t start, size; // within the binary's code
};

static bool read_at(long fd, uint64_t offset, void *bytes, size_t size)
{
    return RAW_SYSCALL(pread64, fd, bytes, size, offset) == (long)size;
}

static bool find_section(long fd, const Elf64_Ehdr *file, Elf64_Shdr *section)
{
    static const char wanted[] = ".debug_frame";
    char name[sizeof wanted];
    Elf64_Shdr names = {0};
    if (!read_at(fd, file->e_shoff + file->e_shstrndx * sizeof names, &names, sizeof names))
        return false;
    for (size_t i = 0; i < file->e_shnum && i < MOST_SECTIONS; i++)
        if (read_at(fd, file->e_shoff + i * sizeof *section, section, sizeof *section) &&
            section->sh_type == SHT_PROGBITS &&
            !(section->sh_flags & (SHF_ALLOC | SHF_COMPRESSED)) &&
            read_at(fd, names.sh_offset + section->sh_name, name, sizeof name) &&
            !memcmp(name, wanted, sizeof name))
            return true;
    return false;
}

struct opening {
    struct image image;
    struct loaded_binary *binary;
};

static void map_section(void *argument)
{
    const struct opening *opening = argument;
    const char *path = opening->binary->file;
    long fd = RAW_SYSCALL(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return;
    Elf64_Shdr section = {0};
    uint64_t file_size = RAW_SYSCALL(lseek, fd, 0, SEEK_END);
    if (find_section(fd, image_header(&opening->image), &section) &&
        section.sh_offset < file_size && section.sh_size <= file_size - section.sh_offset &&
        section.sh_size < UINT32_MAX && origin_matches(&opening->image, path)) {
        size_t skipped = section.sh_offset % LARGEST_PAGE;
        long pages = RAW_SYSCALL(mmap, 0, skipped + section.sh_size, PROT_READ, MAP_PRIVATE, fd,
                                 section.sh_offset - skipped);
        if (pages > 0)
            opening->binary->debug_frame.section = (struct eh_section){
                (const uint8_t *)pages + skipped, section.sh_size, .is_debug_frame = true};
    }
    RAW_SYSCALL(close, fd);
}

static void open_section(struct loaded_binary *binary, uintptr_t address)
{
    struct debug_frame *table = &binary->debug_frame;
    struct opening opening = {.binary = binary};
    table->was_sought = true;
    if (binary->code.size < UINT32_MAX && image_find(address, 0, &opening.image))
        file_work_run(map_section, &opening);
    if (table->section.size)
        table->entries =
            pages_map((table->section.size / SMALLEST_ENTRY + 1) * sizeof *table->entries);
    if (table->entries)
        table->pages = pages_map(((binary->code.size >> PAGE_BITS) + 1) * sizeof *table->pages);
}

static void index_more(struct debug_frame *table, struct elf_range code)
{
    struct fde fde;
    for (int i = 0;
         i < ENTRIES_AT_ONCE && table->entry_count < table->section.size / SMALLEST_ENTRY; i++) {
        size_t offset = table->indexed_size;
        if (!eh_frame_next(&table->section, &table->indexed_size, &fde))
            return;
        uint64_t start = fde.start - code.start;
        if (start >= code.size) // the linker has dropped its function
            continue;
        _Atomic uint32_t *page = &table->pages[start >> PAGE_BITS];
        table->entries[++table->entry_count] =
            (struct indexed_entry){offset, *page, start, fde.end - fde.start};
        *page = table->entry_count;
    }
}

// The entry that starts last, at or before `place`.
static const struct indexed_entry *entry_before(const struct debug_frame *table, uint32_t place)
{
    const struct indexed_entry *best = NULL;
    uint32_t last = place >> PAGE_BITS;
    for (uint32_t back = 0; !best && back <= last && back < LARGEST_FUNCTION_PAGES; back++) {
        for (uint32_t i = table->pages[last - back]; i; i = table->entries[i].previous) {
            const struct indexed_entry *entry = &table->entries[i];
            if (entry->start <= place && (!best || entry->start > best->start))
                best = entry;
        }
    }
    return best;
}

bool debug_frame_find(const struct mapping *mapping, uintptr_t address, struct fde *fde)
{
    struct loaded_binary *binary = mapping->binary;
    struct debug_frame *table = &binary->debug_frame;
    if (!atomic_exchange(&table->is_taken, true)) {
        if (!table->was_sought)
            open_section(binary, address);
        if (table->pages)
            index_more(table, binary->code);
        table->is_taken = false;
    }
    uint32_t place = address - mapping->bias - binary->code.start;
    const struct indexed_entry *entry = table->pages ? entry_before(table, place) : NULL;
    if (!entry || place - entry->start >= entry->size ||
        !eh_frame_next(&table->section, &(size_t){entry->offset}, fde))
        return false;
    fde->start += mapping->bias;
    fde->end += mapping->bias;
    return true;
}
