#include "hpcstruct-lite/binary/cache.h"

#include "libcommon/base/io/output.h"
#include "libcommon/binary/debug_file.h"
#include "libcommon/formats/structure/catalog.h"
#include "libcommon/formats/structure/writer.h"

char *cache_entry(const char *cache, const struct binary *binary, const char *path)
{
    if (binary->identity.build_id_size == 0)
        return NULL;
    // Stripping a binary, or installing its debug file, keeps the build id but changes the result.
    OWNED(binary) debug_file = binary_has_dwarf(binary) ? NULL : debug_file_open(binary);
    g_autofree char *id = build_id_text(&binary->identity);
    // HPCToolkit may use the same cache, so our entries have a folder of their own.
    return g_strdup_printf("%s/hpclite-" HPCLITE_VERSION "/%s/%zu-%zu-%.200s" STRUCTURE_SUFFIX,
                           cache, id, binary->image.size, debug_file ? debug_file->image.size : 0,
                           basename(path));
}

bool cache_fetch(const char *entry, const struct structure_header *header, FILE *stream)
{
    struct error ignored;
    AUTO(mapped_file_close) struct mapped_file file = {0};
    return mapped_file_open(&file, entry, &ignored) &&
           structure_write_copy(header, (const char *)file.bytes, file.size, stream);
}

bool cache_store(const char *entry, const char *text, size_t size, struct audience audience,
                 struct error *err)
{
    g_autofree char *folder = g_path_get_dirname(entry);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return error_from_errno(err, "cannot make %s", folder);
    AUTO(output_close) struct output out = {0};
    if (!output_open_for(&out, entry, audience, err))
        return false;
    fwrite(text, 1, size, out.stream);
    return output_commit(&out, err);
}
