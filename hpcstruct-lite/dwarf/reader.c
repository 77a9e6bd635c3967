#include "hpcstruct-lite/dwarf/reader.h"

#include "libcommon/binary/address_search.h"

#include <stdlib.h>

// A DIE that has children itself.
struct child {
    uint64_t offset;
    Dwarf_Die die;
};

void dwarf_source_note_failure(const struct dwarf_source *source, const char *what)
{
    findings_note_trouble(source->findings, "elfutils cannot read %s: %s", what, dwarf_errmsg(-1));
}

bool dwarf_source_reach(const struct dwarf_source *source, uint64_t unit)
{
    struct error err;
    if (debug_sections_reach(&source->own, unit, &err))
        return true;
    findings_note_trouble(source->findings, "%s", err.text);
    return false;
}

static void unit_files_free(void *pointer)
{
    struct unit_files *files = pointer;
    line_table_free(files->table);
    g_free(files->paths);
    g_free(files);
}

struct dwarf_reader *dwarf_reader_new(const struct dwarf_source *source)
{
    struct dwarf_reader *reader = g_new(struct dwarf_reader, 1);
    *reader = (struct dwarf_reader){
        .source = source,
        .shared = debug_sections_begin(source->shared.of),
        .files_by_unit = g_hash_table_new_full(NULL, NULL, NULL, unit_files_free),
        .clean_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .children_by_die = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
    };
    reader->dwarf = debug_sections_begin(source->own.of);
    if (!reader->dwarf) {
        dwarf_source_note_failure(source, "it");
        dwarf_reader_free(reader);
        return NULL;
    }
    if (reader->shared)
        dwarf_setalt(reader->dwarf, reader->shared);
    return reader;
}

void dwarf_reader_free(struct dwarf_reader *reader)
{
    g_hash_table_unref(reader->files_by_unit);
    g_hash_table_unref(reader->clean_paths);
    g_hash_table_unref(reader->children_by_die);
    split_unit_close(&reader->split);
    debug_sections_end(reader->alone);
    debug_sections_end(reader->dwarf);
    debug_sections_end(reader->shared);
    g_free(reader);
}

// Whether a unit with these abbreviations can refer to another, as after LTO or dwz.
static bool may_refer_outside(struct cursor abbreviations, uint64_t offset)
{
    struct cursor *in = &abbreviations;
    for (cursor_seek(in, offset); cursor_uleb(in);) {
        cursor_uleb(in); // The tag,
        cursor_u8(in);   // and whether it has children.
        for (uint64_t name = 1, form = 0; name || form;) {
            name = cursor_uleb(in);
            form = cursor_uleb(in);
            if (form == DW_FORM_ref_addr || form == DW_FORM_ref_sig8 || form == DW_FORM_indirect)
                return true;
            if (form == DW_FORM_implicit_const)
                cursor_sleb(in);
        }
    }
    return in->overrun;
}

// To reach a unit, libdw reads the headers of all before it. So it is shown just the one.
static void isolate_unit(struct dwarf_reader *reader, uint64_t offset, uint64_t end)
{
    struct cursor of[SECTION_KIND_COUNT], in = reader->source->own.of[DEBUG_INFO];
    memcpy(of, reader->source->own.of, sizeof of);
    cursor_seek(&in, offset);
    of[DEBUG_INFO] = cursor_split(&in, end - offset);
    reader->alone = in.overrun ? NULL : debug_sections_begin(of);
    if (reader->alone && reader->shared)
        dwarf_setalt(reader->alone, reader->shared);
}

bool dwarf_reader_open_unit(struct dwarf_reader *reader, uint64_t offset, Dwarf_Die *unit)
{
    if (reader->alone) {
        g_hash_table_remove_all(reader->files_by_unit);
        g_hash_table_remove_all(reader->children_by_die);
        g_clear_pointer(&reader->alone, debug_sections_end);
    }
    const struct dwarf_source *source = reader->source;
    if (!dwarf_source_reach(source, offset))
        return false;
    Dwarf_Off end, abbreviations;
    size_t header_size;
    bool has_header =
        dwarf_nextcu(reader->dwarf, offset, &end, &header_size, &abbreviations, NULL, NULL) == 0;
    if (has_header && source->is_sparse &&
        !may_refer_outside(source->own.of[DEBUG_ABBREV], abbreviations))
        isolate_unit(reader, offset, end);
    if (!reader->alone && !dwarf_source_reach(source, ALL_UNITS))
        return false;
    if (has_header && (reader->alone ? dwarf_offdie(reader->alone, header_size, unit)
                                     : dwarf_offdie(reader->dwarf, offset + header_size, unit)))
        return true;
    dwarf_source_note_failure(source, "a compilation unit");
    return false;
}

void dwarf_reader_follow_skeleton(struct dwarf_reader *reader, Dwarf_Die *unit)
{
    if (reader->split.dwarf)
        g_hash_table_remove_all(reader->children_by_die);
    split_unit_close(&reader->split);
    reader->skeleton = unit->cu;
    if (split_file_name(unit) && split_unit_open(&reader->split, &reader->source->splits, unit))
        *unit = reader->split.die;
}

struct unit_files *dwarf_reader_files(struct dwarf_reader *reader, Dwarf_CU *unit)
{
    if (dwarf_cu_getdwarf(unit) == reader->split.dwarf)
        unit = reader->skeleton;
    struct unit_files *files = g_hash_table_lookup(reader->files_by_unit, unit);
    if (files)
        return files;
    files = g_new0(struct unit_files, 1);
    g_hash_table_insert(reader->files_by_unit, unit, files);
    Dwarf_Die die;
    Dwarf_Attribute lines, folder;
    if (!dwarf_cu_die(unit, &die, NULL, NULL, NULL, NULL, NULL, NULL) ||
        !dwarf_attr(&die, DW_AT_stmt_list, &lines))
        return files;
    const struct dwarf_source *source = reader->source;
    const struct cursor *of =
        dwarf_cu_getdwarf(unit) == reader->shared ? source->shared.of : source->own.of;
    struct line_sections sections = {of[DEBUG_LINE], of[DEBUG_LINE_STR], of[DEBUG_STR]};
    struct error err;
    files->table = line_table_open(&sections, attribute_number(&lines), &err);
    if (!files->table) {
        findings_note_trouble(source->findings, "%s", err.text);
        return files;
    }
    files->compile_folder = dwarf_formstring(dwarf_attr(&die, DW_AT_comp_dir, &folder));
    files->paths = g_new0(const char *, line_table_file_count(files->table));
    return files;
}

// Drops "." and "..". Since ".." may follow a symbolic link, the file system is asked first.
static char *clean_path(const char *path)
{
    bool is_absolute = g_path_is_absolute(path);
    char *resolved = is_absolute && strstr(path, "/../") ? realpath(path, NULL) : NULL;
    if (resolved)
        return resolved;
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    if (is_absolute)
        g_ptr_array_add(kept, "");
    for (char **name = names; *name; name++) {
        if (strcmp(*name, "..") == 0 && kept->len > is_absolute &&
            strcmp(kept->pdata[kept->len - 1], "..") != 0)
            g_ptr_array_remove_index(kept, kept->len - 1);
        else if (**name && strcmp(*name, ".") != 0)
            g_ptr_array_add(kept, *name);
    }
    if (kept->len == is_absolute)
        return g_strdup(path);
    g_ptr_array_add(kept, NULL);
    return g_strjoinv("/", (char **)kept->pdata);
}

const char *dwarf_reader_path(struct dwarf_reader *reader, struct unit_files *files, uint64_t index)
{
    if (!files->table || index >= line_table_file_count(files->table))
        return NULL;
    if (files->paths[index])
        return files->paths[index];
    g_autofree char *path = line_table_path(files->table, index, files->compile_folder);
    if (!path)
        return NULL;
    const char *clean = g_hash_table_lookup(reader->clean_paths, path);
    if (!clean) {
        clean = findings_adopt(reader->source->findings, clean_path(path));
        g_hash_table_insert(reader->clean_paths, g_steal_pointer(&path), (char *)clean);
    }
    g_autofree char *md5 = line_table_checksum(files->table, index);
    if (md5)
        findings_note_checksum(reader->source->findings, clean, md5);
    return files->paths[index] = clean;
}

static const GArray *children_of(struct dwarf_reader *reader, Dwarf_Die *die)
{
    GArray *children = g_hash_table_lookup(reader->children_by_die, die->addr);
    if (children)
        return children;
    children = g_array_new(FALSE, FALSE, sizeof(struct child));
    g_hash_table_insert(reader->children_by_die, die->addr, children);
    struct child child;
    for (int status = dwarf_child(die, &child.die); status == 0;
         status = dwarf_siblingof(&child.die, &child.die)) {
        child.offset = dwarf_dieoffset(&child.die);
        int tag = dwarf_tag(&child.die);
        if (tag == DW_TAG_subprogram || dwarf_haschildren(&child.die) > 0)
            g_array_append_val(children, child);
    }
    return children;
}

bool dwarf_reader_parent(struct dwarf_reader *reader, Dwarf_Die *die, Dwarf_Die *parent)
{
    uint64_t offset = dwarf_dieoffset(die);
    Dwarf_Die at;
    if (!dwarf_diecu(die, &at, NULL, NULL))
        return false;
    for (int depth = 0; depth < MAX_DECLARATION_DEPTH; depth++) {
        const GArray *children = children_of(reader, &at);
        const struct child *child =
            ADDRESS_FLOOR((const struct child *)children->data, children->len, offset);
        if (!child || child->offset == offset) {
            *parent = at;
            return child && depth > 0;
        }
        at = child->die;
    }
    return false;
}
