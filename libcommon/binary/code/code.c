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
    decoder->beyond = decoder->in.size - MIN(decoder->in.size, end - start);
    decoder->in.size -= decoder->beyond;
}

// The architecture is faster with bytes to spare, which the last instructions of a function lack.
static inline void decode_at(struct decoder *decoder, size_t offset,
                             struct instruction *instruction)
{
    const uint8_t *bytes = decoder->in.bytes + offset;
    size_t left = decoder->in.size - offset;
    *instruction = (struct instruction){.elf_addr = decoder->start + offset};
    decoder->architecture->decode(bytes, left + decoder->beyond, &decoder->memory, instruction);
    if (instruction->length > left) {
        *instruction = (struct instruction){.elf_addr = decoder->start + offset};
        decoder->architecture->decode(bytes, left, &decoder->memory, instruction);
    }
}

bool decoder_next(struct decoder *decoder, struct instruction *instruction)
{
    if (cursor_left(&decoder->in) == 0)
        return false;
    decode_at(decoder, decoder->in.offset, instruction);
    decoder->in.offset += instruction->length;
    return true;
}

void code_append(struct code *code, uint64_t start, uint64_t end)
{
    enum { SHORT_INSTRUCTION = 3, MOST_EXPECTED = 1 << 16 };
    struct decoder decoder;
    decoder_start(&decoder, code->binary, start, end);
    size_t size = cursor_left(&decoder.in);
    for (size_t offset = 0; offset < size && code->count < MAX_INSTRUCTIONS;) {
        if (code->count == code->capacity) {
            code->capacity =
                MAX(code->capacity * 2, MIN(size / SHORT_INSTRUCTION, MOST_EXPECTED) + 16);
            code->items = g_renew(struct instruction, code->items, code->capacity);
        }
        struct instruction *next = &code->items[code->count++];
        decode_at(&decoder, offset, next);
        offset += next->length;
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
