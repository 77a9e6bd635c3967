#include "libcommon/formats/structure/structure.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/address_sort.h"

struct structure *structure_new(const struct structure_header *header)
{
    struct structure *structure = g_new(struct structure, 1);
    *structure = (struct structure){
        .header = *header,
        .scopes = g_array_new(FALSE, FALSE, sizeof(struct scope)),
        .ranges = g_array_new(FALSE, FALSE, sizeof(struct scope_range)),
        .awaited = g_array_new(FALSE, FALSE, sizeof(struct awaited_file)),
        .checksums = g_hash_table_new(NULL, NULL),
        .strings = g_string_chunk_new(16384),
    };
    structure->header.path = g_strdup(header->path);
    return structure;
}

void structure_free(struct structure *structure)
{
    if (!structure)
        return;
    g_free(structure->header.path);
    g_array_unref(structure->scopes);
    g_array_unref(structure->ranges);
    g_array_unref(structure->awaited);
    g_hash_table_unref(structure->checksums);
    g_string_chunk_free(structure->strings);
    g_free(structure);
}

const char *structure_intern(struct structure *structure, const char *text)
{
    return text ? g_string_chunk_insert_const(structure->strings, text) : NULL;
}

uint32_t structure_add_scope(struct structure *structure, const struct scope *scope)
{
    g_array_append_vals(structure->scopes, scope, 1);
    return structure->scopes->len - 1;
}

void structure_add_range(struct structure *structure, uint64_t start, uint64_t end, uint32_t line)
{
    if (start < end)
        g_array_append_vals(structure->ranges, &(struct scope_range){start, end, line}, 1);
}

void structure_finish(struct structure *structure)
{
    address_sort(structure->ranges);
    struct scope_range *ranges = (struct scope_range *)structure->ranges->data;
    guint kept = 0;
    for (guint i = 0; i < structure->ranges->len; i++) {
        struct scope_range range = ranges[i];
        if (kept)
            range.start = MAX(range.start, ranges[kept - 1].end);
        if (range.start < range.end)
            ranges[kept++] = range;
    }
    g_array_set_size(structure->ranges, kept);
}

uint32_t structure_find(const struct structure *structure, uint64_t elf_addr)
{
    const struct scope_range *ranges = (const struct scope_range *)structure->ranges->data;
    const struct scope_range *range = ADDRESS_FLOOR(ranges, structure->ranges->len, elf_addr);
    return range && elf_addr < range->end ? range->scope : NO_SCOPE;
}

bool structure_covers(const struct structure *structure, const uint64_t *elf_addrs, size_t count)
{
    for (size_t i = 0; structure->header.sampled_only && i < count; i++)
        if (structure_find(structure, elf_addrs[i]) == NO_SCOPE)
            return false;
    return true;
}
