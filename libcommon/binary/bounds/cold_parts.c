#include "libcommon/binary/bounds/cold_parts.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/code/code.h"
#include "libcommon/primitives/eh_frame/cfa_program.h"
#include "libcommon/primitives/hash.h"

enum { PARTS_RESIDENT = 32 };

static void join(struct bounds *bounds, const struct function *part, const struct function *owner)
{
    if (!part || !owner || part == owner)
        return;
    uint32_t part_index = part - bounds->functions, owner_index = owner - bounds->functions;
    if (part->owner != part_index || part->next_part != NO_FUNCTION || owner->owner != owner_index)
        return;
    bounds->functions[part_index].owner = owner_index;
    bounds->functions[part_index].next_part = owner->next_part;
    bounds->functions[owner_index].next_part = part_index;
}

// The length of "f" in "f.cold", "f.cold.2", BOLT's "f.warm", and the "f.__part.3" and "f.eh" of
// -fbasic-block-sections; 0 in any other name.
static size_t owner_name_length(const char *name)
{
    static const char *const suffixes[] = {".cold", ".warm", ".__part", ".eh"};
    const char *dot = strchr(name, '.');
    for (size_t i = 0; dot && i < G_N_ELEMENTS(suffixes); i++) {
        const char *suffix = strstr(dot, suffixes[i]);
        const char *rest = suffix ? suffix + strlen(suffixes[i]) : NULL;
        if (rest && rest[strspn(rest, ".0123456789")] == '\0')
            return suffix - name;
    }
    return 0;
}

// Mangled names are long, and g_str_hash takes them a byte at a time.
static guint hash_name(const void *name)
{
    uint64_t hash = 0;
    struct cursor in = cursor_over(name, strlen(name));
    while (cursor_left(&in))
        hash = hash_mix(hash, cursor_left(&in) >= sizeof hash ? cursor_u64(&in) : cursor_u8(&in));
    return hash >> 32;
}

static void join_parts(struct bounds *bounds, const struct symbol *owner, const GPtrArray *parts,
                       bool same_object)
{
    for (guint i = 0; i < parts->len; i++) {
        const struct symbol *part = parts->pdata[i];
        if (!same_object || part->object_file == owner->object_file)
            join(bounds, bounds_find(bounds, part->elf_addr), bounds_find(bounds, owner->elf_addr));
    }
}

// Static functions of different object files may share a name, so the same object is tried first.
static void join_named(struct bounds *bounds, const GPtrArray *symbols, GHashTable *parts_by_owner)
{
    const struct symbol **all = (const struct symbol **)symbols->pdata;
    g_autofree const GPtrArray **parts = g_new(const GPtrArray *, symbols->len);
    for (guint i = 0; i < symbols->len; i++)
        if ((parts[i] = g_hash_table_lookup(parts_by_owner, all[i]->name)))
            join_parts(bounds, all[i], parts[i], true);
    for (guint i = 0; i < symbols->len; i++)
        if (parts[i])
            join_parts(bounds, all[i], parts[i], false);
}

static bool may_be_part(const struct symbol *symbol)
{
    return symbol->has_suffix && symbol->size && symbol->reach >= REACH_GLOBAL;
}

static void join_by_name(struct bounds *bounds, const GPtrArray *symbols)
{
    g_autoptr(GHashTable) parts_by_owner =
        g_hash_table_new_full(hash_name, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < symbols->len; i++) {
        struct symbol *symbol = symbols->pdata[i];
        size_t length = may_be_part(symbol) ? owner_name_length(symbol->name) : 0;
        if (length == 0)
            continue;
        g_autofree char *name = g_strndup(symbol->name, length);
        GPtrArray *parts = g_hash_table_lookup(parts_by_owner, name);
        if (!parts)
            g_hash_table_insert(parts_by_owner, g_steal_pointer(&name), parts = g_ptr_array_new());
        g_ptr_array_add(parts, symbol);
    }
    if (g_hash_table_size(parts_by_owner))
        join_named(bounds, symbols, parts_by_owner);
}

struct stem_set {
    uint8_t bits[(1 << STEM_BITS) / CHAR_BIT];
};

static void add_stem(struct stem_set *set, const struct symbol *symbol)
{
    set->bits[symbol->stem / CHAR_BIT] |= 1 << symbol->stem % CHAR_BIT;
}

static bool has_stem(const struct stem_set *set, const struct symbol *symbol)
{
    return set->bits[symbol->stem / CHAR_BIT] >> symbol->stem % CHAR_BIT & 1;
}

// Adds those of all the names that the function at `elf_addr` has.
static void add_stems_at(struct stem_set *set, const struct bounds *bounds, uint64_t elf_addr)
{
    const struct symbols *symbols = bounds->symbols;
    const struct function *function = bounds_find(bounds, elf_addr);
    for (size_t i = function ? ADDRESS_RANK(symbols->items, symbols->count, function->end - 1) : 0;
         i && symbols->items[i - 1].elf_addr >= function->start; i--)
        add_stem(set, &symbols->items[i - 1]);
}

// The symbols that share a stem with a part: of a function at `elf_addrs`, or with NULL of any.
static GPtrArray *find_relatives(const struct bounds *bounds, const GArray *elf_addrs)
{
    struct symbol *first = bounds->symbols->items, *end = first + bounds->symbols->count;
    g_autofree struct stem_set *sets = g_new0(struct stem_set, 3);
    struct stem_set *of_parts = &sets[0], *sampled = &sets[1], *wanted = &sets[2];
    GPtrArray *relatives = g_ptr_array_new();
    bool has_parts = false;
    for (const struct symbol *symbol = first; symbol < end; symbol++) {
        if (may_be_part(symbol)) {
            add_stem(of_parts, symbol);
            has_parts = true;
        }
    }
    if (!has_parts)
        return relatives;
    for (guint i = 0; elf_addrs && i < elf_addrs->len; i++)
        add_stems_at(sampled, bounds, g_array_index(elf_addrs, uint64_t, i));
    // The owner of a sampled part may have other parts under another of its names.
    for (const struct symbol *symbol = first; elf_addrs && symbol < end; symbol++)
        if (has_stem(sampled, symbol) && has_stem(of_parts, symbol))
            add_stems_at(wanted, bounds, symbol->elf_addr);
    for (struct symbol *symbol = first; symbol < end; symbol++)
        if (has_stem(of_parts, symbol) && (!elf_addrs || has_stem(wanted, symbol)))
            g_ptr_array_add(relatives, symbol);
    return relatives;
}

static bool starts_inside_a_frame(const struct architecture *architecture, const struct fde *fde)
{
    struct cfa_row row;
    return cfa_row_at(fde, fde->start, (struct cfa_columns){0}, &row) &&
           (row.kind != CFA_BASE_PLUS_OFFSET || row.base != architecture->stack_pointer ||
            row.offset != architecture->entry_cfa_offset);
}

static bool jumps_into(const struct binary *binary, const struct function *from,
                       const struct function *into)
{
    struct decoder decoder;
    decoder_start(&decoder, binary, from->start, from->end);
    for (struct instruction next; decoder_next(&decoder, &next);)
        if (instruction_is_branch(&next) && next.target > into->start && next.target < into->end)
            return true;
    return false;
}

struct candidate {
    const struct function *part, *owner;
    size_t offset; // of the part's entry
};

// GCC describes a cold part right after its function, and the linker puts it before all hot code.
static GArray *list_candidates(const struct bounds *bounds, const GArray *setbacks)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    for (guint i = 0; i < setbacks->len; i++) {
        const struct setback *setback = &g_array_index(setbacks, struct setback, i);
        struct candidate next = {bounds_find(bounds, setback->start), .offset = setback->offset};
        if (next.part && next.part->source == FROM_EH_FRAME && next.part->start == setback->start &&
            (next.owner = bounds_find(bounds, setback->previous_start)))
            g_array_append_val(candidates, next);
    }
    return candidates;
}

// For each function, whether it is at `elf_addrs` or may own a part that is. Free with g_free.
static bool *find_wanted(const struct bounds *bounds, const GArray *candidates,
                         const GArray *elf_addrs)
{
    bool *wanted = g_new0(bool, bounds->count + 1);
    for (guint i = 0; i < elf_addrs->len; i++) {
        const struct function *part = bounds_find(bounds, g_array_index(elf_addrs, uint64_t, i));
        if (part)
            wanted[part->owner] = true;
    }
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *next = &g_array_index(candidates, struct candidate, i);
        wanted[next->owner->owner] |= wanted[next->part->owner];
    }
    return wanted;
}

void cold_parts_join(struct bounds *bounds, const struct eh_section *frames, const GArray *setbacks,
                     const GArray *elf_addrs)
{
    g_autoptr(GPtrArray) relatives = find_relatives(bounds, elf_addrs);
    join_by_name(bounds, relatives);
    g_autoptr(GArray) candidates = list_candidates(bounds, setbacks);
    g_autofree bool *wanted = elf_addrs ? find_wanted(bounds, candidates, elf_addrs) : NULL;
    for (guint i = 0, examined = 0; i < candidates->len; i++) {
        struct candidate next = g_array_index(candidates, struct candidate, i);
        if (wanted && !wanted[next.owner->owner])
            continue;
        struct fde fde;
        eh_frame_next(frames, &next.offset, &fde);
        if (starts_inside_a_frame(architecture_of(bounds->binary), &fde) ||
            jumps_into(bounds->binary, next.part, next.owner))
            join(bounds, next.part, next.owner);
        if (wanted && ++examined % PARTS_RESIDENT == 0)
            binary_trim(bounds->binary);
    }
}
