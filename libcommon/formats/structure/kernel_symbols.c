#include "libcommon/formats/structure/kernel_symbols.h"

#include "libcommon/base/io/mapped_file.h"
#include "libcommon/base/io/xz.h"
#include "libcommon/binary/address_search.h"

enum { MAX_TEXT_BYTES = 256 << 20 };

// The last symbol of the list that starts at or below an address.
struct candidate {
    uint64_t start;
    const char *name; // runs to the end of its line; NULL if there is no candidate
};

bool module_is_kernel(const struct measured_module *module)
{
    return strstr(module->path, KERNEL_SYMBOLS_PREFIX) != NULL;
}

static GString *read_text(const char *path, struct error *err)
{
    static const uint8_t xz_magic[] = {0xfd, '7', 'z', 'X', 'Z', 0};
    AUTO(mapped_file_close) struct mapped_file file = {0};
    if (!mapped_file_open(&file, path, err))
        return NULL;
    if (file.size > MAX_TEXT_BYTES) {
        error_set(err, "%s holds more than %d MB of symbols", path, MAX_TEXT_BYTES >> 20);
        return NULL;
    }
    if (file.size < sizeof xz_magic || memcmp(file.bytes, xz_magic, sizeof xz_magic) != 0)
        return g_string_new_len((const char *)file.bytes, (gssize)file.size);
    GString *text = xz_unpack(file.bytes, file.size, err);
    if (!text)
        error_add_context(err, "reading the kernel symbols in %s", path);
    return text;
}

// Offers each function only to the first address at or after it, so the list need not be sorted.
static void find_candidates(const char *text, const uint64_t *addresses, size_t count,
                            struct candidate *candidates)
{
    for (const char *line = text; *line; line += *line == '\n') {
        uint64_t start = 0;
        for (; g_ascii_isxdigit(*line); line++)
            start = start << 4 | (unsigned)g_ascii_xdigit_value(*line);
        if (start && line[0] == ' ' && line[1] && strchr("tTwW", line[1]) && line[2] == ' ') {
            size_t first = ADDRESS_RANK(addresses, count, start - 1);
            if (first < count && start >= candidates[first].start)
                candidates[first] = (struct candidate){start, line + 3};
        }
        line = strchrnul(line, '\n');
    }
}

// Returns the function's one line.
static uint32_t add_function(struct structure *structure, const struct candidate *symbol)
{
    g_autofree char *name =
        g_strdup_printf("%.*s [vmlinux]", (int)strcspn(symbol->name, "\r\n"), symbol->name);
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
    g_autoptr(GString) text = read_text(path, err);
    if (!text)
        return NULL;
    g_autofree struct candidate *candidates = g_new0(struct candidate, count);
    find_candidates(text->str, addresses, count, candidates);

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
