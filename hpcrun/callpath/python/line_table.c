// Signal-safe.
#include "hpcrun/callpath/python/line_table.h"

#include "libcommon/primitives/signal_safe.h"

// The next bytes of code, and how far their line is from the last.
struct step {
    uint32_t size;
    int32_t lines;
};

// 3.9 has pairs of a size and the distance to the line that follows it.
static uint32_t find_by_starts(struct cursor *table, uint32_t line, uint64_t offset)
{
    for (uint64_t start = 0; cursor_left(table) && (start += cursor_u8(table)) <= offset;)
        line += (int8_t)cursor_u8(table);
    return line;
}

// 3.10 has pairs too.
static struct step next_pair(struct cursor *table)
{
    enum { NO_LINE = -128 };
    uint8_t size = cursor_u8(table), lines = cursor_u8(table);
    return (struct step){size, (int8_t)lines == NO_LINE ? 0 : (int8_t)lines};
}

// Six bits a byte, the lowest first; the lowest of all is the sign.
static int32_t signed_number(struct cursor *table)
{
    enum { BITS = 6, GOES_ON = 1 << BITS };
    uint32_t value = 0;
    for (unsigned shift = 0, byte = GOES_ON; byte & GOES_ON && shift < 32; shift += BITS) {
        byte = cursor_u8(table);
        value |= (byte & (GOES_ON - 1)) << shift;
    }
    return value & 1 ? -(int32_t)(value >> 1) : (int32_t)(value >> 1);
}

// From 3.11 on, only an entry's first byte has its top bit set. Its columns are skipped.
static struct step next_location(struct cursor *table)
{
    enum { STARTS_ENTRY = 0x80, SAME_LINE = 10, NO_COLUMNS = 13, LONG_FORM = 14 };
    uint8_t head = cursor_u8(table), form = head >> 3 & 15;
    struct step step = {((head & 7) + 1) * 2, 0};
    if (form == NO_COLUMNS || form == LONG_FORM)
        step.lines = signed_number(table);
    else if (form >= SAME_LINE && form < NO_COLUMNS)
        step.lines = form - SAME_LINE;
    while (cursor_left(table) && !(table->bytes[table->offset] & STARTS_ENTRY))
        cursor_u8(table);
    return step;
}

uint32_t line_table_find(unsigned version, struct cursor table, uint32_t first_line,
                         uint64_t offset)
{
    bool is_cut = table.size > LINE_TABLE_MAX;
    table.size = is_cut ? LINE_TABLE_MAX : table.size;
    uint32_t line = version < 10 ? find_by_starts(&table, first_line, offset) : first_line;
    for (uint64_t end = 0; version >= 10 && end <= offset && cursor_left(&table);) {
        struct step step = version == 10 ? next_pair(&table) : next_location(&table);
        end += step.size;
        line += step.lines;
    }
    // A module starts at line 0.
    return (is_cut && !cursor_left(&table)) || (int32_t)line <= 0 ? first_line : line;
}
