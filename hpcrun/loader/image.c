// Signal-safe, but for its start and dlclose.
#include "hpcrun/loader/image.h"

#include "hpcrun/loader/image_search.h"
#include "hpcrun/loader/readable.h"
#include "hpcrun/state/next_function.h"
#include "libcommon/primitives/build_id.h"
#include "libcommon/primitives/hash.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>

// Any beyond these are treated like modules that were opened later.
enum { MAX_PERMANENT = 512 };
static struct image permanent[MAX_PERMANENT];
static size_t permanent_count;
_Atomic uint64_t images_unloads;

static void measure(struct image *image)
{
    image->start = UINTPTR_MAX;
    image->end = 0;
    for (unsigned i = 0; i < image->segment_count; i++) {
        const Elf64_Phdr *segment = &image->segments[i];
        if (segment->p_type != PT_LOAD)
            continue;
        // The kernel leaves the gap before the loader's data free, and other libraries settle
        // there.
        if (image->bias == _r_debug.r_ldbase && image->end &&
            page_floor(image->bias + segment->p_vaddr) > image->end + SMALLEST_PAGE)
            return;
        if (!image->end)
            image->start = page_floor(image->bias + segment->p_vaddr - segment->p_offset);
        image->end = image->bias + segment->p_vaddr + segment->p_memsz;
    }
}

static int note_permanent(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct image *image = &permanent[permanent_count++];
    *image = (struct image){.bias = info->dlpi_addr,
                            .segments = info->dlpi_phdr,
                            .segment_count = info->dlpi_phnum,
                            .name = info->dlpi_name,
                            .is_permanent = true};
    measure(image);
    return permanent_count == MAX_PERMANENT;
}

static const struct image *find_permanent(uintptr_t address)
{
    for (size_t i = 0; i < permanent_count; i++)
        if (permanent[i].start <= address && address < permanent[i].end)
            return &permanent[i];
    return NULL;
}

bool image_is_permanent(uintptr_t address)
{
    return find_permanent(address);
}

// Where the program has its own __gmon_start__, we start after the libraries' constructors, which
// may have opened others. Those are listed after the dynamic loader.
void images_start(void)
{
    dl_iterate_phdr(note_permanent, NULL);
    const struct image *loader = find_permanent(_r_debug.r_ldbase);
    uintptr_t start_hook = (uintptr_t)dlsym(RTLD_DEFAULT, "__gmon_start__");
    if (loader && find_permanent(start_hook) != find_permanent((uintptr_t)images_start))
        permanent_count = loader + 1 - permanent;
    image_search_start();
}

// The program is listed first.
static int find_go_note(struct dl_phdr_info *program, size_t size, void *found)
{
    (void)size;
    for (unsigned i = 0; i < program->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &program->dlpi_phdr[i];
        const void *notes = (const void *)(program->dlpi_addr + segment->p_vaddr);
        *(bool *)found |= segment->p_type == PT_NOTE &&
                          notes_are_of_go(cursor_over(notes, segment->p_filesz), segment->p_align);
    }
    return 1;
}

bool images_program_is_go(void)
{
    bool found = false;
    dl_iterate_phdr(find_go_note, &found);
    return found;
}

int images_close_own_handle(void *handle)
{
    return NEXT(dlclose)(handle);
}

EXPORT int dlclose(void *handle)
{
    int result = images_close_own_handle(handle);
    images_unloads++;
    return result;
}

#include "libcommon/primitives/signal_safe.h"

const Elf64_Phdr *image_segment(const struct image *image, uint32_t type, uint32_t flags)
{
    for (unsigned i = 0; i < image->segment_count; i++)
        if (image->segments[i].p_type == type && (image->segments[i].p_flags & flags) == flags)
            return &image->segments[i];
    return NULL;
}

const Elf64_Phdr *image_segment_at(const struct image *image, uint64_t elf_addr)
{
    for (unsigned i = 0; i < image->segment_count; i++) {
        const Elf64_Phdr *segment = &image->segments[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_R &&
            elf_addr - segment->p_vaddr < segment->p_filesz)
            return segment;
    }
    return NULL;
}

static bool can_read(const struct image *image, uintptr_t address, size_t size)
{
    return (size <= SMALLEST_PAGE && address - image->start <= SMALLEST_PAGE - size) ||
           is_readable(address, size);
}

static void read_notes(struct image *image, const Elf64_Phdr *segment)
{
    uintptr_t notes = image->bias + segment->p_vaddr;
    if (!can_read(image, notes, segment->p_filesz))
        return;
    struct cursor id =
        build_id_find(cursor_over((void *)notes, segment->p_filesz), segment->p_align);
    image->build_id = id.bytes;
    image->build_id_size = id.size;
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    struct cursor in = cursor_over(bytes, size);
    while (cursor_left(&in))
        hash = hash_mix(hash, cursor_left(&in) >= sizeof hash ? cursor_u64(&in) : cursor_u8(&in));
    return hash;
}

static void take_fingerprint(struct image *image)
{
    for (unsigned i = 0; i < image->segment_count && !image->build_id_size; i++)
        if (image->segments[i].p_type == PT_NOTE)
            read_notes(image, &image->segments[i]);
    uint64_t hash = hash_bytes(0, image->name, strlen(image->name));
    if (image->build_id_size) {
        image->fingerprint = hash_bytes(hash, image->build_id, image->build_id_size);
        return;
    }
    hash = hash_bytes(hash, image->segments, image->segment_count * sizeof *image->segments);
    image->fingerprint =
        hash_mix(hash_mix(hash, image->bias), image->is_permanent ? 0 : images_unloads);
}

static bool read_headers(uintptr_t address, uintptr_t last_start, struct image *image)
{
    *image = (struct image){.name = ""};
    image->start = image_search(address, last_start, &image->name);
    const Elf64_Ehdr *header = image_header(image);
    if (!header || memcmp(header->e_ident, ELFMAG, SELFMAG) != 0)
        return false;
    uintptr_t segments = image->start + header->e_phoff;
    if (!can_read(image, segments, header->e_phnum * sizeof *image->segments))
        return false;
    image->segments = (const Elf64_Phdr *)segments;
    image->segment_count = header->e_phnum;
    const Elf64_Phdr *first = image_segment(image, PT_LOAD, 0);
    if (!first)
        return false;
    image->bias = image->start - (first->p_vaddr - first->p_offset);
    measure(image);
    return image->start <= address && address < image->end;
}

bool image_find(uintptr_t address, uintptr_t last_start, struct image *image)
{
    const struct image *known = last_start ? NULL : find_permanent(address);
    if (known)
        *image = *known;
    else if (!read_headers(address, last_start, image))
        return false;
    take_fingerprint(image);
    return true;
}
