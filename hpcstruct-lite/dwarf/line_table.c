#include "hpcstruct-lite/dwarf/line_table.h"

#include "libcommon/binary/address_search.h"

#include <dwarf.h>

enum { MD5_SIZE = 16 };

struct entry {
    const char *name;
    uint64_t folder;
    const uint8_t *md5; // or NULL
};

struct line_table {
    struct line_sections sections;
    unsigned version, offset_size;
    uint8_t instruction_size, line_range, opcode_base;
    int8_t line_base;
    const uint8_t *operand_counts;
    GArray *folders, *files; // of struct entry
    struct cursor program;
};

static uint64_t read_offset(const struct line_table *table, struct cursor *in)
{
    return table->offset_size == 8 ? cursor_u64(in) : cursor_u32(in);
}

static const char *string_at(struct cursor strings, uint64_t offset)
{
    cursor_seek(&strings, offset);
    return cursor_string(&strings);
}

static bool read_field(const struct line_table *table, struct cursor *in, uint64_t form,
                       struct entry *value, struct error *err)
{
    switch (form) {
    case DW_FORM_string:
        value->name = cursor_string(in);
        return true;
    case DW_FORM_line_strp:
        value->name = string_at(table->sections.line_str, read_offset(table, in));
        return true;
    case DW_FORM_strp:
        value->name = string_at(table->sections.str, read_offset(table, in));
        return true;
    case DW_FORM_udata:
        value->folder = cursor_uleb(in);
        return true;
    case DW_FORM_data1:
    case DW_FORM_data2:
        value->folder = form == DW_FORM_data1 ? cursor_u8(in) : cursor_u16(in);
        return true;
    case DW_FORM_data4:
    case DW_FORM_data8:
        cursor_take(in, form == DW_FORM_data4 ? 4 : 8);
        return true;
    case DW_FORM_data16:
        value->md5 = cursor_take(in, MD5_SIZE);
        return true;
    case DW_FORM_block:
        cursor_take(in, cursor_uleb(in));
        return true;
    default:
        return error_set(err, "a line table uses the unknown form 0x%lx", form);
    }
}

// From DWARF 5 on, a list first says which fields its entries have.
static bool read_described_list(const struct line_table *table, struct cursor *in, GArray *list,
                                struct error *err)
{
    unsigned field_count = cursor_u8(in);
    uint64_t meanings[UINT8_MAX], forms[UINT8_MAX];
    for (unsigned i = 0; i < field_count; i++) {
        meanings[i] = cursor_uleb(in);
        forms[i] = cursor_uleb(in);
    }
    for (uint64_t left = cursor_uleb(in); left && field_count && !in->overrun; left--) {
        struct entry entry = {.name = ""};
        for (unsigned i = 0; i < field_count; i++) {
            struct entry value = {.name = ""};
            if (!read_field(table, in, forms[i], &value, err))
                return false;
            if (meanings[i] == DW_LNCT_path)
                entry.name = value.name;
            else if (meanings[i] == DW_LNCT_directory_index)
                entry.folder = value.folder;
            else if (meanings[i] == DW_LNCT_MD5)
                entry.md5 = value.md5;
        }
        g_array_append_val(list, entry);
    }
    return true;
}

// Before that, entry 0 of a list is implied, and an empty name ends it.
static void read_plain_list(struct cursor *in, GArray *list, bool of_files)
{
    struct entry entry = {.name = ""};
    g_array_append_val(list, entry);
    while (*(entry.name = cursor_string(in))) {
        if (of_files) {
            entry.folder = cursor_uleb(in);
            cursor_uleb(in); // Its time,
            cursor_uleb(in); // and its size.
        }
        g_array_append_val(list, entry);
    }
}

static bool read_header(struct line_table *table, struct cursor in, struct error *err)
{
    uint64_t length = cursor_u32(&in);
    table->offset_size = length == UINT32_MAX ? 8 : 4;
    table->program = cursor_split(&in, length == UINT32_MAX ? cursor_u64(&in) : length);
    table->version = cursor_u16(&table->program);
    if (table->version > 5)
        return error_set(err, "a line table is of DWARF version %u", table->version);
    if (table->version == 5)
        cursor_u16(&table->program); // The sizes of an address and a segment.
    struct cursor header = cursor_split(&table->program, read_offset(table, &table->program));
    table->instruction_size = cursor_u8(&header);
    cursor_take(&header, table->version >= 4 ? 2 : 1); // For VLIW machines and for debuggers.
    table->line_base = (int8_t)cursor_u8(&header);
    table->line_range = cursor_u8(&header);
    table->opcode_base = cursor_u8(&header);
    table->operand_counts = cursor_take(&header, table->opcode_base - 1U);
    if (table->version < 5) {
        read_plain_list(&header, table->folders, false);
        read_plain_list(&header, table->files, true);
    } else if (!read_described_list(table, &header, table->folders, err) ||
               !read_described_list(table, &header, table->files, err)) {
        return false;
    }
    return (!header.overrun && table->line_range) || error_set(err, "a line table is damaged");
}

struct line_table *line_table_open(const struct line_sections *sections, uint64_t offset,
                                   struct error *err)
{
    struct line_table *table = g_new0(struct line_table, 1);
    table->sections = *sections;
    table->folders = g_array_new(FALSE, FALSE, sizeof(struct entry));
    table->files = g_array_new(FALSE, FALSE, sizeof(struct entry));
    struct cursor in = sections->line;
    cursor_seek(&in, offset);
    if (read_header(table, in, err))
        return table;
    line_table_free(table);
    return NULL;
}

void line_table_free(struct line_table *table)
{
    if (!table)
        return;
    g_array_unref(table->folders);
    g_array_unref(table->files);
    g_free(table);
}

size_t line_table_file_count(const struct line_table *table)
{
    return table->files->len;
}

static const char *folder_name(const struct line_table *table, uint64_t index)
{
    return index < table->folders->len ? g_array_index(table->folders, struct entry, index).name
                                       : "";
}

char *line_table_path(const struct line_table *table, size_t file, const char *compile_folder)
{
    const struct entry *entry = &g_array_index(table->files, struct entry, file);
    if (!*entry->name)
        return NULL;
    if (g_path_is_absolute(entry->name))
        return g_strdup(entry->name);
    const char *folder = entry->folder ? folder_name(table, entry->folder) : "";
    const char *base = folder_name(table, 0);
    if (compile_folder && !g_path_is_absolute(base))
        base = compile_folder;
    // With the build's root mapped to ".", as distributions do, a folder is already from the root.
    bool stands_alone = g_path_is_absolute(folder) ||
                        (g_str_has_prefix(base, "./") && g_str_has_prefix(folder, "./"));
    return g_build_filename(stands_alone ? "" : base, folder, entry->name, NULL);
}

char *line_table_checksum(const struct line_table *table, size_t file)
{
    // An assembler writes zeros for a file whose checksum it was not told.
    const uint8_t *md5 = g_array_index(table->files, struct entry, file).md5;
    if (!md5 || memcmp(md5, (uint8_t[MD5_SIZE]){0}, MD5_SIZE) == 0)
        return NULL;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < MD5_SIZE; i++)
        g_string_append_printf(text, "%02x", md5[i]);
    return g_string_free(text, FALSE);
}

struct machine {
    struct line_row row;
    GArray *rows;
    GHashTable *starts; // of the sequences so far
    guint sequence_start;
    uint64_t lowest;
    bool is_ascending;
};

// Of several rows for one address, the last holds.
static void emit(struct machine *machine)
{
    GArray *rows = machine->rows;
    struct line_row *last = rows->len ? &g_array_index(rows, struct line_row, rows->len - 1) : NULL;
    if (last && rows->len > machine->sequence_start && last->elf_addr == machine->row.elf_addr) {
        *last = machine->row;
        return;
    }
    machine->is_ascending &= !last || last->elf_addr <= machine->row.elf_addr;
    g_array_append_val(rows, machine->row);
}

static void end_sequence(struct machine *machine)
{
    machine->row.file = NO_FILE;
    emit(machine);
    GArray *rows = machine->rows;
    uint64_t start = g_array_index(rows, struct line_row, machine->sequence_start).elf_addr;
    // A linker marks dropped code with an address near 0, or with -1. Functions that it folded
    // into one share their address, and the first stands for all.
    if (start < machine->lowest || start >= machine->row.elf_addr ||
        !g_hash_table_add(machine->starts, GSIZE_TO_POINTER(start)))
        g_array_set_size(rows, machine->sequence_start);
    machine->sequence_start = rows->len;
    machine->row = (struct line_row){.file = 1, .line = 1};
}

static void run_standard(const struct line_table *table, struct machine *machine, struct cursor *in,
                         unsigned opcode)
{
    struct line_row *row = &machine->row;
    switch (opcode) {
    case 0: {
        struct cursor operands = cursor_split(in, cursor_uleb(in));
        unsigned extended = cursor_u8(&operands);
        if (extended == DW_LNE_end_sequence)
            end_sequence(machine);
        else if (extended == DW_LNE_set_address)
            row->elf_addr = cursor_u64(&operands);
        break;
    }
    case DW_LNS_copy:
        emit(machine);
        break;
    case DW_LNS_advance_pc:
        row->elf_addr += cursor_uleb(in) * table->instruction_size;
        break;
    case DW_LNS_advance_line:
        row->line += (uint32_t)cursor_sleb(in);
        break;
    case DW_LNS_set_file:
        row->file = (uint32_t)cursor_uleb(in);
        break;
    case DW_LNS_set_column:
        row->column = (uint32_t)cursor_uleb(in);
        break;
    case DW_LNS_const_add_pc:
        row->elf_addr += (255U - table->opcode_base) / table->line_range * table->instruction_size;
        break;
    case DW_LNS_fixed_advance_pc:
        row->elf_addr += cursor_u16(in);
        break;
    default:
        for (unsigned i = 0; i < table->operand_counts[opcode - 1]; i++)
            cursor_uleb(in);
    }
}

// One sequence may end just where another starts.
static int compare_rows(const void *a, const void *b)
{
    const struct line_row *left = a, *right = b;
    int order = address_compare(a, b);
    return order ? order : (right->file == NO_FILE) - (left->file == NO_FILE);
}

GArray *line_table_rows(const struct line_table *table, uint64_t lowest)
{
    g_autoptr(GHashTable) starts = g_hash_table_new(NULL, NULL);
    struct machine machine = {.row = {.file = 1, .line = 1},
                              .rows = g_array_new(FALSE, FALSE, sizeof(struct line_row)),
                              .starts = starts,
                              .lowest = lowest,
                              .is_ascending = true};
    for (struct cursor in = table->program; cursor_left(&in);) {
        unsigned opcode = cursor_u8(&in);
        if (opcode < table->opcode_base) {
            run_standard(table, &machine, &in, opcode);
            continue;
        }
        unsigned step = opcode - table->opcode_base;
        machine.row.elf_addr += step / table->line_range * table->instruction_size;
        machine.row.line += table->line_base + step % table->line_range;
        emit(&machine);
    }
    g_array_set_size(machine.rows, machine.sequence_start);
    if (!machine.is_ascending)
        g_array_sort(machine.rows, compare_rows);
    return machine.rows;
}
