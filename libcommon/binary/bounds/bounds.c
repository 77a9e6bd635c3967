#include "libcommon/binary/bounds/bounds.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/address_sort.h"
#include "libcommon/binary/bounds/cold_parts.h"
#include "libcommon/binary/bounds/discovery.h"
#include "libcommon/binary/bounds/imports.h"
#include "libcommon/binary/code/code.h"

// Makes `found`, whose bounds may overlap, the functions. A function that starts inside another
// takes over from there if it has a symbol, and is dropped if not.
static void settle(struct bounds *bounds, GArray *found)
{
    address_sort(found);
    struct function *functions = (struct function *)found->data, *last = NULL;
    const struct section *section = NULL;
    size_t count = 0;
    for (guint i = 0; i < found->len; i++) {
        struct function next = functions[i];
        if (!section || next.start - section->elf_addr >= section->size)
            section = binary_section_at(bounds->binary, next.start);
        if (!section || !section_is_code(section) || next.end <= next.start)
            continue;
        next.end = MIN(next.end, section->elf_addr + section->size);
        if (last && next.start == last->start) {
            last->lsda = MAX(last->lsda, next.lsda);
            if (last->source != FROM_PLT && next.source <= FROM_SYMBOL)
                last->end = MAX(last->end, next.end);
            continue;
        }
        if (last && next.start < last->end) {
            if (next.source > FROM_SYMBOL)
                continue;
            next.end = MAX(next.end, last->end);
            last->end = next.start;
        }
        next.owner = count;
        next.next_part = NO_FUNCTION;
        last = &functions[count++];
        *last = next;
    }
    g_array_set_size(found, count);
    bounds->functions = functions;
    bounds->count = count;
}

static void add_symbols(GArray *found, const struct symbols *symbols)
{
    for (size_t i = 0; i < symbols->count; i++) {
        const struct symbol *symbol = &symbols->items[i];
        struct function function = {.start = symbol->elf_addr,
                                    .end = symbol->elf_addr + symbol->size,
                                    .link_name = symbol->name,
                                    .source = FROM_SYMBOL};
        g_array_append_val(found, function);
    }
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

static void add_frames(GArray *found, GArray *setbacks, const struct binary *binary,
                       const struct eh_section *frames)
{
    struct fde fde;
    struct setback next = {0};
    for (size_t offset = 0; eh_frame_next(frames, &offset, &fde);
         next = (struct setback){offset, fde.start}) {
        if (fde.start < next.previous_start)
            g_array_append_val(setbacks, next);
        struct function function = {.start = start_of_code(binary, &fde),
                                    .end = fde.end,
                                    .lsda = fde.lsda,
                                    .source = FROM_EH_FRAME};
        g_array_append_val(found, function);
    }
}

// A symbol without a size only names a function; its end has come from somewhere else.
static void name_from_unsized_symbols(struct bounds *bounds)
{
    for (size_t i = 0; i < bounds->symbols->count; i++) {
        const struct symbol *symbol = &bounds->symbols->items[i];
        struct function *function =
            symbol->size ? NULL : ADDRESS_FLOOR(bounds->functions, bounds->count, symbol->elf_addr);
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
    struct function *found = ADDRESS_FLOOR(bounds->functions, bounds->count, argument);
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
    binary_trim(binary);
    const struct section *section = binary_section(binary, ".eh_frame");
    struct eh_section frames = {0};
    if (section && (sources & 1 << FROM_EH_FRAME))
        frames = (struct eh_section){section->bytes, section->size, .address = section->elf_addr};

    GArray *found = g_array_new(FALSE, FALSE, sizeof(struct function));
    if (sources & 1 << FROM_PLT)
        imports_add_stubs(bounds, found);
    add_symbols(found, bounds->symbols);
    g_autoptr(GArray) setbacks = g_array_new(FALSE, FALSE, sizeof(struct setback));
    add_frames(found, setbacks, binary, &frames);
    binary_trim(binary);
    settle(bounds, found);
    g_autoptr(GArray) discovered = discovery_run(bounds, sources & 1 << FROM_DISCOVERY, elf_addrs);
    g_array_append_vals(found, discovered->data, discovered->len);
    settle(bounds, found);
    bounds->functions = (struct function *)g_array_free(found, FALSE);
    name_from_unsized_symbols(bounds);
    name_main(bounds);
    cold_parts_join(bounds, &frames, setbacks, elf_addrs);
    binary_trim(binary);
    return bounds;
}

void bounds_free(struct bounds *bounds)
{
    if (!bounds)
        return;
    symbols_free(bounds->symbols);
    g_array_unref(bounds->imports);
    g_free(bounds->functions);
    g_free(bounds);
}

const struct function *bounds_find(const struct bounds *bounds, uint64_t elf_addr)
{
    const struct function *function = ADDRESS_FLOOR(bounds->functions, bounds->count, elf_addr);
    return function && elf_addr < function->end ? function : NULL;
}
