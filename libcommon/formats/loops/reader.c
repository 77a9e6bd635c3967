#include "libcommon/formats/loops/loop_file.h"

#include "libcommon/primitives/cursor.h"

#include <errno.h>
#include <unistd.h>

static bool piece_is_sound(const struct code_piece *piece, const struct loop_file_header *header,
                           uint64_t first_byte)
{
    return piece->first_byte == first_byte && piece->size &&
           first_byte + piece->size <= header->byte_count && piece->file < header->text_size &&
           piece->callee < header->text_size && piece->stride <= STRIDE_KINDS;
}

// No two loops share a piece, nor two pieces a byte, so any work on them is linear in the file.
static bool is_sound(const struct loop_file *file, const struct loop_file_header *header)
{
    uint64_t pieces = 0, bytes = 0;
    for (const struct stored_loop *loop = file->loops; loop < file->loops + file->loop_count;
         loop++) {
        if (loop->module >= header->text_size || loop->callee >= header->text_size ||
            loop->first_piece != pieces || pieces + loop->piece_count > header->piece_count)
            return false;
        uint64_t start = bytes;
        for (; pieces < loop->first_piece + loop->piece_count; pieces++) {
            if (!piece_is_sound(&file->pieces[pieces], header, bytes))
                return false;
            bytes += file->pieces[pieces].size;
        }
        if (bytes - start > MAX_LOOP_BYTES)
            return false;
    }
    for (uint32_t i = 0; i < file->weight_count; i++)
        if (file->weights[i].loop >= file->loop_count ||
            (i && file->weights[i].loop < file->weights[i - 1].loop))
            return false;
    return header->text_size && !file->texts[0] && !file->texts[header->text_size - 1];
}

static bool parse(struct loop_file *file, const void *bytes, size_t size, struct error *err)
{
    if (size > MAX_LOOP_FILE_BYTES)
        return error_set(err, "it is larger than %d MiB", MAX_LOOP_FILE_BYTES >> 20);
    struct cursor in = cursor_over(bytes, size);
    const struct loop_file_header *header = (const void *)cursor_take(&in, sizeof *header);
    if (!header || memcmp(header->magic, LOOP_FILE_MAGIC, sizeof header->magic) != 0)
        return error_set(err, "it is damaged");
    if (header->version != LOOP_FILE_VERSION)
        return error_set(err, "it has version %u, and this hpclite reads version %d",
                         header->version, LOOP_FILE_VERSION);
    file->loop_count = header->loop_count;
    file->weight_count = header->weight_count;
    file->loops = (const void *)cursor_take_array(&in, header->loop_count, sizeof *file->loops);
    file->pieces = (const void *)cursor_take_array(&in, header->piece_count, sizeof *file->pieces);
    file->weights =
        (const void *)cursor_take_array(&in, header->weight_count, sizeof *file->weights);
    file->bytes = cursor_take(&in, header->byte_count);
    file->texts = (const char *)cursor_take(&in, header->text_size);
    return (!in.overrun && is_sound(file, header)) || error_set(err, "it is damaged");
}

struct loop_file *loop_file_parse(const void *bytes, size_t size, struct error *err)
{
    OWNED(loop_file) file = g_new0(struct loop_file, 1);
    return parse(file, bytes, size, err) ? g_steal_pointer(&file) : NULL;
}

struct loop_file *loop_file_open(const char *path, struct error *err)
{
    OWNED(loop_file) file = g_new0(struct loop_file, 1);
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return g_steal_pointer(&file);
    if (!mapped_file_open(&file->map, path, err))
        return NULL;
    if (parse(file, file->map.bytes, file->map.size, err))
        return g_steal_pointer(&file);
    error_add_context(err, "cannot read %s", path);
    return NULL;
}

void loop_file_close(struct loop_file *file)
{
    if (file)
        mapped_file_close(&file->map);
    g_free(file);
}
