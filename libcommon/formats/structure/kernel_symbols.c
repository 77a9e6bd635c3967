#include "libcommon/formats/structure/kernel_symbols.h"

#include "libcommon/base/io/mapped_file.h"
#include "libcommon/base/io/xz.h"
#include "libcommon/binary/address_search.h"

enum { MAX_TEXT_BYTES = 256 << 20 };

// The last symbol of the list that starts at or below an address.
struct candidate {
    uint64_t start;
    const char *name; // NULL if there is no candidate
    int length;
};

bool module_is_kernel(const struct measured_module *module)
{
    return strstr(module->path, KERNEL_SYMBOLS_PREFIX) != NULL;
}

struct list {
    struct mapped_file file;
    GString *unpacked; // or NULL
    const char *text, *end;
};

static void list_close(struct list *list)
{
    mapped_file_close(&list->file);
    if (list->unpacked)
        g_string_free(list->unpacked, TRUE);
}

static bool list_open(struct list *list, const char *path, struct error *err)
{
    static const uint8_t xz_magic[] = {0xfd, '7', 'z', 'X', 'Z', 0};
    struct mapped_file *file = &list->file;
    if (!mapped_file_open(file, path, err))
        return false;
    if (file->size > MAX_TEXT_BYTES)
        return error_set(err, "%s holds more than %d MB of symbols", path, MAX_TEXT_BYTES >> 20);
    bool is_packed =
        file->size >= sizeof xz_magic && memcmp(file->bytes, xz_magic, sizeof xz_magic) == 0;
    if (is_packed && !(list->unpacked = xz_unpack(file->bytes, file->size, err)))
        return error_add_context(err, "reading the kernel symbols in %s", path);
    list->text = is_packed ? list->unpacked->str : (const char *)file->bytes ?: "";
    list->end = list->text + (is_packed ? list->unpacked->len : file->size);
    return true;
}

// Offers each function only to the first address at or after it, so the list need not be sorted.
static void find_candidates(const struct list *list, const uint64_t *addresses, size_t count,
                            struct candidate *candidates)
{
    size_t first = 0;
    for (const char *at = list->text, *end; at < list->end; at = end + (end < list->end)) {
        end = memchr(at, '\n', list->end - at) ?: list->end;
        uint64_t start = 0;
        for (; at < end && g_ascii_isxdigit(*at); at++)
            start = start << 4 | ((*at & 0xf) + (*at >> 6) * 9);
        if (!start || end - at < 3 || at[0] != ' ' || at[2] != ' ' ||
            ((at[1] | ' ') != 't' && (at[1] | ' ') != 'w'))
            continue;
        if ((first < count && addresses[first] < start) || (first && addresses[first - 1] >= start))
            first = ADDRESS_RANK(addresses, count, start - 1);
        if (first < count && start >= candidates[first].start)
            candidates[first] =
                (struct candidate){start, at + 3, (int)(end - at - 3) - (end[-1] == '\r')};
    }
}

// Returns the function's one line.
static uint32_t add_function(struct structure *structure, const struct candidate *symbol)
{
    g_autofree char *name = g_strdup_printf("%.*s [vmlinux]", symbol->length, symbol->name);
    struct scope function = {
        .kind = SCOPE_FUNCTION,
        .parent = NO_SCOPE,
        .file = structure_intern(structure, ""),
        .name = structure_intern(structure, g_strdelimit(name, "\t", ' ')),
        .elf_addr = symbol->start,
    };
    struct scope line = {.kind = SCOPE_LINE,
                         .parent = structure_add_scope(structure, &function),
                         .file = function.file};
    return structure_add_scope(structure, &line);
}

struct structure *kernel_symbols_load(const char *path, const uint64_t *addresses, size_t count,
                                      struct error *err)
{
    AUTO(list_close) struct list list = {0};
    if (!list_open(&list, path, err))
        return NULL;
    g_autofree struct candidate *candidates = g_new0(struct candidate, count);
    find_candidates(&list, addresses, count, candidates);

    struct structure *structure = structure_new(&(struct structure_header){.path = (char *)path});
    uint32_t line = NO_SCOPE;
    for (size_t i = 0; i < count; i++) {
        if (candidates[i].name)
            line = add_function(structure, &candidates[i]);
        if (line != NO_SCOPE && addresses[i] != UINT64_MAX)
            structure_add_range(structure, addresses[i], addresses[i] + 1, line);
    }
    structure_finish(structure);
    return structure;
}
