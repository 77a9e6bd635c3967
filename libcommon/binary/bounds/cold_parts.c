#include "libcommon/binary/bounds/cold_parts.h"

#include "libcommon/binary/code/code.h"
#include "libcommon/primitives/eh_frame/cfa_program.h"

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

// Static functions of different object files may share a name, so `same_object` is tried first.
static void join_named(struct bounds *bounds, GHashTable *parts_by_owner, bool same_object)
{
    for (size_t i = 0; i < bounds->symbols->count; i++) {
        const struct symbol *owner = &bounds->symbols->items[i];
        const GPtrArray *parts = g_hash_table_lookup(parts_by_owner, owner->name);
        for (guint j = 0; parts && j < parts->len; j++) {
            const struct symbol *part = parts->pdata[j];
            if (!same_object || part->object_file == owner->object_file)
                join(bounds, bounds_find(bounds, part->elf_addr),
                     bounds_find(bounds, owner->elf_addr));
        }
    }
}

static void join_by_name(struct bounds *bounds)
{
    g_autoptr(GHashTable) parts_by_owner =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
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
    if (g_hash_table_size(parts_by_owner)) {
        join_named(bounds, parts_by_owner, true);
        join_named(bounds, parts_by_owner, false);
    }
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

// GCC describes a cold part right after its function, and the linker puts it before all hot code.
static void join_by_frames(struct bounds *bounds, const struct eh_section *frames,
                           const GArray *setbacks)
{
    for (guint i = 0; i < setbacks->len; i++) {
        struct setback setback = g_array_index(setbacks, struct setback, i);
        struct fde fde;
        eh_frame_next(frames, &setback.offset, &fde);
        const struct function *part = bounds_find(bounds, fde.start);
        if (!part || part->source != FROM_EH_FRAME || part->start != fde.start)
            continue;
        const struct function *owner = bounds_find(bounds, setback.previous_start);
        if (owner && (starts_inside_a_frame(architecture_of(bounds->binary), &fde) ||
                      jumps_into(bounds->binary, part, owner)))
            join(bounds, part, owner);
    }
}

void cold_parts_join(struct bounds *bounds, const struct eh_section *frames, const GArray *setbacks)
{
    join_by_name(bounds);
    join_by_frames(bounds, frames, setbacks);
}
