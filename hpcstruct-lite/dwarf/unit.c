#include "hpcstruct-lite/dwarf/unit.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/bounds/bounds.h"

#define NO_SUBPROGRAM UINT32_MAX

// The code of a subprogram or an inlined call. Once flattened, a span reaches to the next.
struct span {
    uint64_t start, end;
    uint32_t origin, subprogram;
};

// Where in the tree of DIEs a walk is.
struct place {
    uint32_t origin, subprogram; // NO_SUBPROGRAM outside those that have code
    unsigned depth;
    bool in_function;
    bool in_region;       // directly in a function that Clang made of an OpenMP region
    const void *function; // the abstract DIE of the innermost function or inlined call
};

static bool add_spans(struct unit *unit, Dwarf_Die *die, uint32_t origin, uint32_t subprogram)
{
    const struct dwarf_reader *reader = unit->naming.reader;
    guint count = unit->spans->len;
    Dwarf_Addr base = 0, start, end;
    ptrdiff_t at = 0;
    while ((at = dwarf_ranges(die, at, &base, &start, &end)) > 0) {
        if (++unit->ranges_read > MAX_UNIT_RANGES) {
            findings_note_trouble(unit->naming.findings, "a unit has more than %d address ranges",
                                  MAX_UNIT_RANGES);
            break;
        }
        // To libdw a split unit starts at 0. It returns 1 for a range that is not from a list.
        uint64_t shift = at > 1 && base == 0 ? reader->split.range_base : 0;
        struct span span = {start + shift, end + shift, origin, subprogram};
        if (span.start >= reader->source->lowest && span.start < span.end)
            g_array_append_val(unit->spans, span);
    }
    if (at < 0)
        dwarf_source_note_failure(reader->source, "the addresses of a function");
    return unit->spans->len > count;
}

static Dwarf_Die abstract_of(Dwarf_Die die)
{
    attribute_follow(&die, DW_AT_abstract_origin);
    return die;
}

// GCC splits a function to inline its head, and may then put the rest back. It describes that as a
// call from the function to itself, at the place of its name.
static bool is_at_declaration(Dwarf_Die *call)
{
    Dwarf_Attribute attribute;
    uint64_t line = attribute_number(dwarf_attr(call, DW_AT_call_line, &attribute));
    uint64_t column = attribute_number(dwarf_attr(call, DW_AT_call_column, &attribute));
    return column &&
           line == attribute_number(dwarf_attr_integrate(call, DW_AT_decl_line, &attribute)) &&
           column == attribute_number(dwarf_attr_integrate(call, DW_AT_decl_column, &attribute));
}

// Each of these returns the address of the zero that ends the DIE's children, if it came to that.
static uint8_t *walk_children(struct unit *unit, Dwarf_Die *die, struct place place);

static uint8_t *walk_inlined(struct unit *unit, Dwarf_Die *die, struct place place)
{
    const void *callee = abstract_of(*die).addr;
    if (callee == place.function && is_at_declaration(die))
        return walk_children(unit, die, place);
    uint32_t index = unit->origins->len;
    Dwarf_Attribute attribute;
    struct origin origin = {
        .parent = place.origin,
        .call_file = attribute_number(dwarf_attr(die, DW_AT_call_file, &attribute)),
        .call_line = attribute_number(dwarf_attr(die, DW_AT_call_line, &attribute)),
        .die = *die,
    };
    g_array_append_val(unit->origins, origin);
    add_spans(unit, die, index, place.subprogram);
    place.origin = index;
    place.function = callee;
    place.in_region = false;
    uint8_t *end = walk_children(unit, die, place);
    unit_origin(unit, index)->end = unit->origins->len;
    return end;
}

static uint32_t lines_after_declaration(const struct unit *unit, uint32_t subprogram,
                                        uint64_t entry)
{
    const GArray *rows = unit->rows;
    const struct line_row *row =
        rows ? ADDRESS_FLOOR((const struct line_row *)rows->data, rows->len, entry) : NULL;
    Dwarf_Die *die = &g_array_index(unit->naming.subprograms, Dwarf_Die, subprogram);
    Dwarf_Attribute line;
    return row ? row->line - attribute_number(dwarf_attr_integrate(die, DW_AT_decl_line, &line))
               : 0;
}

static bool reaches_wanted(const struct unit *unit, guint first_span)
{
    for (guint i = first_span; unit->wanted && i < unit->spans->len; i++) {
        const struct span *span = &g_array_index(unit->spans, struct span, i);
        const struct function *part = ADDRESS_FLOOR((const struct function *)unit->wanted->data,
                                                    unit->wanted->len, span->end - 1);
        if (part && part->end > span->start)
            return true;
    }
    return !unit->wanted;
}

// Functions that a linker folded share their entry. The one whose lines were kept stands for all.
// Returns whether its inlined calls are to be read.
static bool add_function_spans(struct unit *unit, Dwarf_Die *die, uint32_t subprogram)
{
    guint first = unit->spans->len;
    if (!add_spans(unit, die, 0, subprogram))
        return false;
    uint64_t entry = g_array_index(unit->spans, struct span, first).start;
    void *twin;
    if (g_hash_table_lookup_extended(unit->entries, GSIZE_TO_POINTER(entry), NULL, &twin) &&
        lines_after_declaration(unit, GPOINTER_TO_UINT(twin), entry) <
            lines_after_declaration(unit, subprogram, entry)) {
        g_array_set_size(unit->spans, first);
        return false;
    }
    g_hash_table_insert(unit->entries, GSIZE_TO_POINTER(entry), GUINT_TO_POINTER(subprogram));
    return reaches_wanted(unit, first);
}

static uint8_t *walk(struct unit *unit, Dwarf_Die *die, struct place place)
{
    switch (dwarf_tag(die)) {
    case DW_TAG_subprogram:
        place = (struct place){0, unit->naming.subprograms->len, place.depth, true, false, NULL};
        g_array_append_vals(unit->naming.subprograms, die, 1);
        if (add_function_spans(unit, die, place.subprogram)) {
            place.in_region = names_is_clang_region(die);
            place.function = abstract_of(*die).addr;
        } else {
            place.subprogram = NO_SUBPROGRAM;
        }
        break;
    case DW_TAG_inlined_subroutine:
        // Clang wraps a region in two functions, which are one to its author.
        if (place.in_region && names_is_clang_region(die))
            break;
        return place.subprogram == NO_SUBPROGRAM ? NULL : walk_inlined(unit, die, place);
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
        // In C and C++ only a local class holds the code of its methods, and types are most of
        // what there is to read.
        if (!place.in_function && unit->naming.language != DW_LANG_Rust)
            return NULL;
        break;
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
        break;
    default:
        return NULL;
    }
    return walk_children(unit, die, place);
}

// As dwarf_siblingof, which for Clang and Rust would read all that is below the DIE once more.
static int sibling_after(Dwarf_Die *die, uint8_t *end_of_children, Dwarf_Die *next)
{
    if (!end_of_children || *end_of_children != 0 ||
        !dwarf_die_addr_die(dwarf_cu_getdwarf(die->cu), end_of_children + 1, next) ||
        next->cu != die->cu)
        return dwarf_siblingof(die, next);
    return end_of_children[1] == 0;
}

static uint8_t *walk_children(struct unit *unit, Dwarf_Die *die, struct place place)
{
    if (++place.depth > MAX_DIE_DEPTH)
        return NULL;
    Dwarf_Die child, next = {0};
    int status = dwarf_child(die, &child);
    for (; status == 0; child = next)
        status = sibling_after(&child, walk(unit, &child, place), &next);
    if (status < 0)
        dwarf_source_note_failure(unit->naming.reader->source, "an entry of .debug_info");
    return status < 0 ? NULL : next.addr;
}

static void emit_span(GArray *flat, const GArray *open, uint64_t start)
{
    struct span span = {.subprogram = NO_SUBPROGRAM};
    if (open->len)
        span = g_array_index(open, struct span, open->len - 1);
    span.start = start;
    if (flat->len && g_array_index(flat, struct span, flat->len - 1).start == start)
        g_array_index(flat, struct span, flat->len - 1) = span;
    else
        g_array_append_val(flat, span);
}

static void close_spans(GArray *flat, GArray *open, uint64_t up_to)
{
    while (open->len && g_array_index(open, struct span, open->len - 1).end <= up_to) {
        uint64_t end = g_array_index(open, struct span, open->len - 1).end;
        while (open->len && g_array_index(open, struct span, open->len - 1).end <= end)
            g_array_set_size(open, open->len - 1);
        emit_span(flat, open, end);
    }
}

static bool outranks(const struct span *a, const struct span *b)
{
    return a->subprogram != b->subprogram ? a->subprogram > b->subprogram : a->origin > b->origin;
}

// Where spans overlap, the later DIE holds the address, and that is the innermost.
static void flatten_spans(struct unit *unit)
{
    g_autoptr(GArray) spans = unit->spans;
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(struct span));
    unit->spans = g_array_sized_new(FALSE, FALSE, sizeof(struct span), spans->len * 2);
    g_array_sort(spans, address_compare);
    for (guint i = 0; i < spans->len; i++) {
        const struct span *span = &g_array_index(spans, struct span, i);
        close_spans(unit->spans, open, span->start);
        guint at = open->len;
        while (at && open->len - at < MAX_DIE_DEPTH &&
               outranks(&g_array_index(open, struct span, at - 1), span))
            at--;
        g_array_insert_vals(open, at, span, 1);
        emit_span(unit->spans, open, span->start);
    }
    close_spans(unit->spans, open, UINT64_MAX);
}

void unit_open(struct unit *unit, struct dwarf_reader *reader, uint64_t offset,
               const GArray *wanted, struct findings *findings)
{
    *unit = (struct unit){.naming = {.reader = reader,
                                     .findings = findings,
                                     .subprograms = g_array_new(FALSE, FALSE, sizeof(Dwarf_Die))},
                          .origins = g_array_new(FALSE, FALSE, sizeof(struct origin)),
                          .spans = g_array_new(FALSE, FALSE, sizeof(struct span)),
                          .entries = g_hash_table_new(NULL, NULL),
                          .callees = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                          .wanted = wanted};
    g_array_append_vals(unit->origins, &(struct origin){.end = UINT32_MAX}, 1);
    Dwarf_Die die;
    if (reader && dwarf_reader_open_unit(reader, offset, &die)) {
        unit->files = dwarf_reader_files(reader, die.cu);
        if (unit->files->table)
            unit->rows = line_table_rows(unit->files->table, reader->source->lowest);
        dwarf_reader_follow_skeleton(reader, &die);
        unit->naming.language = dwarf_srclang(&die);
        Dwarf_Attribute producer;
        unit->producer = dwarf_formstring(dwarf_attr(&die, DW_AT_producer, &producer));
        walk_children(unit, &die, (struct place){.subprogram = NO_SUBPROGRAM});
        flatten_spans(unit);
    }
    if (!unit->rows)
        unit->rows = g_array_new(FALSE, FALSE, sizeof(struct line_row));
}

void unit_close(struct unit *unit)
{
    g_array_unref(unit->origins);
    g_array_unref(unit->spans);
    g_array_unref(unit->rows);
    g_hash_table_unref(unit->callees);
    g_hash_table_unref(unit->entries);
    g_array_unref(unit->naming.subprograms);
}

// Moves `*next` to the first record above `elf_addr`, and lowers `*end` to where that begins.
// Returns the record before it, or NULL.
static inline const void *seek(const GArray *records, size_t size, size_t *next, uint64_t elf_addr,
                               uint64_t *end)
{
#define START(index) (*(const uint64_t *)(records->data + (index)*size))
    size_t at = *next + (*next < records->len && START(*next) <= elf_addr);
    if ((at && START(at - 1) > elf_addr) || (at < records->len && START(at) <= elf_addr))
        at = address_rank(records->data, records->len, size, elf_addr);
    if (at < records->len)
        *end = MIN(*end, START(at));
#undef START
    *next = at;
    return at ? records->data + (at - 1) * size : NULL;
}

struct location unit_locate(struct unit *unit, uint64_t elf_addr)
{
    struct location location = {.end = UINT64_MAX};
    const struct span *span =
        seek(unit->spans, sizeof *span, &unit->next_span, elf_addr, &location.end);
    const struct line_row *row =
        seek(unit->rows, sizeof *row, &unit->next_row, elf_addr, &location.end);
    location.origin = span ? span->origin : 0;
    const char *file = row ? dwarf_reader_path(unit->naming.reader, unit->files, row->file) : NULL;
    if (file)
        location.position = (struct position){file, row->line, row->column};
    return location;
}

static Dwarf_Die *subprogram_at(struct unit *unit, uint64_t entry)
{
    const struct span *span =
        ADDRESS_FLOOR((const struct span *)unit->spans->data, unit->spans->len, entry);
    return span && span->subprogram != NO_SUBPROGRAM
               ? &g_array_index(unit->naming.subprograms, Dwarf_Die, span->subprogram)
               : NULL;
}

const char *unit_function_symbol(struct unit *unit, uint64_t entry)
{
    Dwarf_Die *die = subprogram_at(unit, entry);
    return die ? names_symbol(die) : NULL;
}

struct declaration unit_function(struct unit *unit, uint64_t entry, const char *link_name)
{
    return names_declare(&unit->naming, subprogram_at(unit, entry), link_name,
                         unit_locate(unit, entry).position);
}

const struct declaration *unit_callee(struct unit *unit, uint32_t origin)
{
    struct origin *call = unit_origin(unit, origin);
    if (call->callee)
        return call->callee;
    Dwarf_Die die = abstract_of(call->die);
    struct declaration *callee = g_hash_table_lookup(unit->callees, die.addr);
    if (!callee) {
        callee = g_new(struct declaration, 1);
        *callee = names_declare(&unit->naming, &die, NULL, unit_call_site(unit, origin));
        if (!callee->name)
            callee->name = findings_intern(unit->naming.findings, UNKNOWN_PROCEDURE);
        g_hash_table_insert(unit->callees, die.addr, callee);
    }
    return call->callee = callee;
}

struct position unit_call_site(struct unit *unit, uint32_t origin)
{
    const struct origin *call = unit_origin(unit, origin);
    return (struct position){
        .file = dwarf_reader_path(unit->naming.reader, unit->files, call->call_file),
        .line = call->call_line};
}

struct position unit_position_in(struct unit *unit, const struct location *location,
                                 uint32_t origin)
{
    uint32_t call = location->origin;
    if (call == origin)
        return location->position;
    while (unit_origin(unit, call)->parent != origin)
        call = unit_origin(unit, call)->parent;
    return unit_call_site(unit, call);
}
