// Signal-safe.
#include "hpcrun/loader/saved_image.h"

#include "libcommon/primitives/raw_syscall.h"

#include "libcommon/primitives/signal_safe.h"

bool image_is_vdso(const struct image *image)
{
    return strncmp(image->name, "linux-vdso", strlen("linux-vdso")) == 0;
}

uint64_t saved_image_size(const struct image *image)
{
    const Elf64_Ehdr *header = image_header(image);
    uint64_t size =
        image_is_vdso(image) ? header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr) : 0;
    for (unsigned i = 0; i < image->segment_count; i++) {
        const Elf64_Phdr *segment = &image->segments[i];
        if (segment->p_type == PT_LOAD && segment->p_offset + segment->p_filesz > size)
            size = segment->p_offset + segment->p_filesz;
    }
    return size;
}

static bool write_at(int fd, const void *bytes, uint64_t size, uint64_t offset)
{
    return RAW_SYSCALL(pwrite64, fd, bytes, size, offset) == (long)size;
}

// The dynamic loader has added the bias to the addresses in the dynamic section.
static bool restore_dynamic_section(const struct image *image, int fd)
{
    const Elf64_Phdr *segment = image_segment(image, PT_DYNAMIC, 0);
    for (uint64_t at = 0; segment && at < segment->p_filesz; at += sizeof(Elf64_Dyn)) {
        Elf64_Dyn entry = *(const Elf64_Dyn *)(image->bias + segment->p_vaddr + at);
        if (entry.d_un.d_ptr < image->start || entry.d_un.d_ptr >= image->end)
            continue;
        entry.d_un.d_ptr -= image->bias;
        if (!write_at(fd, &entry, sizeof entry, segment->p_offset + at))
            return false;
    }
    return true;
}

bool saved_image_write(const struct image *image, int fd)
{
    if (image_is_vdso(image))
        return write_at(fd, image_header(image), saved_image_size(image), 0);
    for (unsigned i = 0; i < image->segment_count; i++) {
        const Elf64_Phdr *segment = &image->segments[i];
        if (segment->p_type == PT_LOAD &&
            !write_at(fd, (const void *)(image->bias + segment->p_vaddr), segment->p_filesz,
                      segment->p_offset))
            return false;
    }
    Elf64_Ehdr header = *image_header(image);
    header.e_shoff = header.e_shnum = header.e_shstrndx = 0;
    return write_at(fd, &header, sizeof header, 0) && restore_dynamic_section(image, fd);
}
