// Signal-safe.
#include "hpcrun/loader/linkage.h"

#include "hpcrun/loader/readable.h"
#include "libcommon/primitives/raw_syscall.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "libcommon/primitives/signal_safe.h"

enum { VERSION_HIDDEN = 0x8000, LARGEST_PAGE = 64 * 1024 };

// What follows `prefix` in `text`, or NULL.
static const char *after(const char *text, const char *prefix)
{
    for (; *prefix; prefix++, text++)
        if (*text != *prefix)
            return NULL;
    return text;
}

bool name_is_listed(const char *name, const char *list)
{
    for (const char *at = list, *rest; *at; at++)
        if ((at == list || at[-1] == ' ') && (rest = after(at, name)) && *rest == ' ')
            return true;
    return false;
}

// The loader adds the bias to these pointers only where the section is writable.
static const void *pointer(const struct link_map *map, uint64_t value)
{
    return (const void *)(value && value < map->l_addr ? value + map->l_addr : value);
}

struct linkage linkage_of(const struct link_map *map)
{
    struct linkage module = {.map = map, .soname = ""};
    const Elf64_Dyn *soname = NULL;
    size_t relative_count = 0;
    for (const Elf64_Dyn *entry = map->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        uint64_t value = entry->d_un.d_val;
        // clang-format off
        switch (entry->d_tag) {
        case DT_SONAME:    soname = entry; break;
        case DT_STRTAB:    module.strings = pointer(map, value); break;
        case DT_SYMTAB:    module.symbols = pointer(map, value); break;
        case DT_VERSYM:    module.versions = pointer(map, value); break;
        case DT_VERNEED:   module.needed_versions = pointer(map, value); break;
        case DT_GNU_HASH:  module.gnu_hash = pointer(map, value); break;
        case DT_HASH:      module.hash = pointer(map, value); break;
        case DT_RELA:      module.eager = pointer(map, value); break;
        case DT_RELASZ:    module.eager_count = value / sizeof(Elf64_Rela); break;
        case DT_RELACOUNT: relative_count = value; break;
        case DT_JMPREL:    module.lazy = pointer(map, value); break;
        case DT_PLTRELSZ:  module.lazy_count = value / sizeof(Elf64_Rela); break;
        case DT_NEEDED:    module.needs_libraries = true; break;
        case DT_RPATH:
        case DT_RUNPATH:   module.has_search_path = true; break;
        }
        // clang-format on
    }
    if (soname && module.strings)
        module.soname = module.strings + soname->d_un.d_val;
    module.eager += relative_count;
    module.eager_count -= relative_count;
    return module;
}

bool linkage_is_libc(const struct linkage *module)
{
    return after(module->soname, "ld-linux") ||
           name_is_listed(module->soname, "libc.so.6 libpthread.so.0 libdl.so.2 librt.so.1 ");
}

bool linkage_is_hpcrun(const struct linkage *module)
{
    return after(module->soname, "libhpcrun");
}

static bool is_function(const Elf64_Sym *symbol)
{
    int type = ELF64_ST_TYPE(symbol->st_info);
    return type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE;
}

static bool defines(const struct linkage *module, uint32_t index, const char *name)
{
    const Elf64_Sym *symbol = &module->symbols[index];
    const char *rest = after(module->strings + symbol->st_name, name);
    return rest && !*rest && symbol->st_shndx != SHN_UNDEF &&
           !(module->versions && module->versions[index] & VERSION_HIDDEN);
}

static uint32_t search_gnu_hash(const struct linkage *module, const char *name)
{
    const uint32_t *table = module->gnu_hash;
    uint32_t bucket_count = table[0], first_symbol = table[1], filter_words = table[2], hash = 5381;
    const uint32_t *buckets = table + 4 + 2 * (size_t)filter_words,
                   *chains = buckets + bucket_count;
    for (const char *c = name; *c; c++)
        hash = hash * 33 + (uint8_t)*c;
    for (uint32_t i = bucket_count ? buckets[hash % bucket_count] : 0; i; i++) {
        uint32_t link = chains[i - first_symbol];
        if ((link | 1) == (hash | 1) && defines(module, i, name))
            return i;
        if (link & 1)
            break;
    }
    return STN_UNDEF;
}

static const Elf64_Sym *find_symbol(const struct linkage *module, const char *name)
{
    uint32_t index = STN_UNDEF;
    if (module->gnu_hash)
        index = search_gnu_hash(module, name);
    else if (module->hash) // Few modules have only this table, so it just gives their count.
        for (index = module->hash[1] - 1; index && !defines(module, index, name);)
            index--;
    return index ? &module->symbols[index] : NULL;
}

const Elf64_Sym *linkage_find(const struct linkage *module, const char *name)
{
    const Elf64_Sym *symbol = find_symbol(module, name);
    return symbol && is_function(symbol) ? symbol : NULL;
}

const Elf64_Sym *linkage_find_variable(const struct linkage *module, const char *name)
{
    const Elf64_Sym *symbol = find_symbol(module, name);
    return symbol && ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT ? symbol : NULL;
}

void *linkage_address(const struct linkage *module, const Elf64_Sym *function)
{
    if (!function)
        return NULL;
    void *address = (void *)(module->map->l_addr + function->st_value);
    // On AArch64 the argument names the CPU's abilities, and none is always right.
    bool chooses = ELF64_ST_TYPE(function->st_info) == STT_GNU_IFUNC;
    return chooses ? ((void *(*)(uint64_t))address)(0) : address;
}

// The kernel refuses advice about an address that does not start a page.
static uintptr_t system_page_size(void)
{
    uintptr_t size = SMALLEST_PAGE;
    while (RAW_SYSCALL(madvise, size, 0, MADV_NORMAL) == -EINVAL && size < LARGEST_PAGE)
        size *= 2;
    return size;
}

void linkage_store(uintptr_t bias, uint64_t elf_addr, void *value)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)bias;
    if (bias &&
        (!is_readable(bias, sizeof *header) || !after((const char *)header->e_ident, ELFMAG)))
        return;
    // Without a bias it is a program that is not position-independent.
    const Elf64_Phdr *segments =
        (const Elf64_Phdr *)(bias ? bias + header->e_phoff : getauxval(AT_PHDR));
    size_t count = bias ? header->e_phnum : getauxval(AT_PHNUM);
    uintptr_t page_size = system_page_size(), page = (bias + elf_addr) & -page_size;
    bool is_data = false, is_protected = false;
    for (const Elf64_Phdr *segment = segments; segment < segments + count; segment++) {
        if (elf_addr - segment->p_vaddr >= segment->p_memsz)
            continue;
        is_data |= segment->p_type == PT_LOAD && (segment->p_flags & (PF_W | PF_X)) == PF_W;
        is_protected |= segment->p_type == PT_GNU_RELRO &&
                        page + page_size <= bias + segment->p_vaddr + segment->p_memsz;
    }
    if (!is_data ||
        (is_protected && RAW_SYSCALL(mprotect, page, page_size, PROT_READ | PROT_WRITE)))
        return;
    *(void *volatile *)(bias + elf_addr) = value;
    if (is_protected)
        RAW_SYSCALL(mprotect, page, page_size, PROT_READ);
}

// "" for an import without one.
static const char *version_of_import(const struct linkage *module, size_t index)
{
    const Elf64_Verneed *file = module->versions ? module->needed_versions : NULL;
    for (; file; file = file->vn_next ? (const void *)((const char *)file + file->vn_next) : NULL) {
        const char *at = (const char *)file + file->vn_aux;
        for (int i = 0; i < file->vn_cnt; i++, at += ((const Elf64_Vernaux *)at)->vna_next)
            if (((const Elf64_Vernaux *)at)->vna_other == module->versions[index])
                return module->strings + ((const Elf64_Vernaux *)at)->vna_name;
    }
    return "";
}

// glibc's first conditions have another layout than those of the default version.
static bool needs_old_version(const struct linkage *module, size_t index)
{
    if (!after(module->strings + module->symbols[index].st_name, "pthread_cond_"))
        return false;
    const char *version = version_of_import(module, index);
    return !*version || after(version, "GLIBC_2.2.5");
}

void linkage_rebind(const struct linkage *library, import_choice *choose, void *context)
{
    uintptr_t bias = library->map->l_addr;
    for (size_t i = 0; i < library->eager_count + library->lazy_count; i++) {
        const Elf64_Rela *relocation = i < library->eager_count
                                           ? &library->eager[i]
                                           : &library->lazy[i - library->eager_count];
        const Elf64_Sym *symbol = &library->symbols[ELF64_R_SYM(relocation->r_info)];
        if (!symbol->st_name || symbol->st_shndx != SHN_UNDEF || !is_function(symbol) ||
            relocation->r_addend || relocation->r_offset % sizeof(void *) ||
            needs_old_version(library, ELF64_R_SYM(relocation->r_info)))
            continue;
        void *now = *(void **)(bias + relocation->r_offset);
        void *chosen = now ? choose(library->strings + symbol->st_name, now, context) : NULL;
        if (chosen && chosen != now)
            linkage_store(bias, relocation->r_offset, chosen);
    }
}
