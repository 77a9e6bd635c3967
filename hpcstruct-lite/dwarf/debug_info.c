#include "hpcstruct-lite/dwarf/debug_info.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/debug_file.h"

struct unit_span {
    uint64_t start, end, unit;
};

struct debug_info {
    struct dwarf_source source;
    struct binary *shared_file;
    GArray *spans; // of struct unit_span, ascending
    GMutex lock;
    GPtrArray *idle_readers;
};

static void add_span(struct debug_info *info, struct unit_span span)
{
    if (span.start >= info->source.lowest && span.start < span.end)
        g_array_append_val(info->spans, span);
}

static void add_listed_units(struct debug_info *info, Dwarf *dwarf, GHashTable *listed)
{
    Dwarf_Aranges *ranges;
    size_t count;
    if (dwarf_getaranges(dwarf, &ranges, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Addr start;
        Dwarf_Word size;
        Dwarf_Off unit;
        if (dwarf_getarangeinfo(dwarf_onearange(ranges, i), &start, &size, &unit) != 0)
            continue;
        add_span(info, (struct unit_span){start, start + size, unit});
        g_hash_table_add(listed, GSIZE_TO_POINTER(unit));
    }
}

// .debug_aranges spares reading the units, but not every compiler writes it.
static void index_units(struct debug_info *info, Dwarf *dwarf)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    add_listed_units(info, dwarf, listed);
    Dwarf_CU *unit = NULL;
    Dwarf_Die die;
    uint8_t type;
    int status;
    while ((status = dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL)) == 0) {
        if (!die.addr) {
            findings_note_trouble(info->source.findings, "elfutils does not know the DWARF "
                                                         "version of a compilation unit");
            continue;
        }
        Dwarf_Off offset = dwarf_dieoffset(&die);
        // libdw takes a skeleton of DWARF 4 that holds inlined calls for a split unit.
        if ((type != DW_UT_compile && type != DW_UT_skeleton && type != DW_UT_split_compile) ||
            g_hash_table_contains(listed, GSIZE_TO_POINTER(offset)))
            continue;
        Dwarf_Addr base, start, end;
        for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;)
            add_span(info, (struct unit_span){start, end, offset});
    }
    if (status < 0)
        dwarf_source_note_failure(&info->source, "the list of compilation units");
    g_array_sort(info->spans, address_compare);
}

static bool read_sections(struct debug_info *info, const struct binary *file, struct error *err)
{
    const char *link = debug_file_shared_name(file);
    if (link && !(info->shared_file = debug_file_open_shared(file)))
        return error_set(err, "%s, which dwz made, is missing or from another build", link);
    return debug_sections_read(&info->source.own, file, false, err) &&
           (!link || debug_sections_read(&info->source.shared, info->shared_file, false, err));
}

static uint64_t lowest_code_address(const struct binary *binary)
{
    uint64_t lowest = UINT64_MAX;
    for (size_t i = 0; i < binary->section_count; i++)
        if (section_is_code(&binary->sections[i]))
            lowest = MIN(lowest, binary->sections[i].elf_addr);
    return MAX(lowest, 2); // Linkers give dropped code the address 0 or 1.
}

struct debug_info *debug_info_open(const struct binary *binary, const struct binary *debug_file,
                                   struct findings *findings)
{
    const struct binary *file = debug_file ?: binary;
    if (!binary_has_dwarf(file))
        return NULL;
    struct debug_info *info = g_new0(struct debug_info, 1);
    info->source =
        (struct dwarf_source){.findings = findings, .lowest = lowest_code_address(binary)};
    info->spans = g_array_new(FALSE, FALSE, sizeof(struct unit_span));
    info->idle_readers = g_ptr_array_new();
    g_mutex_init(&info->lock);
    struct error err;
    struct dwarf_reader *reader = NULL;
    if (read_sections(info, file, &err))
        reader = debug_info_borrow(info);
    else
        findings_note_trouble(findings, "%s", err.text);
    if (!reader) {
        debug_info_close(info);
        return NULL;
    }
    split_search_begin(&info->source.splits, binary->home_path, &info->source.own, findings);
    index_units(info, reader->dwarf);
    debug_info_give_back(info, reader);
    return info;
}

void debug_info_close(struct debug_info *info)
{
    if (!info)
        return;
    for (guint i = 0; i < info->idle_readers->len; i++)
        dwarf_reader_free(info->idle_readers->pdata[i]);
    g_ptr_array_unref(info->idle_readers);
    split_search_release(&info->source.splits);
    debug_sections_release(&info->source.own);
    debug_sections_release(&info->source.shared);
    binary_close(info->shared_file);
    g_array_unref(info->spans);
    g_mutex_clear(&info->lock);
    g_free(info);
}

uint64_t debug_info_unit_at(const struct debug_info *info, uint64_t elf_addr)
{
    if (!info)
        return NO_UNIT;
    const struct unit_span *span =
        ADDRESS_FLOOR((const struct unit_span *)info->spans->data, info->spans->len, elf_addr);
    return span && elf_addr < span->end ? span->unit : NO_UNIT;
}

struct dwarf_reader *debug_info_borrow(struct debug_info *info)
{
    HOLD(&info->lock);
    GPtrArray *idle = info->idle_readers;
    return idle->len ? g_ptr_array_remove_index(idle, idle->len - 1)
                     : dwarf_reader_new(&info->source);
}

void debug_info_give_back(struct debug_info *info, struct dwarf_reader *reader)
{
    HOLD(&info->lock);
    g_ptr_array_add(info->idle_readers, reader);
}
