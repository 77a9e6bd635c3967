#include "libcommon/binary/symbols.h"

#include "libcommon/base/containers/radix_sort.h"
#include "libcommon/binary/address_search.h"
#include "libcommon/binary/debug_file.h"
#include "libcommon/primitives/hash.h"

#include <glib.h>

enum { VERSION_HIDDEN = 0x8000, SYMBOLS_PER_TRIM = 1 << 15 };

bool symbol_table_read(const struct section *table, size_t index, Elf64_Sym *entry)
{
    if (!table || !table->bytes || index >= table->size / sizeof *entry)
        return false;
    memcpy(entry, table->bytes + index * sizeof *entry, sizeof *entry);
    return true;
}

static bool is_wanted(const Elf64_Sym *entry, enum symbol_class wanted)
{
    if (entry->st_shndx == SHN_UNDEF || entry->st_shndx == SHN_ABS)
        return false;
    int type = ELF64_ST_TYPE(entry->st_info);
    if (wanted == SYMBOLS_OF_DATA)
        return type == STT_OBJECT && entry->st_size && entry->st_value;
    // Assembly often leaves its entry points without a type; a local one without a size
    // is just a label.
    bool is_untyped_entry =
        type == STT_NOTYPE && (entry->st_size || ELF64_ST_BIND(entry->st_info) != STB_LOCAL);
    return type == STT_FUNC || type == STT_GNU_IFUNC || is_untyped_entry;
}

static enum symbol_reach exported_reach(const struct section *versions, size_t index)
{
    struct cursor in = versions ? cursor_over(versions->bytes, versions->size) : (struct cursor){0};
    cursor_seek(&in, index * sizeof(Elf64_Versym));
    return cursor_u16(&in) & VERSION_HIDDEN ? REACH_OLD_VERSION : REACH_EXPORTED;
}

// Mangled names are long, and a few words from along one tell most apart.
static void note_stem(struct symbol *symbol)
{
    enum { WORDS = 4 };
    size_t length = strchrnul(symbol->name, '.') - symbol->name;
    uint64_t hash = length, word = 0;
    if (length < sizeof word)
        hash = hash_mix(hash, *(uint64_t *)memcpy(&word, symbol->name, length));
    for (size_t i = 1; i <= WORDS && length >= sizeof word; i++) {
        memcpy(&word, symbol->name + (length - sizeof word) * i / WORDS, sizeof word);
        hash = hash_mix(hash, word);
    }
    symbol->stem = hash >> (64 - STEM_BITS);
    symbol->has_suffix = symbol->name[length] == '.';
}

static size_t entry_count(const struct section *table)
{
    return table ? table->size / sizeof(Elf64_Sym) : 0;
}

static void add_table(struct symbols *symbols, const struct binary *file,
                      const struct section *table, enum symbol_class wanted, bool with_stems)
{
    if (!table)
        return;
    const struct section *strings = section_linked(file, table);
    const struct section *versions = binary_section(file, ".gnu.version");
    uint32_t object_file = 0;
    Elf64_Sym entry;
    for (size_t i = 0; symbol_table_read(table, i, &entry); i++) {
        if ((i + 1) % SYMBOLS_PER_TRIM == 0)
            binary_trim(file);
        object_file += ELF64_ST_TYPE(entry.st_info) == STT_FILE;
        if (!is_wanted(&entry, wanted))
            continue;
        struct symbol symbol = {
            entry.st_value, entry.st_size, section_string(strings, entry.st_name),
            object_file,    REACH_LOCAL,   .is_weak = ELF64_ST_BIND(entry.st_info) == STB_WEAK};
        if (ELF64_ST_BIND(entry.st_info) != STB_LOCAL) {
            symbol.object_file = 0;
            symbol.reach = table->type == SHT_DYNSYM ? exported_reach(versions, i) : REACH_GLOBAL;
        }
        if (with_stems)
            note_stem(&symbol);
        if (symbol.name[0])
            symbols->items[symbols->count++] = symbol;
    }
}

static int compare_aliases(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    const struct symbol *left = a, *right = b;
    int order = (left->size == 0) - (right->size == 0);
    if (order == 0)
        order = (int)left->reach - (int)right->reach;
    if (order == 0)
        order = (int)strspn(left->name, "_") - (int)strspn(right->name, "_");
    if (order == 0)
        order = (int)strlen(left->name) - (int)strlen(right->name);
    return order ? order : strcmp(left->name, right->name);
}

static void sort_symbols(struct symbol *items, size_t count)
{
    radix_sort(items, count, sizeof *items, 0);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && items[end].elf_addr == items[first].elf_addr)
            end++;
        // Most are an exported symbol and its copy in .symtab, which are in order already.
        if (end - first > 2 ||
            (end - first == 2 && compare_aliases(&items[first], &items[first + 1], NULL) > 0))
            g_qsort_with_data(items + first, (int)(end - first), sizeof *items, compare_aliases,
                              NULL);
    }
}

struct symbols *symbols_load(const struct binary *binary, enum symbol_class wanted)
{
    struct symbols *symbols = g_new0(struct symbols, 1);
    if (!binary_has_dwarf(binary))
        symbols->debug_file = debug_file_open(binary);
    const struct binary *fullest = binary;
    if (symbols->debug_file && binary_section(symbols->debug_file, ".symtab"))
        fullest = symbols->debug_file;
    else if (!binary_section(binary, ".symtab"))
        fullest = symbols->packed = debug_file_unpack_symbols(binary, &symbols->packed_image);

    const struct section *exported = binary_section(binary, ".dynsym");
    const struct section *all = fullest ? binary_section(fullest, ".symtab") : NULL;
    symbols->items = g_new(struct symbol, entry_count(exported) + entry_count(all) + 1);
    add_table(symbols, binary, exported, wanted, all && wanted == SYMBOLS_OF_CODE);
    add_table(symbols, fullest, all, wanted, wanted == SYMBOLS_OF_CODE);
    sort_symbols(symbols->items, symbols->count);
    return symbols;
}

void symbols_free(struct symbols *symbols)
{
    if (!symbols)
        return;
    binary_close(symbols->debug_file);
    binary_close(symbols->packed);
    g_free(symbols->packed_image);
    g_free(symbols->items);
    g_free(symbols);
}

const struct symbol *symbols_at(const struct symbols *symbols, uint64_t elf_addr)
{
    size_t first = elf_addr ? ADDRESS_RANK(symbols->items, symbols->count, elf_addr - 1) : 0;
    bool found = first < symbols->count && symbols->items[first].elf_addr == elf_addr;
    return found ? &symbols->items[first] : NULL;
}
