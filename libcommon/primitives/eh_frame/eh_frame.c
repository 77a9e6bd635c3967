// Signal-safe.
#include "libcommon/primitives/eh_frame/eh_frame.h"

#include <dwarf.h>

#include "libcommon/primitives/signal_safe.h"

enum { FORMAT_BITS = 0x0f, BASE_BITS = 0x70, TABLE_ROW_SIZE = 8 };

static uint64_t read_format(struct cursor *in, uint8_t encoding)
{
    switch (encoding & FORMAT_BITS) {
    case DW_EH_PE_absptr:
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return cursor_u64(in);
    case DW_EH_PE_udata4:
        return cursor_u32(in);
    case DW_EH_PE_sdata4:
        return (int32_t)cursor_u32(in);
    case DW_EH_PE_udata2:
        return cursor_u16(in);
    case DW_EH_PE_sdata2:
        return (int16_t)cursor_u16(in);
    case DW_EH_PE_uleb128:
        return cursor_uleb(in);
    case DW_EH_PE_sleb128:
        return cursor_sleb(in);
    default:
        in->overrun = true;
        return 0;
    }
}

uint64_t eh_read_pointer(struct cursor *in, uint64_t address, uint8_t encoding)
{
    if (encoding == DW_EH_PE_omit)
        return 0;
    uint64_t here = address + in->offset, value = read_format(in, encoding);
    if ((encoding & BASE_BITS) == DW_EH_PE_pcrel)
        return value ? here + value : 0;
    in->overrun |= (encoding & BASE_BITS) != DW_EH_PE_absptr;
    return value;
}

// A cursor that stands after the record's length and ends with the record. Its offsets are the
// section's. The terminating record counts as an overrun.
static struct cursor record_at(const struct eh_section *frames, uint64_t offset)
{
    struct cursor in = cursor_over(frames->bytes, frames->size);
    cursor_seek(&in, offset);
    uint64_t length = cursor_u32(&in);
    if (length == UINT32_MAX)
        length = cursor_u64(&in);
    in.overrun |= length == 0 || length > cursor_left(&in);
    if (!in.overrun)
        in.size = in.offset + length;
    return in;
}

static uint32_t common_entry_id(const struct eh_section *frames)
{
    return frames->is_debug_frame ? UINT32_MAX : 0;
}

struct augmentation {
    bool has_data;
    uint8_t lsda_encoding;
};

static bool read_augmentation(struct cursor *in, const char *letters, struct fde *fde,
                              struct augmentation *augmentation)
{
    *augmentation = (struct augmentation){letters[0] == 'z', DW_EH_PE_omit};
    if (!augmentation->has_data)
        return letters[0] == '\0';
    struct cursor data = cursor_split(in, cursor_uleb(in));
    for (letters++; *letters; letters++) {
        if (*letters == 'R')
            fde->pointer_encoding = cursor_u8(&data);
        else if (*letters == 'L')
            augmentation->lsda_encoding = cursor_u8(&data);
        else if (*letters == 'P')
            read_format(&data, cursor_u8(&data));
        else if (*letters == 'S')
            fde->is_signal_frame = true;
        else if (*letters != 'B' && *letters != 'G') // AArch64's second key and tagged stack
            break;
    }
    return !data.overrun;
}

static bool read_common_entry(const struct eh_section *frames, uint64_t offset, struct fde *fde,
                              struct augmentation *augmentation)
{
    struct cursor in = record_at(frames, offset);
    uint32_t id = cursor_u32(&in);
    uint8_t version = cursor_u8(&in);
    if (id != common_entry_id(frames) || (version != 1 && version != 3 && version != 4))
        return false;
    const char *letters = cursor_string(&in);
    if (version == 4)
        cursor_take(&in, 2); // the sizes of an address and a segment
    fde->code_factor = cursor_uleb(&in);
    fde->data_factor = cursor_sleb(&in);
    fde->return_column = version == 1 ? cursor_u8(&in) : cursor_uleb(&in);
    if (!read_augmentation(&in, letters, fde, augmentation))
        return false;
    fde->common_program = cursor_split(&in, cursor_left(&in));
    return !in.overrun;
}

static bool read_entry(const struct eh_section *frames, struct cursor in, struct fde *fde)
{
    *fde = (struct fde){0};
    struct augmentation augmentation;
    size_t here = in.offset;
    uint32_t link = cursor_u32(&in);
    if (link == common_entry_id(frames) ||
        !read_common_entry(frames, frames->is_debug_frame ? link : here - link, fde, &augmentation))
        return false;
    fde->start = eh_read_pointer(&in, frames->address, fde->pointer_encoding);
    fde->end = fde->start + read_format(&in, fde->pointer_encoding);
    if (augmentation.has_data) {
        uint64_t size = cursor_uleb(&in), address = frames->address + in.offset;
        struct cursor data = cursor_split(&in, size);
        uint64_t lsda = eh_read_pointer(&data, address, augmentation.lsda_encoding);
        fde->lsda = data.overrun ? 0 : lsda;
    }
    fde->program = cursor_split(&in, cursor_left(&in));
    return !in.overrun && fde->start != 0 && fde->start < fde->end;
}

bool eh_frame_next(const struct eh_section *frames, size_t *offset, struct fde *fde)
{
    for (struct cursor in; !(in = record_at(frames, *offset)).overrun;) {
        *offset = in.size;
        if (read_entry(frames, in, fde))
            return true;
    }
    return false;
}

bool eh_index_parse(const struct eh_section *header, struct eh_index *index)
{
    struct cursor in = cursor_over(header->bytes, header->size);
    uint8_t version = cursor_u8(&in), frames_encoding = cursor_u8(&in);
    uint8_t count_encoding = cursor_u8(&in), table_encoding = cursor_u8(&in);
    *index = (struct eh_index){
        .address = header->address,
        .frames_address = eh_read_pointer(&in, header->address, frames_encoding),
    };
    if (in.overrun || version != 1)
        return false;
    if (count_encoding != DW_EH_PE_omit && table_encoding == (DW_EH_PE_datarel | DW_EH_PE_sdata4)) {
        index->count = eh_read_pointer(&in, header->address, count_encoding);
        index->table = cursor_take_array(&in, index->count, TABLE_ROW_SIZE);
    }
    return true;
}

static uint64_t table_cell(const struct eh_index *index, size_t row, size_t column)
{
    int32_t offset;
    memcpy(&offset, index->table + row * TABLE_ROW_SIZE + column * sizeof offset, sizeof offset);
    return index->address + offset;
}

static bool covers(const struct fde *fde, uint64_t address)
{
    return fde->start <= address && address < fde->end;
}

bool eh_frame_find(const struct eh_section *frames, const struct eh_index *index, uint64_t address,
                   struct fde *fde)
{
    if (!index->table) {
        for (size_t offset = 0; eh_frame_next(frames, &offset, fde);)
            if (covers(fde, address))
                return true;
        return false;
    }
    size_t row = 0;
    for (size_t span = index->count; span > 1; span -= span / 2)
        row += table_cell(index, row + span / 2, 0) <= address ? span / 2 : 0;
    return index->count > 0 &&
           read_entry(frames, record_at(frames, table_cell(index, row, 1) - frames->address),
                      fde) &&
           covers(fde, address);
}
