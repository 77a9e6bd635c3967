// A loop file: whatever is accepted can be walked, and its code decoded and printed.
#include "libcommon/formats/loops/loop_file.h"
#include "libcommon/binary/code/effect.h"
#include "tests/fuzz/fuzz.h"

static void print_piece(const struct loop_file *file, const struct stored_loop *loop,
                        const struct code_piece *piece)
{
    const struct semantics *semantics = semantics_of(loop->machine);
    struct decoder_memory memory = {0};
    for (uint32_t at = 0; at < piece->size;) {
        const uint8_t *bytes = file->bytes + piece->first_byte + at;
        struct instruction instruction = {.elf_addr = piece->elf_addr + at};
        semantics->architecture->decode(bytes, piece->size - at, &memory, &instruction);
        char text[256];
        struct effect effect;
        semantics->format(bytes, &instruction, text, sizeof text);
        semantics->explain(bytes, &instruction, &effect);
        at += instruction.length;
        if (!*text || at > piece->size)
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct error err;
    OWNED(loop_file) file = loop_file_parse(bytes, size, &err);
    for (uint32_t i = 0; file && i < file->loop_count; i++) {
        const struct stored_loop *loop = &file->loops[i];
        if (strlen(file->texts + loop->module) + strlen(file->texts + loop->callee) > 2 * size)
            abort();
        for (uint32_t k = 0; k < loop->piece_count; k++)
            print_piece(file, loop, &file->pieces[loop->first_piece + k]);
    }
    return 0;
}
