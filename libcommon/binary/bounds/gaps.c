#include "libcommon/binary/bounds/gaps.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/code/code.h"

enum {
    CELL_SIZE = 512, // of the cells of code, in each of which at most one piece starts
    LOOK_BACK = 128,
    BRANCH_REACH = 4096,
};

// Nearly every gap just aligns the next function. Not reading those leaves most of the code on
// disk. `*next_symbol` moves along with the gaps.
static bool is_alignment(const struct symbols *symbols, size_t *next_symbol, const struct gap *gap)
{
    while (*next_symbol < symbols->count && symbols->items[*next_symbol].elf_addr < gap->start)
        ++*next_symbol;
    return gap->end % FUNCTION_ALIGNMENT == 0 && gap->end - gap->start < FUNCTION_ALIGNMENT &&
           (*next_symbol == symbols->count || symbols->items[*next_symbol].elf_addr != gap->start);
}

static void add_gaps_of(GArray *gaps, const struct bounds *bounds, const struct section *section)
{
    uint64_t at = section->elf_addr, end = at + section->size;
    size_t next = at ? ADDRESS_RANK(bounds->functions, bounds->count, at - 1) : 0;
    size_t symbol = at ? ADDRESS_RANK(bounds->symbols->items, bounds->symbols->count, at - 1) : 0;
    for (; at < end; next++) {
        bool is_last = next == bounds->count || bounds->functions[next].start >= end;
        struct gap gap = {at, is_last ? end : bounds->functions[next].start,
                          at == section->elf_addr};
        if (gap.start < gap.end &&
            (gap.starts_section || !is_alignment(bounds->symbols, &symbol, &gap)))
            g_array_append_val(gaps, gap);
        at = is_last ? end : bounds->functions[next].end;
    }
}

GArray *gaps_list(const struct bounds *bounds)
{
    GArray *gaps = g_array_new(FALSE, FALSE, sizeof(struct gap));
    uint64_t done = 0;
    for (size_t i = 0; i < bounds->binary->section_count; i++) {
        const struct section *section = &bounds->binary->sections[i];
        if (section_is_code(section) && section->elf_addr >= done) {
            add_gaps_of(gaps, bounds, section);
            done = section->elf_addr + section->size;
        }
    }
    return gaps;
}

// Moves the decoder to `elf_addr`, which lies in its range.
static void go_to(struct decoder *decoder, uint64_t elf_addr)
{
    cursor_seek(&decoder->in, elf_addr - decoder->start);
}

static bool has_prologue(struct decoder *decoder, uint64_t elf_addr)
{
    struct instruction first;
    go_to(decoder, elf_addr);
    return decoder_next(decoder, &first) &&
           (first.role != ROLE_ENTRY_MARK || decoder_next(decoder, &first)) &&
           first.role == ROLE_OPENS_FRAME;
}

// Whether the code before stops, and branches neither there nor past it.
static bool follows_function(struct decoder *decoder, uint64_t elf_addr)
{
    go_to(decoder, elf_addr - MIN(LOOK_BACK, elf_addr - decoder->start));
    bool stopped = false;
    struct instruction next = {0};
    while (instruction_end(&next) < elf_addr && decoder_next(decoder, &next)) {
        if (next.flow == FLOW_BRANCH && next.target - elf_addr < BRANCH_REACH)
            return false;
        if (next.role != ROLE_PADDING)
            stopped = !instruction_continues(&next);
    }
    return stopped && instruction_end(&next) == elf_addr;
}

// The first place in a cell where a function clearly starts, or 0.
static uint64_t cut_in(struct decoder *decoder, const struct gap *gap, uint64_t cell)
{
    for (uint64_t at = cell * CELL_SIZE; at / CELL_SIZE == cell && at < gap->end;
         at += FUNCTION_ALIGNMENT)
        if (at > gap->start && has_prologue(decoder, at) && follows_function(decoder, at))
            return at;
    return 0;
}

struct gap gap_piece_at(const struct binary *binary, const struct gap *gap, uint64_t elf_addr)
{
    struct decoder decoder;
    decoder_start(&decoder, binary, gap->start, gap->end);
    uint64_t home = elf_addr / CELL_SIZE, cut = cut_in(&decoder, gap, home);
    uint64_t start = cut <= elf_addr ? cut : 0, end = cut > elf_addr ? cut : 0;
    for (uint64_t cell = home; !start && cell > gap->start / CELL_SIZE;)
        start = cut_in(&decoder, gap, --cell);
    for (uint64_t cell = home; !end && cell < gap->end / CELL_SIZE;)
        end = cut_in(&decoder, gap, ++cell);
    return (struct gap){start ?: gap->start, end ?: gap->end, !start && gap->starts_section};
}
