// Signal-safe.
#include "hpcrun/loader/binary.h"

#include "hpcrun/loader/file_work.h"
#include "hpcrun/loader/keep.h"
#include "hpcrun/loader/linkage.h"
#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/eh_frame/eh_frame.h"
#include "libcommon/primitives/masked_lock.h"
#include "libcommon/primitives/python_name.h"
#include "libcommon/primitives/text.h"
#include "libcommon/recording/recording.h"

#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include "libcommon/primitives/signal_safe.h"

atomic_bool binaries_hold_python;

static struct loaded_binary *_Atomic binaries;
// Guards adding to them. Threads tend to reach a new module together, and one look is enough.
static struct masked_lock lock;
static struct arena arena;

static enum role role_of(const struct image *image, const char *path)
{
    static const struct {
        const char *prefix;
        enum role role;
    } libraries[] = {
        {"libc.so", ROLE_LIBC},    {"libc-2.", ROLE_LIBC},    {"libpthread", ROLE_LIBC},
        {"libgomp.", ROLE_OPENMP}, {"libgomp-", ROLE_OPENMP}, {"libomp.", ROLE_OPENMP},
        {"libomp-", ROLE_OPENMP},  {"libiomp5", ROLE_OPENMP}, {"libhpcrun", ROLE_HPCRUN},
    };
    if (image->bias == _r_debug.r_ldbase)
        return ROLE_DYNAMIC_LOADER;
    const char *name = base_name(path);
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
        if (strncmp(name, libraries[i].prefix, strlen(libraries[i].prefix)) == 0)
            return libraries[i].role;
    return ROLE_PROGRAM;
}

static void look_for_python(const struct image *image, const char *path,
                            struct loaded_binary *binary)
{
    const Elf64_Phdr *dynamic = image_segment(image, PT_DYNAMIC, 0);
    if (!dynamic)
        return;
    binary->dynamic = dynamic->p_vaddr;
    struct link_map map = {.l_addr = image->bias, .l_ld = (void *)(image->bias + binary->dynamic)};
    struct linkage module = linkage_of(&map);
    if (is_named_as_python(base_name(path)))
        binary->role = ROLE_PYTHON;
    else if (linkage_find(&module, PYTHON_MARK))
        binary->role = ROLE_PYTHON_HOST;
    else
        return;
    binaries_hold_python = true;
}

static struct elf_range code_of(const struct image *image)
{
    struct elf_range code = {0};
    for (unsigned i = 0; i < image->segment_count; i++) {
        const Elf64_Phdr *segment = &image->segments[i];
        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        code.start = code.size ? code.start : segment->p_vaddr;
        code.size = segment->p_vaddr + segment->p_memsz - code.start;
    }
    return code;
}

static struct elf_range to_end_of_segment(const struct image *image, uint64_t elf_addr)
{
    const Elf64_Phdr *segment = image_segment_at(image, elf_addr);
    return (struct elf_range){elf_addr,
                              segment ? segment->p_vaddr + segment->p_filesz - elf_addr : 0};
}

static void find_unwind_tables(const struct image *image, struct loaded_binary *binary)
{
    const Elf64_Phdr *segment = image_segment(image, PT_GNU_EH_FRAME, 0);
    if (!segment || !segment->p_memsz)
        return;
    struct elf_range range = to_end_of_segment(image, segment->p_vaddr);
    struct eh_section header = {(const uint8_t *)(image->bias + range.start), range.size,
                                .address = range.start};
    struct eh_index index;
    if (eh_index_parse(&header, &index)) {
        binary->eh_index = range;
        binary->eh_segment = to_end_of_segment(image, index.frames_address);
    }
}

static struct loaded_binary *add_binary(const struct image *image, const struct origin *origin,
                                        uint32_t module)
{
    // Another process may still be writing the kept copy.
    bool is_kept =
        origin->kept_name && RAW_SYSCALL(faccessat, AT_FDCWD, origin->kept_path, R_OK) == 0;
    const char *file = is_kept ? origin->kept_path : origin->area.path;
    size_t file_size = strlen(file) + 1;
    struct loaded_binary *binary = arena_allocate(&arena, sizeof *binary + file_size);
    if (!binary)
        return NULL;
    binary->fingerprint = image->fingerprint;
    binary->module = module;
    binary->role = role_of(image, origin->area.path);
    look_for_python(image, origin->area.path, binary);
    binary->code = code_of(image);
    find_unwind_tables(image, binary);
    memcpy(binary->file, file, file_size);
    binary->next = binaries;
    binaries = binary;
    return binary;
}

struct inquiry {
    const struct image *image;
    struct origin *origin;
};

static void find_and_keep(void *argument)
{
    const struct inquiry *inquiry = argument;
    origin_find(inquiry->image, inquiry->origin);
    if (role_of(inquiry->image, inquiry->origin->area.path) != ROLE_HPCRUN)
        keep_binary(inquiry->image, inquiry->origin);
}

static struct loaded_binary *identify(const struct image *image, struct origin *origin)
{
    file_work_run(find_and_keep, &(struct inquiry){image, origin});
    if (role_of(image, origin->area.path) == ROLE_HPCRUN)
        return add_binary(image, origin, 0);
    uint32_t module = recording_add_module(origin->area.path, &origin->identity, origin->kept_name);
    if (!module)
        return NULL;
    for (struct loaded_binary *binary = binaries; binary; binary = binary->next) {
        if (binary->module == module) {
            binary->fingerprint = image->fingerprint;
            return binary;
        }
    }
    return add_binary(image, origin, module);
}

static struct loaded_binary *find_known(const struct image *image)
{
    struct loaded_binary *binary = binaries;
    while (binary && binary->fingerprint != image->fingerprint)
        binary = binary->next;
    return binary;
}

struct loaded_binary *binary_of(const struct image *image)
{
    struct loaded_binary *binary = find_known(image);
    if (binary)
        return binary;
    masked_lock_take(&lock);
    binary = find_known(image);
    struct origin *origin = binary ? NULL : pages_map(sizeof *origin);
    if (origin)
        binary = identify(image, origin);
    pages_unmap(origin, sizeof *origin);
    masked_lock_release(&lock);
    return binary;
}

void binaries_after_fork(void)
{
    lock = (struct masked_lock){0};
    arena = (struct arena){0}; // Another thread may have been using it.
    for (struct loaded_binary *binary = binaries; binary; binary = binary->next) {
        bounds_request_after_fork(&binary->functions);
        bounds_request_after_fork(&binary->variables);
        binary->debug_frame.is_taken = false;
    }
}
