#include "libcommon/formats/structure/loop_facts.h"

#include "libcommon/binary/address_search.h"

#include <inttypes.h>

char *loop_facts_build_name(const struct module_identity *identity)
{
    return identity->build_id_size
               ? build_id_text(identity)
               : g_strdup_printf("%" PRIu64 " %" PRId64, identity->size, identity->modified_ns);
}

char *loop_facts_path(const char *structure_path)
{
    return g_strconcat(structure_path, ".loops", NULL);
}

struct loop_file *loop_facts_open(const char *structure_path,
                                  const struct module_identity *identity)
{
    struct error ignored;
    g_autofree char *path = loop_facts_path(structure_path);
    g_autofree char *build = loop_facts_build_name(identity);
    OWNED(loop_file) facts = loop_file_open(path, &ignored);
    bool fits =
        facts && facts->loop_count && g_str_equal(facts->texts + facts->loops[0].module, build);
    return fits ? g_steal_pointer(&facts) : NULL;
}

static bool has_loop(const GPtrArray *files, uint64_t elf_addr)
{
    for (guint i = 0; i < files->len; i++) {
        const struct loop_file *file = files->pdata[i];
        const struct stored_loop *loop = ADDRESS_FLOOR(file->loops, file->loop_count, elf_addr);
        if (loop && loop->elf_addr == elf_addr)
            return true;
    }
    return false;
}

bool loop_facts_cover(const GPtrArray *files, const struct structure *structure,
                      const GArray *sampled)
{
    for (guint i = 0; i < sampled->len; i++) {
        uint32_t scope = structure_find(structure, g_array_index(sampled, uint64_t, i));
        while (scope != NO_SCOPE && structure_scope(structure, scope)->kind != SCOPE_LOOP)
            scope = structure_scope(structure, scope)->parent;
        if (scope != NO_SCOPE && !has_loop(files, structure_scope(structure, scope)->elf_addr))
            return false;
    }
    return true;
}
