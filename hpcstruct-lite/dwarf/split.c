#include "hpcstruct-lite/dwarf/split.h"

#include "hpcstruct-lite/dwarf/attributes.h"

// Of a package's index. Only recent releases of elfutils name them, as DW_SECT_*.
enum { COLUMN_INFO = 1, COLUMN_ABBREV = 3, COLUMN_STR_OFFSETS = 6, COLUMN_RNGLISTS = 8 };

static void split_file_close(struct split_file *file)
{
    debug_sections_release(&file->sections);
    binary_close(file->binary);
    *file = (struct split_file){0};
}

static bool split_file_open(struct split_file *file, const char *path)
{
    struct error ignored;
    file->binary = binary_open_any(path, &ignored);
    if (file->binary && debug_sections_read(&file->sections, file->binary, true, &ignored))
        return true;
    split_file_close(file);
    return false;
}

static char *package_path(const struct split_search *search)
{
    return g_strconcat(search->binary_path, ".dwp", NULL);
}

void split_search_begin(struct split_search *search, const char *binary_path,
                        const struct debug_sections *skeletons, struct findings *findings)
{
    *search = (struct split_search){
        .skeletons = skeletons, .binary_path = binary_path, .findings = findings};
    g_autofree char *path = package_path(search);
    if (split_file_open(&search->package, path))
        findings_note_input(findings, path);
}

void split_search_release(struct split_search *search)
{
    split_file_close(&search->package);
}

// The row of a package's index that is about the unit, counting from 1; or 0. Moves past the hash
// table.
static uint32_t find_row(struct cursor *index, uint32_t slot_count, uint64_t id)
{
    struct cursor ids = cursor_split(index, slot_count * sizeof(uint64_t));
    struct cursor rows = cursor_split(index, slot_count * sizeof(uint32_t));
    uint32_t mask = slot_count - 1, slot = id & mask, step = (id >> 32 & mask) | 1;
    for (uint32_t i = 0; i < slot_count; i++, slot = (slot + step) & mask) {
        cursor_seek(&ids, slot * sizeof(uint64_t));
        cursor_seek(&rows, slot * sizeof(uint32_t));
        uint32_t row = cursor_u32(&rows);
        if (row == 0 || cursor_u64(&ids) == id)
            return row;
    }
    return 0;
}

// NULL for those that are not read.
static struct cursor *section_of_column(struct cursor *sections, uint32_t column, uint32_t version)
{
    switch (column) {
    case COLUMN_INFO:
        return &sections[DEBUG_INFO];
    case COLUMN_ABBREV:
        return &sections[DEBUG_ABBREV];
    case COLUMN_STR_OFFSETS:
        return &sections[DEBUG_STR_OFFSETS];
    case COLUMN_RNGLISTS:
        return version >= 5 ? &sections[DEBUG_RNGLISTS] : NULL;
    default:
        return NULL;
    }
}

// Narrows the sections of a package to what one unit put there.
static bool narrow_to_unit(struct cursor *sections, uint64_t id)
{
    struct cursor index = sections[DEBUG_CU_INDEX];
    uint32_t version = cursor_u32(&index), column_count = cursor_u32(&index);
    uint32_t row_count = cursor_u32(&index), slot_count = cursor_u32(&index);
    uint32_t row = find_row(&index, slot_count, id);
    size_t row_size = column_count * sizeof(uint32_t);
    struct cursor columns = cursor_split(&index, row_size);
    cursor_take_array(&index, row - 1, row_size);
    struct cursor offsets = cursor_split(&index, row_size);
    cursor_take_array(&index, row_count - 1, row_size);
    struct cursor sizes = cursor_split(&index, row_size);
    if (row == 0 || index.overrun)
        return false;
    while (cursor_left(&columns)) {
        struct cursor *section = section_of_column(sections, cursor_u32(&columns), version);
        uint32_t offset = cursor_u32(&offsets), size = cursor_u32(&sizes);
        if (section) {
            cursor_seek(section, offset);
            *section = cursor_split(section, size);
        }
    }
    return true;
}

// DWARF 5 took these attributes over from an extension, under new numbers.
static Dwarf_Attribute *either(Dwarf_Die *die, int name, int old_name, Dwarf_Attribute *attribute)
{
    return dwarf_attr(die, name, attribute) ?: dwarf_attr(die, old_name, attribute);
}

static struct cursor from_offset(struct cursor section, Dwarf_Attribute *offset)
{
    cursor_seek(&section, attribute_number(offset));
    return cursor_split(&section, cursor_left(&section));
}

// 0 if it has none.
static uint64_t unit_id(Dwarf_CU *unit, uint8_t *type)
{
    uint64_t id = 0;
    dwarf_cu_info(unit, NULL, type, NULL, NULL, &id, NULL, NULL);
    return id;
}

static bool begin_in(struct split_unit *unit, const struct split_file *file,
                     const struct split_search *search, Dwarf_Die *skeleton)
{
    uint64_t id = unit_id(skeleton->cu, NULL);
    struct cursor sections[SECTION_KIND_COUNT];
    memcpy(sections, file->sections.of, sizeof sections);
    if (sections[DEBUG_CU_INDEX].size && !narrow_to_unit(sections, id))
        return false;
    sections[DEBUG_LINE] = cursor_over("", 0); // The lines are the skeleton's.
    // Addresses stay in the binary, where the linker fills them in.
    Dwarf_Attribute base;
    sections[DEBUG_ADDR] =
        from_offset(search->skeletons->of[DEBUG_ADDR],
                    either(skeleton, DW_AT_addr_base, DW_AT_GNU_addr_base, &base));
    sections[DEBUG_RANGES] = from_offset(search->skeletons->of[DEBUG_RANGES],
                                         dwarf_attr(skeleton, DW_AT_GNU_ranges_base, &base));
    unit->dwarf = debug_sections_begin(sections);
    Dwarf_CU *found = NULL;
    uint8_t type = 0;
    while (dwarf_get_units(unit->dwarf, found, &found, NULL, NULL, &unit->die, NULL) == 0)
        if (unit_id(found, &type) == id && type == DW_UT_split_compile)
            return true;
    g_clear_pointer(&unit->dwarf, debug_sections_end);
    return false;
}

const char *split_file_name(Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(either(unit, DW_AT_dwo_name, DW_AT_GNU_dwo_name, &attribute));
}

static char *resolve(const char *folder, const char *path)
{
    return g_build_filename(g_path_is_absolute(path) ? "" : folder, path, NULL);
}

// Where it was compiled, and then where it is if it has moved with the binary.
static GPtrArray *list_places(const struct split_search *search, Dwarf_Die *skeleton)
{
    Dwarf_Attribute attribute;
    const char *name = split_file_name(skeleton);
    g_autofree char *beside = g_path_get_dirname(search->binary_path);
    g_autofree char *compiled_in =
        resolve(beside, dwarf_formstring(dwarf_attr(skeleton, DW_AT_comp_dir, &attribute)) ?: "");
    GPtrArray *places = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(places, resolve(compiled_in, name));
    g_ptr_array_add(places, resolve(beside, name));
    g_ptr_array_add(places, resolve(beside, basename(name)));
    return places;
}

bool split_unit_open(struct split_unit *unit, const struct split_search *search,
                     Dwarf_Die *skeleton)
{
    *unit = (struct split_unit){0};
    dwarf_lowpc(skeleton, &unit->range_base);
    if (search->package.binary && begin_in(unit, &search->package, search, skeleton))
        return true;
    g_autoptr(GPtrArray) places = list_places(search, skeleton);
    for (guint i = 0; i < places->len; i++) {
        if (split_file_open(&unit->file, places->pdata[i]) &&
            begin_in(unit, &unit->file, search, skeleton)) {
            findings_note_input(search->findings, places->pdata[i]);
            return true;
        }
        split_file_close(&unit->file);
    }
    g_autofree char *package = package_path(search);
    findings_await(search->findings, package);
    for (guint i = 0; i < places->len; i++)
        findings_await(search->findings, places->pdata[i]);
    findings_note_trouble(search->findings,
                          "the split DWARF file %s is missing, damaged or from another build; "
                          "restore it, or the package %s",
                          (char *)places->pdata[0], package);
    split_unit_close(unit);
    return false;
}

void split_unit_close(struct split_unit *unit)
{
    debug_sections_end(unit->dwarf);
    split_file_close(&unit->file);
    *unit = (struct split_unit){0};
}
