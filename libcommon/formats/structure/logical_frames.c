#include "libcommon/formats/structure/logical_frames.h"

#include "libcommon/base/io/mapped_file.h"
#include "libcommon/binary/address_search.h"
#include "libcommon/binary/demangle.h"
#include "libcommon/primitives/cursor.h"

#define MAGIC "HPCLOGICAL"

static char *take_string(struct cursor *in)
{
    uint32_t length = cursor_be32(in);
    const char *bytes = (const char *)cursor_take(in, length);
    return bytes ? g_strndup(bytes, length) : g_strdup("");
}

static struct scope take_function(struct structure *structure, struct cursor *in)
{
    g_autofree char *stored_name = take_string(in);
    g_autofree char *demangled = cursor_u8(in) ? demangle(stored_name) : NULL;
    g_autofree char *file = take_string(in);
    const char *name = *stored_name ? demangled ?: stored_name : "<unknown procedure>";
    return (struct scope){.kind = SCOPE_FUNCTION,
                          .parent = NO_SCOPE,
                          .line = cursor_be32(in),
                          .file = structure_intern(structure, file),
                          .name = structure_intern(structure, name)};
}

struct structure *logical_frames_load(const char *path, const uint64_t *addresses, size_t count)
{
    AUTO(mapped_file_close) struct mapped_file file = {0};
    struct error ignored;
    if (!mapped_file_open(&file, path, &ignored) || file.size < strlen(MAGIC) ||
        memcmp(file.bytes, MAGIC, strlen(MAGIC)) != 0)
        return NULL;
    struct structure *structure = structure_new(&(struct structure_header){.path = (char *)path});
    struct cursor in = cursor_over(file.bytes + strlen(MAGIC), file.size - strlen(MAGIC));
    g_autofree bool *is_named = g_new0(bool, count);
    while (cursor_left(&in)) {
        uint64_t id = cursor_be32(&in);
        struct scope function = take_function(structure, &in);
        if (in.overrun)
            break;
        struct scope line = {.kind = SCOPE_LINE,
                             .parent = structure_add_scope(structure, &function),
                             .file = function.file};
        for (size_t i = id ? ADDRESS_RANK(addresses, count, (id << 32) - 1) : 0;
             i < count && addresses[i] >> 32 == id && !is_named[i]; i++) {
            is_named[i] = true;
            line.line = (uint32_t)addresses[i];
            if (addresses[i] != UINT64_MAX)
                structure_add_range(structure, addresses[i], addresses[i] + 1,
                                    structure_add_scope(structure, &line));
        }
    }
    structure_finish(structure);
    return structure;
}
