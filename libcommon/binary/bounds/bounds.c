#include "libcommon/binary/bounds/bounds.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/address_sort.h"
#include "libcommon/binary/bounds/cold_parts.h"
#include "libcommon/binary/bounds/discovery.h"
#include "libcommon/binary/bounds/imports.h"
#include "libcommon/binary/code/code.h"

struct frame {
    uint64_t start, end, lsda;
};

// What the sources say, each in ascending order. The bounds in them may overlap.
struct sightings {
    const struct function *stub, *stubs_end;
    const struct symbol *symbol, *symbols_end;
    const struct frame *frame, *frames_end;
};

// The next by address. At one address the more trusted source comes first.
static bool next_sighting(struct sightings *in, struct function *next)
{
    bool has_symbol = in->symbol < in->symbols_end, has_frame = in->frame < in->frames_end;
    uint64_t symbol_at = has_symbol ? in->symbol->elf_addr : UINT64_MAX;
    uint64_t frame_at = has_frame ? in->frame->start : UINT64_MAX;
    if (in->stub < in->stubs_end && in->stub->start <= MIN(symbol_at, frame_at)) {
        *next = *in->stub++;
    } else if (has_symbol && symbol_at <= frame_at) {
        *next = (struct function){symbol_at, symbol_at + in->symbol->size, in->symbol->name,
                                  .source = FROM_SYMBOL};
        in->symbol++;
    } else if (has_frame) {
        *next = (struct function){frame_at, in->frame->end, .lsda = in->frame->lsda,
                                  .source = FROM_EH_FRAME};
        in->frame++;
    } else {
        return false;
    }
    return true;
}

// Appends a function that starts at or above the last. One that starts inside another takes over
// from there if it has a symbol, and is dropped if not. `*section` is that of the one before.
static void settle(struct bounds *bounds, const struct section **section, struct function next)
{
    if (!*section || next.start - (*section)->elf_addr >= (*section)->size)
        *section = binary_section_at(bounds->binary, next.start);
    if (!*section || !section_is_code(*section) || next.end <= next.start)
        return;
    next.end = MIN(next.end, (*section)->elf_addr + (*section)->size);
    struct function *last = bounds->count ? &bounds->functions[bounds->count - 1] : NULL;
    if (last && next.start == last->start) {
        last->lsda = MAX(last->lsda, next.lsda);
        if (last->source != FROM_PLT && next.source <= FROM_SYMBOL)
            last->end = MAX(last->end, next.end);
        return;
    }
    if (last && next.start < last->end) {
        if (next.source > FROM_SYMBOL)
            return;
        next.end = MAX(next.end, last->end);
        last->end = next.start;
    }
    next.owner = bounds->count;
    next.next_part = NO_FUNCTION;
    bounds->functions[bounds->count++] = next;
}

// A search of all the functions of a large binary would miss the cache at most steps.
static void index_functions(struct bounds *bounds)
{
    const struct function *functions = bounds->functions;
    if (bounds->count == 0)
        return;
    uint64_t span = functions[bounds->count - 1].start - functions->start;
    for (bounds->cell_bits = 0; span >> bounds->cell_bits > bounds->count;)
        bounds->cell_bits++;
    bounds->cell_count = (span >> bounds->cell_bits) + 1;
    g_free(bounds->ranks);
    bounds->ranks = g_new0(uint32_t, bounds->cell_count + 1);
    for (size_t i = 0; i < bounds->count; i++)
        bounds->ranks[((functions[i].start - functions->start) >> bounds->cell_bits) + 1]++;
    for (size_t cell = 0; cell < bounds->cell_count; cell++)
        bounds->ranks[cell + 1] += bounds->ranks[cell];
}

static struct function *function_floor(const struct bounds *bounds, uint64_t elf_addr)
{
    if (bounds->count == 0 || elf_addr < bounds->functions->start)
        return NULL;
    size_t cell =
        MIN((elf_addr - bounds->functions->start) >> bounds->cell_bits, bounds->cell_count - 1);
    uint32_t first = bounds->ranks[cell], count = bounds->ranks[cell + 1] - first;
    return &bounds->functions[first + ADDRESS_RANK(bounds->functions + first, count, elf_addr) - 1];
}

// In assembly an entry may take in the padding before its code, as a signal trampoline's must.
static uint64_t start_of_code(const struct binary *binary, const struct fde *fde)
{
    if (fde->start % FUNCTION_ALIGNMENT == 0)
        return fde->start;
    uint64_t aligned = (fde->start | (FUNCTION_ALIGNMENT - 1)) + 1;
    if (aligned >= fde->end || (aligned - fde->start == 1) != fde->is_signal_frame ||
        aligned - fde->start == architecture_of(binary)->entry_nop_size)
        return fde->start;
    struct decoder decoder;
    decoder_start(&decoder, binary, fde->start, aligned);
    for (struct instruction next; !fde->is_signal_frame && decoder_next(&decoder, &next);)
        if (next.role != ROLE_PADDING)
            return fde->start;
    return aligned;
}

// Of struct frame, ascending.
static GArray *list_frames(GArray *setbacks, const struct binary *binary,
                           const struct eh_section *frames)
{
    enum { USUAL_ENTRY_SIZE = 32 };
    GArray *found = g_array_sized_new(FALSE, FALSE, sizeof(struct frame),
                                      MIN(frames->size / USUAL_ENTRY_SIZE + 1, 1 << 24));
    struct fde fde;
    uint64_t previous_start = 0;
    for (size_t offset = 0, before = 0; eh_frame_next(frames, &offset, &fde); before = offset) {
        if (fde.start < previous_start)
            g_array_append_vals(setbacks, &(struct setback){fde.start, previous_start, before}, 1);
        previous_start = fde.start;
        g_array_append_vals(found, &(struct frame){start_of_code(binary, &fde), fde.end, fde.lsda},
                            1);
    }
    address_sort(found);
    return found;
}

static void add_described(struct bounds *bounds, unsigned sources, const struct eh_section *section,
                          GArray *setbacks)
{
    g_autoptr(GArray) stubs = g_array_sized_new(FALSE, FALSE, sizeof(struct function), 1);
    if (sources & 1 << FROM_PLT)
        imports_add_stubs(bounds, stubs);
    address_sort(stubs);
    binary_trim(bounds->binary);
    g_autoptr(GArray) frames = list_frames(setbacks, bounds->binary, section);
    binary_trim(bounds->binary);
    struct sightings in = {.stub = (const void *)stubs->data,
                           .symbol = bounds->symbols->items,
                           .frame = (const void *)frames->data};
    in.stubs_end = in.stub + stubs->len;
    in.symbols_end = in.symbol + bounds->symbols->count;
    in.frames_end = in.frame + frames->len;
    bounds->functions =
        g_new(struct function, stubs->len + bounds->symbols->count + frames->len + 1);
    const struct section *current = NULL;
    for (struct function next; next_sighting(&in, &next);)
        settle(bounds, &current, next);
    index_functions(bounds);
}

// Merges from the top down, in place, and then settles those that have moved.
static void add_discovered(struct bounds *bounds, GArray *discovered)
{
    if (discovered->len == 0)
        return;
    address_sort(discovered);
    const struct function *more = (const struct function *)discovered->data;
    size_t total = bounds->count + discovered->len;
    struct function *all = bounds->functions = g_renew(struct function, bounds->functions, total);
    for (size_t left = discovered->len; left;) {
        struct function *place = &all[bounds->count + left - 1];
        bool moves = bounds->count && all[bounds->count - 1].start > more[left - 1].start;
        *place = moves ? all[--bounds->count] : more[--left];
    }
    const struct section *current = NULL;
    for (size_t i = bounds->count; i < total; i++)
        settle(bounds, &current, all[i]);
    index_functions(bounds);
}

// A symbol without a size only names a function; its end has come from somewhere else.
static void name_from_unsized_symbols(struct bounds *bounds)
{
    for (size_t i = 0; i < bounds->symbols->count; i++) {
        const struct symbol *symbol = &bounds->symbols->items[i];
        struct function *function = symbol->size ? NULL : function_floor(bounds, symbol->elf_addr);
        if (function && function->start == symbol->elf_addr && function->source > FROM_SYMBOL) {
            function->link_name = symbol->name;
            function->source = FROM_SYMBOL;
        }
    }
}

// Stripping takes the name of main, but the start-up code still hands its address to the C library.
static void name_main(struct bounds *bounds)
{
    const struct function *start = bounds_find(bounds, bounds->binary->entry);
    if (!start)
        return;
    struct decoder decoder;
    decoder_start(&decoder, bounds->binary, start->start, start->end);
    uint64_t argument = 0;
    struct instruction next = {0};
    while (decoder_next(&decoder, &next) && next.flow == FLOW_NEXT)
        if (next.role == ROLE_ADDRESS && next.destination == decoder.architecture->first_argument)
            argument = next.target;
    const char *callee = instruction_is_call(&next) ? imports_callee(bounds, &next) : NULL;
    struct function *found = function_floor(bounds, argument);
    if (g_strcmp0(callee, "__libc_start_main") == 0 && found && found->start == argument &&
        !found->link_name)
        found->link_name = "main";
}

struct bounds *bounds_load(const struct binary *binary, unsigned sources)
{
    return bounds_load_around(binary, sources, NULL);
}

struct bounds *bounds_load_around(const struct binary *binary, unsigned sources,
                                  const GArray *elf_addrs)
{
    struct bounds *bounds = g_new0(struct bounds, 1);
    bounds->binary = binary;
    bounds->symbols = symbols_load(binary, SYMBOLS_OF_CODE);
    if (!(sources & 1 << FROM_SYMBOL))
        bounds->symbols->count = 0;
    bounds->imports = imports_load(binary, bounds->symbols);
    const struct section *section = binary_section(binary, ".eh_frame");
    struct eh_section frames = {0};
    if (section && (sources & 1 << FROM_EH_FRAME))
        frames = (struct eh_section){section->bytes, section->size, .address = section->elf_addr};

    g_autoptr(GArray) setbacks = g_array_new(FALSE, FALSE, sizeof(struct setback));
    add_described(bounds, sources, &frames, setbacks);
    g_autoptr(GArray) discovered = discovery_run(bounds, sources & 1 << FROM_DISCOVERY, elf_addrs);
    add_discovered(bounds, discovered);
    name_from_unsized_symbols(bounds);
    name_main(bounds);
    cold_parts_join(bounds, &frames, setbacks, elf_addrs);
    binary_trim(binary);
    binary_trim(bounds->symbols->debug_file);
    return bounds;
}

void bounds_free(struct bounds *bounds)
{
    if (!bounds)
        return;
    symbols_free(bounds->symbols);
    g_array_unref(bounds->imports);
    g_free(bounds->functions);
    g_free(bounds->ranks);
    g_free(bounds);
}

const struct function *bounds_find(const struct bounds *bounds, uint64_t elf_addr)
{
    const struct function *function = function_floor(bounds, elf_addr);
    return function && elf_addr < function->end ? function : NULL;
}
