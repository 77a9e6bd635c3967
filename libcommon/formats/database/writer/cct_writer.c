#include "libcommon/formats/database/writer/cct_writer.h"

#include "libcommon/formats/database/writer/frame.h"

#include <glib.h>

static uint64_t slot_offset(uint32_t context)
{
    return align_up(frame_header_size(1) + sizeof(struct stored_array_header), 8) +
           context * sizeof(struct stored_cct_slot);
}

uint64_t cct_values_start(uint32_t context_count)
{
    return slot_offset(context_count);
}

uint64_t cct_context_size(uint64_t value_count, uint32_t id_count)
{
    return value_count * sizeof(struct stored_cct_value) +
           align_up(id_count * sizeof(struct stored_cct_index), 4);
}

void cct_write_frame(struct shared_file *file, uint32_t context_count, uint64_t end)
{
    struct stored_array_header header = {slot_offset(0), context_count,
                                         sizeof(struct stored_cct_slot)};
    struct stored_section section = {.at = frame_header_size(1)};
    section.size = slot_offset(context_count) - section.at;
    shared_file_write(file, &header, sizeof header, section.at);
    frame_write(file, DB_CCT_TAG, DB_CCT_FOOTER, &section, 1, end);
}

static struct stored_cct_slot lay_out_context(const struct cct_block *block,
                                              struct cct_column *columns, uint64_t offset)
{
    struct stored_cct_slot slot = {.values_at = block->at + offset};
    for (uint32_t id = 0; id < block->id_count; id++) {
        columns[id].offset =
            (uint32_t)(offset + slot.value_count * sizeof(struct stored_cct_value));
        slot.value_count += columns[id].length;
    }
    slot.index_at = slot.values_at + slot.value_count * sizeof(struct stored_cct_value);
    struct stored_cct_index *index = (void *)(block->bytes + (slot.index_at - block->at));
    for (uint64_t id = 0, first_value = 0; id < block->id_count; id++) {
        if (columns[id].length)
            index[slot.index_count++] = (struct stored_cct_index){(uint16_t)id, first_value};
        first_value += columns[id].length;
    }
    size_t index_size = slot.index_count * sizeof *index;
    memset(index + slot.index_count, 0, align_up(index_size, 4) - index_size);
    return slot;
}

void cct_block_lay_out(struct shared_file *file, const struct cct_block *block)
{
    g_autofree struct stored_cct_slot *slots = g_new(struct stored_cct_slot, block->context_count);
    for (uint64_t i = 0, offset = 0; i < block->context_count; i++) {
        slots[i] = lay_out_context(block, block->columns + i * block->id_count, offset);
        offset += cct_context_size(slots[i].value_count, slots[i].index_count);
    }
    shared_file_write(file, slots, block->context_count * sizeof *slots,
                      slot_offset(block->first_context));
}
