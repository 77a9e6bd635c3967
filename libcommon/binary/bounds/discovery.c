// A function can only start where the code before it does not run on. Such a place is a start for
// certain if it is called. Otherwise it is one if no branch of a function passes over it, and it
// looks the part.
#include "libcommon/binary/bounds/discovery.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/address_sort.h"
#include "libcommon/binary/bounds/evidence.h"

enum { LANDING_PAD_LENGTH = 4 }; // in instructions
// A search of all gaps at once knows every call, but takes 14 bytes of memory for each of code.
enum { MOST_AT_ONCE = 2 << 20, PIECES_RESIDENT = 128 };

// What is worked out for each instruction.
struct spot {
    uint32_t region;     // the last certain start at or before it
    int32_t crossings;   // of branches within a function, from the instruction before to this one
    uint64_t far_source; // a jump that comes here from another region, or 0
    bool follows_stop, is_start, is_tail_called;
    bool in_frame; // its function has opened a frame before, as far as can be told
};

struct discovery {
    const struct bounds *bounds;
    const struct code *code;
    const struct instruction *items;
    const uint8_t *marks;
    struct spot *spots;
    uint32_t count;
    bool knows_branches; // the first round, which counts only conditional branches, is over
};

static bool is_aligned(const struct discovery *search, uint32_t index)
{
    return search->items[index].elf_addr % FUNCTION_ALIGNMENT == 0;
}

static bool has_prologue(const struct discovery *search, uint32_t index)
{
    index += search->items[index].role == ROLE_ENTRY_MARK && index + 1 < search->count;
    return search->items[index].role == ROLE_OPENS_FRAME;
}

// A pointer to code is one to a function, unless it is one to a label. Data holds many of those,
// so a pointer there counts only once it is known that no branch passes over its target.
static bool is_pointed_to(const struct discovery *search, uint32_t index, bool stopped)
{
    uint8_t marks = search->marks[index];
    if (marks & MARK_CASE)
        return false;
    if (!is_aligned(search, index))
        return stopped && (marks & MARK_TAKEN) && !(marks & MARK_JUMPED_TO);
    const struct instruction *before = &search->items[index - (index > 0)];
    if (!stopped && !instruction_is_call(before) && before->role != ROLE_PADDING)
        return false;
    bool is_clear = stopped && search->knows_branches && search->spots[index].crossings == 0;
    return (marks & MARK_TAKEN) || (is_clear && (marks & MARK_STORED));
}

// Padding ends at an aligned address, so a single nop that starts at one belongs to the code.
static bool is_leading_nop(const struct discovery *search, uint32_t index)
{
    return is_aligned(search, index) && index + 1 < search->count &&
           search->items[index + 1].role != ROLE_PADDING && !is_aligned(search, index + 1) &&
           search->items[index].length <= sizeof(uint32_t) &&
           !(search->marks[index + 1] & MARK_CERTAIN);
}

static void survey(struct discovery *search)
{
    bool stopped = true, in_frame = false;
    for (uint32_t i = 0, region = 0; i < search->count; i++) {
        const struct instruction *instruction = &search->items[i];
        struct spot *spot = &search->spots[i];
        uint8_t marks = search->marks[i];
        spot->is_start = (marks & MARK_CERTAIN) || is_pointed_to(search, i, stopped);
        spot->region = region = spot->is_start ? i : region;
        if (instruction->role == ROLE_PADDING && !spot->is_start && !is_leading_nop(search, i))
            continue;
        spot->follows_stop = stopped;
        bool is_unreached = stopped && !(marks & (MARK_JUMPED_TO | MARK_CASE));
        if (spot->is_start || spot->is_tail_called || (is_unreached && is_aligned(search, i)))
            in_frame = false;
        spot->in_frame = in_frame |= instruction->role == ROLE_OPENS_FRAME;
        stopped = !instruction_continues(instruction) || (marks & MARK_FINAL);
    }
}

// Optimising for size, Clang also makes tail calls of conditional branches.
static bool is_linked_exit(const struct discovery *search, uint32_t source)
{
    return !search->spots[source].in_frame && search->items[source].role == ROLE_LINKED_JUMP;
}

static bool is_tail_call(const struct discovery *search, const struct transfer *transfer)
{
    uint32_t source = transfer->source, target = transfer->target;
    if (!search->spots[target].follows_stop)
        return false;
    if (search->items[source].flow != FLOW_JUMP)
        return is_linked_exit(search, source);
    if (code_follows_epilogue(search->code, source))
        return true;
    if (search->spots[source].in_frame)
        return false;
    if (search->items[source].role == ROLE_LINKED_JUMP)
        return true;
    // Assembly jumps over the padding before a loop.
    bool is_next = search->items[target].elf_addr - instruction_end(&search->items[source]) <
                   FUNCTION_ALIGNMENT;
    return has_prologue(search, target) || (is_aligned(search, target) && !is_next);
}

// Where the compiler does not align functions, only this tells a tail call from a jump to a label.
static bool leaves_for_function(const struct discovery *search, const struct transfer *transfer)
{
    uint32_t source = transfer->source, target = transfer->target;
    const struct spot *spots = search->spots;
    if (source == NO_INSTRUCTION || !spots[target].follows_stop)
        return false;
    bool is_far = spots[source].region != spots[target].region;
    if (search->items[source].flow == FLOW_JUMP && code_follows_epilogue(search->code, source))
        return true;
    return !spots[source].in_frame && (search->items[source].role == ROLE_LINKED_JUMP ||
                                       (is_far && has_prologue(search, target)));
}

static void count_crossings(struct discovery *search, const GArray *transfers)
{
    struct spot *spots = search->spots;
    for (uint32_t i = 0; i <= search->count; i++)
        spots[i].far_source = spots[i].crossings = 0;
    for (guint i = 0; i < transfers->len; i++) {
        const struct transfer *transfer = &g_array_index(transfers, struct transfer, i);
        uint32_t source = transfer->source, target = transfer->target;
        spots[target].is_tail_called |= leaves_for_function(search, transfer);
        if (source == NO_INSTRUCTION || spots[source].region != spots[target].region) {
            spots[target].far_source = MAX(spots[target].far_source, transfer->source_addr);
        } else if (search->knows_branches ? !is_tail_call(search, transfer)
                                          : search->items[source].flow == FLOW_BRANCH) {
            spots[MIN(source, target) + 1].crossings++;
            spots[MAX(source, target) + 1].crossings--;
        }
    }
    for (uint32_t i = 1; i < search->count; i++)
        spots[i].crossings += spots[i - 1].crossings;
}

// A landing pad is reached by no jump. It saves the exception and goes off to the clean-up code.
static bool is_like_landing_pad(const struct discovery *search, uint32_t index)
{
    uint8_t before = search->items[index - 1].flow;
    if (before != FLOW_RETURN && before != FLOW_JUMP && before != FLOW_INDIRECT_JUMP)
        return true;
    uint32_t i = index;
    while (i + 1 < search->count && i - index < LANDING_PAD_LENGTH &&
           search->items[i].flow == FLOW_NEXT)
        i++;
    if (search->items[i].flow != FLOW_JUMP)
        return false;
    uint32_t target = code_holding(search->code, search->items[i].target);
    return target != NO_INSTRUCTION && !search->spots[target].is_start;
}

static bool is_among(uint32_t registers, uint8_t name)
{
    return name != NO_REGISTER && (registers >> name & 1);
}

// Whether the code uses registers as only the middle of a function may.
static bool needs_a_frame(const struct discovery *search, uint32_t index)
{
    const struct architecture *architecture = architecture_of(search->code->binary);
    uint32_t meaningless = architecture->meaningless_at_entry;
    for (uint32_t i = index; i < MIN(index + LANDING_PAD_LENGTH, search->count); i++) {
        if (search->items[i].flow != FLOW_NEXT || search->items[i].role == ROLE_OPENS_FRAME)
            break;
        struct operation operation = code_describe(search->code, i);
        bool reads = operation.kind == OPERATION_SUM || operation.kind == OPERATION_LOAD;
        if (is_among(architecture->callee_saved, operation.destination) ||
            (reads && is_among(meaningless, operation.base)))
            return true;
        if (operation.destination != NO_REGISTER)
            meaningless &= ~(1U << operation.destination);
    }
    return false;
}

// A piece holds too few functions to tell, but calls many.
static bool calls_unaligned(const struct discovery *search)
{
    uint32_t calls = 0, unaligned = 0;
    for (uint32_t i = 0; i < search->count; i++) {
        bool is_call = search->items[i].flow == FLOW_CALL;
        calls += is_call;
        unaligned += is_call && search->items[i].target % sizeof(uint64_t) != 0;
    }
    return unaligned > calls / 4;
}

// A bit for each offset from the usual alignment at which this binary's functions often start.
static unsigned usual_offsets(const struct discovery *search)
{
    if (search->bounds->is_piecewise)
        return calls_unaligned(search) ? UINT_MAX : 1;
    uint32_t counts[FUNCTION_ALIGNMENT] = {0}, total = 0;
    for (uint32_t i = 0; i < search->count; i++) {
        if (search->marks[i] & MARK_CALLED) {
            counts[search->items[i].elf_addr % FUNCTION_ALIGNMENT]++;
            total++;
        }
    }
    unsigned offsets = 1;
    for (unsigned i = 1; i < FUNCTION_ALIGNMENT; i++)
        offsets |= (unsigned)(counts[i] > total / (2 * FUNCTION_ALIGNMENT) + 1) << i;
    return offsets;
}

static bool looks_like_start(const struct discovery *search, uint32_t index, unsigned offsets)
{
    uint64_t elf_addr = search->items[index].elf_addr, far_source = search->spots[index].far_source;
    if (search->marks[index] & (MARK_TAKEN | MARK_STORED) || search->spots[index].is_tail_called)
        return true;
    // A cold part that pushes arguments seems to have a prologue, and may be aligned by chance.
    if (has_prologue(search, index) &&
        (!far_source || (is_aligned(search, index) && far_source < elf_addr)))
        return true;
    if (!far_source && needs_a_frame(search, index))
        return false;
    // A jump from further back is a cold part that returns to its function.
    if (search->items[index - 1].role == ROLE_PADDING)
        return !far_source || far_source > elf_addr;
    return (offsets >> elf_addr % FUNCTION_ALIGNMENT & 1) && !far_source &&
           !is_like_landing_pad(search, index);
}

static void accept_hot_starts(struct discovery *search)
{
    unsigned offsets = usual_offsets(search);
    for (uint32_t i = 1; i < search->count; i++) {
        struct spot *spot = &search->spots[i];
        if (!spot->is_start && spot->follows_stop && spot->crossings == 0 &&
            !(search->marks[i] & MARK_CASE))
            spot->is_start = looks_like_start(search, i, offsets);
    }
}

static GArray *list_functions(const struct discovery *search)
{
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(struct function));
    struct function *function = NULL;
    for (uint32_t i = 0; i < search->count; i++) {
        const struct instruction *instruction = &search->items[i];
        if (search->spots[i].is_start) {
            struct function next = {.start = instruction->elf_addr, .source = FROM_DISCOVERY};
            g_array_append_val(functions, next);
            function = &g_array_index(functions, struct function, functions->len - 1);
        }
        if (function && (search->spots[i].is_start || instruction->role != ROLE_PADDING))
            function->end = instruction_end(instruction);
    }
    return functions;
}

static uint64_t start_of_function_at(const struct discovery *search, const GArray *functions,
                                     uint64_t elf_addr)
{
    const struct function *function = bounds_find(search->bounds, elf_addr);
    if (!function)
        function =
            ADDRESS_FLOOR((const struct function *)functions->data, functions->len, elf_addr);
    return function ? function->start : 0;
}

// Cold parts lie together before the hot code, in the order of their functions and unaligned. A new
// one begins where the jumps start to come from another function.
static void accept_cold_starts(struct discovery *search)
{
    g_autoptr(GArray) functions = list_functions(search);
    uint64_t owner = 0;
    for (uint32_t i = 0; i < search->count; i++) {
        struct spot *spot = &search->spots[i];
        if (spot->far_source <= search->items[i].elf_addr)
            continue;
        uint64_t source = start_of_function_at(search, functions, spot->far_source);
        bool follows_call = i && instruction_is_call(&search->items[i - 1]);
        if (source != owner && spot->crossings == 0 && (spot->follows_stop || follows_call))
            spot->is_start = true;
        owner = source;
    }
}

static void search_gaps(GArray *functions, const struct bounds *bounds, const struct gap *gaps,
                        size_t gap_count)
{
    AUTO(evidence_release) struct evidence evidence;
    evidence_gather(&evidence, bounds, gaps, gap_count);
    g_autofree struct spot *spots = g_new0(struct spot, evidence.code.count + 1);
    struct discovery search = {.bounds = bounds,
                               .code = &evidence.code,
                               .items = evidence.code.items,
                               .marks = evidence.marks,
                               .spots = spots,
                               .count = evidence.code.count};
    survey(&search);
    count_crossings(&search, evidence.transfers);
    search.knows_branches = true;
    survey(&search);
    count_crossings(&search, evidence.transfers);
    accept_hot_starts(&search);
    accept_cold_starts(&search);
    g_autoptr(GArray) found = list_functions(&search);
    g_array_append_vals(functions, found->data, found->len);
}

// The functions that have a name, or lead to that of main, matter to the code that calls them.
static GArray *with_named_places(const GArray *elf_addrs, const struct bounds *bounds)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_array_append_vals(places, elf_addrs->data, elf_addrs->len);
    g_array_append_vals(places, &bounds->binary->entry, 1);
    for (size_t i = 0; i < bounds->symbols->count; i++)
        if (bounds->symbols->items[i].size == 0)
            g_array_append_val(places, bounds->symbols->items[i].elf_addr);
    address_sort(places);
    return places;
}

// The first address from `at` on that is to be searched.
static uint64_t next_place(const GArray *places, uint64_t at)
{
    if (!places)
        return at;
    const uint64_t *all = (const uint64_t *)places->data;
    size_t next = at ? ADDRESS_RANK(all, places->len, at - 1) : 0;
    return next < places->len ? all[next] : UINT64_MAX;
}

static void search_pieces(GArray *functions, const struct bounds *bounds, const GArray *gaps,
                          const GArray *elf_addrs)
{
    g_autoptr(GArray) places = elf_addrs ? with_named_places(elf_addrs, bounds) : NULL;
    size_t searched = 0;
    for (guint i = 0; i < gaps->len; i++) {
        const struct gap *gap = &g_array_index(gaps, struct gap, i);
        for (uint64_t at = gap->start; (at = next_place(places, at)) < gap->end;) {
            struct gap piece = gap_piece_at(bounds->binary, gap, at);
            search_gaps(functions, bounds, &piece, 1);
            at = piece.end;
            if (++searched % PIECES_RESIDENT == 0)
                binary_trim(bounds->binary);
        }
    }
}

GArray *discovery_run(struct bounds *bounds, bool unnamed_too, const GArray *elf_addrs)
{
    g_autoptr(GArray) gaps = gaps_list(bounds);
    uint64_t size = 0;
    for (guint i = 0; i < gaps->len; i++)
        size += g_array_index(gaps, struct gap, i).end - g_array_index(gaps, struct gap, i).start;
    bounds->is_piecewise = size > MOST_AT_ONCE;
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(struct function));
    if (bounds->is_piecewise)
        search_pieces(functions, bounds, gaps, elf_addrs);
    else
        search_gaps(functions, bounds, (const struct gap *)gaps->data, gaps->len);
    for (guint i = 0; i < functions->len && !unnamed_too; i++) {
        struct function *function = &g_array_index(functions, struct function, i);
        if (!symbols_at(bounds->symbols, function->start))
            function->end = function->start;
    }
    return functions;
}
