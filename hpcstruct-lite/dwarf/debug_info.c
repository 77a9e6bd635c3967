#include "hpcstruct-lite/dwarf/debug_info.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/address_sort.h"
#include "libcommon/binary/debug_file.h"

enum { UNITS_PER_TRIM = 64 };

struct unit_span {
    uint64_t start, end, unit;
};

struct debug_info {
    struct dwarf_source source;
    const struct binary *file;
    struct binary *shared_file;
    GHashTable *listed_units; // in .debug_aranges
    GArray *listed, *others;  // of struct unit_span, ascending; the second is NULL until needed
    GMutex lock;
    GPtrArray *idle_readers;
};

static void add_span(const struct debug_info *info, GArray *spans, struct unit_span span)
{
    if (span.start >= info->source.lowest && span.start < span.end)
        g_array_append_val(spans, span);
}

// dwarf_getaranges would read the header of every unit, and so bring in a page of each.
static void index_listed_units(struct debug_info *info)
{
    enum { VERSION = 2, ENTRY_SIZE = 2 * sizeof(uint64_t) };
    for (struct cursor in = info->source.own.of[DEBUG_ARANGES]; cursor_left(&in);) {
        size_t start = in.offset;
        uint64_t length = cursor_u32(&in);
        bool is_long = length == UINT32_MAX;
        length = is_long ? cursor_u64(&in) : length;
        size_t skipped = in.offset - start;
        struct cursor set = cursor_split(&in, length);
        uint16_t version = cursor_u16(&set);
        uint64_t unit = is_long ? cursor_u64(&set) : cursor_u32(&set);
        if (version != VERSION || cursor_u8(&set) != sizeof(uint64_t) || cursor_u8(&set) != 0)
            continue;
        cursor_take(&set, -(skipped + set.offset) % ENTRY_SIZE);
        guint count = info->listed->len;
        while (cursor_left(&set) >= ENTRY_SIZE) {
            uint64_t first = cursor_u64(&set), size = cursor_u64(&set);
            add_span(info, info->listed, (struct unit_span){first, first + size, unit});
        }
        if (info->listed->len > count)
            g_hash_table_add(info->listed_units, GSIZE_TO_POINTER(unit));
    }
    address_sort(info->listed);
}

// Not every compiler writes .debug_aranges.
static void index_other_units(struct debug_info *info, Dwarf *dwarf)
{
    Dwarf_CU *unit = NULL;
    Dwarf_Die die;
    uint8_t type;
    int status;
    for (size_t i = 1; (status = dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL)) == 0;
         i++) {
        if (i % UNITS_PER_TRIM == 0)
            binary_trim(info->file);
        if (!die.addr) {
            findings_note_trouble(info->source.findings, "elfutils does not know the DWARF "
                                                         "version of a compilation unit");
            continue;
        }
        Dwarf_Off offset = dwarf_dieoffset(&die) - dwarf_cuoffset(&die);
        // libdw takes a skeleton of DWARF 4 that holds inlined calls for a split unit.
        if ((type != DW_UT_compile && type != DW_UT_skeleton && type != DW_UT_split_compile) ||
            g_hash_table_contains(info->listed_units, GSIZE_TO_POINTER(offset)))
            continue;
        Dwarf_Addr base, start, end;
        for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;)
            add_span(info, info->others, (struct unit_span){start, end, offset});
    }
    if (status < 0)
        dwarf_source_note_failure(&info->source, "the list of compilation units");
    address_sort(info->others);
}

static const GArray *other_spans(struct debug_info *info)
{
    if (!info->others) {
        info->others = g_array_new(FALSE, FALSE, sizeof(struct unit_span));
        struct dwarf_reader *reader = debug_info_borrow(info);
        if (dwarf_source_reach(&info->source, ALL_UNITS))
            index_other_units(info, reader->dwarf);
        debug_info_give_back(info, reader);
    }
    return info->others;
}

static uint64_t unit_among(const GArray *spans, uint64_t elf_addr)
{
    const struct unit_span *span =
        ADDRESS_FLOOR((const struct unit_span *)spans->data, spans->len, elf_addr);
    return span && elf_addr < span->end ? span->unit : NO_UNIT;
}

static uint64_t last_unit_among(const GArray *spans, const GArray *elf_addrs)
{
    uint64_t last = 0;
    for (guint i = 0; i < elf_addrs->len; i++) {
        uint64_t unit = unit_among(spans, g_array_index(elf_addrs, uint64_t, i));
        last = unit == NO_UNIT ? last : MAX(last, unit);
    }
    return last;
}

static bool read_sections(struct debug_info *info, const GArray *elf_addrs, struct error *err)
{
    const struct binary *file = info->file;
    const char *link = debug_file_shared_name(file);
    if (link && !(info->shared_file = debug_file_open_shared(file)))
        return error_set(err, "%s, which dwz made, is missing or from another build", link);
    if (!debug_sections_find(&info->source.own, file, false, err))
        return false;
    index_listed_units(info);
    uint64_t last_unit =
        elf_addrs && info->listed->len ? last_unit_among(info->listed, elf_addrs) : ALL_UNITS;
    return debug_sections_unpack(&info->source.own, last_unit, err) &&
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
                                   const GArray *elf_addrs, struct findings *findings)
{
    const struct binary *file = debug_file ?: binary;
    if (!binary_has_dwarf(file))
        return NULL;
    struct debug_info *info = g_new0(struct debug_info, 1);
    info->source = (struct dwarf_source){.findings = findings,
                                         .lowest = lowest_code_address(binary),
                                         .is_sparse = elf_addrs != NULL};
    info->file = file;
    info->listed_units = g_hash_table_new(NULL, NULL);
    info->listed = g_array_new(FALSE, FALSE, sizeof(struct unit_span));
    info->idle_readers = g_ptr_array_new();
    g_mutex_init(&info->lock);
    struct error err;
    struct dwarf_reader *reader = NULL;
    if (read_sections(info, elf_addrs, &err))
        reader = debug_info_borrow(info);
    else
        findings_note_trouble(findings, "%s", err.text);
    if (!reader) {
        debug_info_close(info);
        return NULL;
    }
    split_search_begin(&info->source.splits, binary->home_path, &info->source.own, findings);
    debug_info_give_back(info, reader);
    if (!elf_addrs || info->listed->len == 0)
        other_spans(info);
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
    g_hash_table_unref(info->listed_units);
    g_array_unref(info->listed);
    g_clear_pointer(&info->others, g_array_unref);
    g_mutex_clear(&info->lock);
    g_free(info);
}

uint64_t debug_info_unit_at(struct debug_info *info, uint64_t elf_addr)
{
    if (!info)
        return NO_UNIT;
    uint64_t unit = unit_among(info->listed, elf_addr);
    return unit != NO_UNIT ? unit : unit_among(other_spans(info), elf_addr);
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
    if (info->source.is_sparse) {
        binary_trim(info->file);
        binary_trim(info->source.splits.package.binary);
    }
    HOLD(&info->lock);
    g_ptr_array_add(info->idle_readers, reader);
}
