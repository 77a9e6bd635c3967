#include "libcommon/binary/code/code.h"

#include "libcommon/binary/address_search.h"

#include <glib.h>

enum { MAX_INSTRUCTIONS = 1 << 30, EPILOGUE_REACH = 6 };

const struct architecture *architecture_of(const struct binary *binary)
{
    return binary->machine == EM_AARCH64 ? &architecture_aarch64 : &architecture_x86_64;
}

void decoder_start(struct decoder *decoder, const struct binary *binary, uint64_t start,
                   uint64_t end)
{
    *decoder = (struct decoder){.architecture = architecture_of(binary),
                                .in = binary_cursor_at(binary, start),
                                .start = start};
    decoder->in.size = MIN(decoder->in.size, end - start);
}

bool decoder_next(struct decoder *decoder, struct instruction *instruction)
{
    struct cursor *in = &decoder->in;
    size_t left = cursor_left(in);
    if (left == 0)
        return false;
    *instruction = (struct instruction){.elf_addr = decoder->start + in->offset};
    decoder->architecture->decode(in->bytes + in->offset, left, &decoder->memory, instruction);
    cursor_take(in, instruction->length);
    return true;
}

void code_append(struct code *code, uint64_t start, uint64_t end)
{
    struct decoder decoder;
    decoder_start(&decoder, code->binary, start, end);
    while (code->count < MAX_INSTRUCTIONS) {
        if (code->count == code->capacity) {
            code->capacity = MAX(256, code->capacity * 2);
            code->items = g_renew(struct instruction, code->items, code->capacity);
        }
        if (!decoder_next(&decoder, &code->items[code->count]))
            return;
        code->count++;
    }
}

void code_release(struct code *code)
{
    g_free(code->items);
}

uint32_t code_holding(const struct code *code, uint64_t elf_addr)
{
    const struct instruction *found = ADDRESS_FLOOR(code->items, code->count, elf_addr);
    return found && elf_addr < instruction_end(found) ? found - code->items : NO_INSTRUCTION;
}

uint32_t code_starting_at(const struct code *code, uint64_t elf_addr)
{
    uint32_t index = code_holding(code, elf_addr);
    return index != NO_INSTRUCTION && code->items[index].elf_addr == elf_addr ? index
                                                                              : NO_INSTRUCTION;
}

struct operation code_describe(const struct code *code, uint32_t index)
{
    const struct instruction *instruction = &code->items[index];
    struct cursor in = binary_cursor_at(code->binary, instruction->elf_addr);
    const uint8_t *bytes = cursor_take(&in, instruction->length);
    return bytes ? architecture_of(code->binary)->describe(bytes, instruction)
                 : (struct operation){.destination = NO_REGISTER};
}

bool code_follows_epilogue(const struct code *code, uint32_t index)
{
    for (uint32_t back = 1; back <= MIN(index, EPILOGUE_REACH); back++) {
        const struct instruction *before = &code->items[index - back];
        if (before->flow != FLOW_NEXT || before->role == ROLE_CLOSES_FRAME)
            return before->role == ROLE_CLOSES_FRAME;
    }
    return false;
}
