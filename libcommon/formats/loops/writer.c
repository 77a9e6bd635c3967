#include "libcommon/formats/loops/loop_file.h"

#include <string.h>

struct loop_writer *loop_writer_new(void)
{
    struct loop_writer *writer = g_new(struct loop_writer, 1);
    *writer = (struct loop_writer){
        .loops = g_array_new(FALSE, FALSE, sizeof(struct stored_loop)),
        .pieces = g_array_new(FALSE, FALSE, sizeof(struct code_piece)),
        .weights = g_array_new(FALSE, FALSE, sizeof(struct instruction_weight)),
        .bytes = g_byte_array_new(),
        .texts = g_string_new_len("", 1),
        .text_offsets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return writer;
}

void loop_writer_free(struct loop_writer *writer)
{
    if (!writer)
        return;
    g_array_unref(writer->loops);
    g_array_unref(writer->pieces);
    g_array_unref(writer->weights);
    g_byte_array_unref(writer->bytes);
    g_string_free(writer->texts, TRUE);
    g_hash_table_unref(writer->text_offsets);
    g_free(writer);
}

uint32_t loop_writer_text(struct loop_writer *writer, const char *text)
{
    if (!text || !*text)
        return 0;
    uint32_t offset = GPOINTER_TO_UINT(g_hash_table_lookup(writer->text_offsets, text));
    if (!offset) {
        offset = writer->texts->len;
        g_string_append_c(g_string_append(writer->texts, text), '\0');
        g_hash_table_insert(writer->text_offsets, g_strdup(text), GUINT_TO_POINTER(offset));
    }
    return offset;
}

void loop_writer_add_loop(struct loop_writer *writer, struct stored_loop loop)
{
    loop.first_piece = writer->pieces->len;
    loop.piece_count = 0;
    g_array_append_val(writer->loops, loop);
}

void loop_writer_add_piece(struct loop_writer *writer, struct code_piece piece,
                           const uint8_t *bytes)
{
    piece.first_byte = writer->bytes->len;
    g_byte_array_append(writer->bytes, bytes, piece.size);
    g_array_append_val(writer->pieces, piece);
    g_array_index(writer->loops, struct stored_loop, writer->loops->len - 1).piece_count++;
}

static void put(const void *items, size_t count, size_t size, FILE *stream)
{
    if (count)
        fwrite(items, size, count, stream);
}

void loop_writer_write(const struct loop_writer *writer, FILE *stream)
{
    struct loop_file_header header = {.version = LOOP_FILE_VERSION,
                                      .loop_count = writer->loops->len,
                                      .piece_count = writer->pieces->len,
                                      .weight_count = writer->weights->len,
                                      .byte_count = writer->bytes->len,
                                      .text_size = writer->texts->len};
    memcpy(header.magic, LOOP_FILE_MAGIC, sizeof header.magic);
    put(&header, 1, sizeof header, stream);
    put(writer->loops->data, header.loop_count, sizeof(struct stored_loop), stream);
    put(writer->pieces->data, header.piece_count, sizeof(struct code_piece), stream);
    put(writer->weights->data, header.weight_count, sizeof(struct instruction_weight), stream);
    put(writer->bytes->data, header.byte_count, 1, stream);
    put(writer->texts->str, header.text_size, 1, stream);
}
