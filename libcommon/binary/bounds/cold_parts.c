#include "libcommon/binary/bounds/cold_parts.h"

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
static void join_named(struct bounds *bounds, GHashTable *parts_by_owner)
{
    const struct symbols *symbols = bounds->symbols;
    g_autofree const GPtrArray **parts = g_new(const GPtrArray *, symbols->count);
    for (size_t i = 0; i < symbols->count; i++)
        if ((parts[i] = g_hash_table_lookup(parts_by_owner, symbols->items[i].name)))
            join_parts(bounds, &symbols->items[i], parts[i], true);
    for (size_t i = 0; i < symbols->count; i++)
        if (parts[i])
            join_parts(bounds, &symbols->items[i], parts[i], false);
}

static void join_by_name(struct bounds *bounds)
{
    g_autoptr(GHashTable) parts_by_owner =
        g_hash_table_new_full(hash_name, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < bounds->symbols->count; i++) {
        struct symbol *symbol = &bounds->symbols->items[i];
        size_t length =
            symbol->size && symbol->reach >= REACH_GLOBAL ? owner_name_length(symbol->name) : 0;
        if (length == 0)
            continue;
        g_autofree char *name = g_strndup(symbol->name, length);
        GPtrArray *parts = g_hash_table_lookup(parts_by_owner, name);
        if (!parts)
            g_hash_table_insert(parts_by_owner, g_steal_pointer(&name), parts = g_ptr_array_new());
        g_ptr_array_add(parts, symbol);
    }
    if (g_hash_table_size(parts_by_owner))
        join_named(bounds, parts_by_owner);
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
    struct fde fde;
    const struct function *part, *owner;
};

// GCC describes a cold part right after its function, and the linker puts it before all hot code.
static bool read_candidate(const struct bounds *bounds, const struct eh_section *frames,
                           struct setback setback, struct candidate *found)
{
    eh_frame_next(frames, &setback.offset, &found->fde);
    found->part = bounds_find(bounds, found->fde.start);
    return found->part && found->part->source == FROM_EH_FRAME &&
           found->part->start == found->fde.start &&
           (found->owner = bounds_find(bounds, setback.previous_start));
}

// For each function, whether it is at `elf_addrs` or may own a part that is. Free with g_free.
static bool *find_wanted(const struct bounds *bounds, const struct eh_section *frames,
                         const GArray *setbacks, const GArray *elf_addrs)
{
    bool *wanted = g_new0(bool, bounds->count + 1);
    for (guint i = 0; i < elf_addrs->len; i++) {
        const struct function *part = bounds_find(bounds, g_array_index(elf_addrs, uint64_t, i));
        if (part)
            wanted[part->owner] = true;
    }
    struct candidate next;
    for (guint i = 0; i < setbacks->len; i++)
        if (read_candidate(bounds, frames, g_array_index(setbacks, struct setback, i), &next))
            wanted[next.owner->owner] |= wanted[next.part->owner];
    return wanted;
}

void cold_parts_join(struct bounds *bounds, const struct eh_section *frames, const GArray *setbacks,
                     const GArray *elf_addrs)
{
    join_by_name(bounds);
    g_autofree bool *wanted = elf_addrs ? find_wanted(bounds, frames, setbacks, elf_addrs) : NULL;
    struct candidate next;
    for (guint i = 0, examined = 0; i < setbacks->len; i++) {
        if (!read_candidate(bounds, frames, g_array_index(setbacks, struct setback, i), &next) ||
            (wanted && !wanted[next.owner->owner]))
            continue;
        if (starts_inside_a_frame(architecture_of(bounds->binary), &next.fde) ||
            jumps_into(bounds->binary, next.part, next.owner))
            join(bounds, next.part, next.owner);
        if (wanted && ++examined % PARTS_RESIDENT == 0)
            binary_trim(bounds->binary);
    }
}
