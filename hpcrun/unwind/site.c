// Signal-safe, but for its start.
#include "hpcrun/unwind/site.h"

#include "hpcrun/loader/readable.h"
#include "hpcrun/unwind/landing.h"

#include <dwarf.h>
#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum {
    STUB_INSTRUCTIONS = 20, // a PLT entry, the start-up code of a library, the end of a function
    MOST_INSTRUCTIONS = 500,
    PROLOGUE_SIZE = 64,
    LARGEST_FUNCTION = 1 << 20,
    ENTRY_POINT_STACK = 32, // what the first code of a process pushes
};

extern void *__libc_stack_end;
static uintptr_t coroutine_exit;

void sites_start(void)
{
    static uintptr_t stack[16];
    ucontext_t context = {.uc_stack = {.ss_sp = stack, .ss_size = sizeof stack}};
    makecontext(&context, sites_start, 0);
    coroutine_exit = coroutine_return_address(&context);
}

enum call_kind call_before(uintptr_t return_address)
{
    uint8_t code[LONGEST_CALL] = {0};
    size_t size = sizeof code;
    if (!is_readable(return_address - size,
                     size)) { // generated code may start its page with a call
        size = return_address - page_floor(return_address);
        if (size > sizeof code || !is_readable(return_address, 1))
            return NOT_A_CALL;
    }
    memcpy(code + sizeof code - size, (const void *)(return_address - size), size);
    return call_ending(code);
}

static bool returns_from_signal(uintptr_t pc)
{
    return is_readable(pc, SIGNAL_RETURN_SIZE) && is_signal_return((const uint8_t *)pc);
}

bool is_return_address(uintptr_t address)
{
    return call_before(address) != NOT_A_CALL || address == coroutine_exit ||
           returns_from_signal(address);
}

bool mapping_unwind_tables(const struct mapping *mapping, struct eh_section *frames,
                           struct eh_index *index)
{
    const struct loaded_binary *binary = mapping->binary;
    uintptr_t header = mapping->bias + binary->eh_index.start,
              entries = mapping->bias + binary->eh_segment.start;
    *frames = (struct eh_section){(const uint8_t *)entries, binary->eh_segment.size, entries};
    return eh_index_parse(
        &(struct eh_section){(const uint8_t *)header, binary->eh_index.size, header}, index);
}

static bool make_plain(struct rule *rule)
{
    if (!(rule->flags & FP_SAVED))
        rule->fp_offset = rule->return_offset;
    return rule->kind == RULE_COMPACT && !(rule->flags & ~FP_SAVED) &&
           (rule->cfa_base == DWARF_SP || rule->cfa_base == DWARF_FP) &&
           rule->fp_offset <= rule->return_offset && rule->return_offset <= -(int)sizeof(uintptr_t);
}

// Hand-written assembly, such as OpenBLAS's kernels, often has an entry that only marks its bounds.
static bool omits_its_frame(const struct fde *fde)
{
    for (struct cursor program = fde->program; cursor_left(&program);)
        if (cursor_u8(&program) != DW_CFA_nop)
            return false;
    size_t size = MIN(fde->end - fde->start, PROLOGUE_SIZE);
    return prologue_moves_sp((const uint8_t *)fde->start, readable_bytes(fde->start, size));
}

static struct rule rule_from_start(const struct site *site)
{
    uintptr_t start = site_function(site), offset = site->into_function;
    size_t size =
        offset < LARGEST_FUNCTION ? readable_bytes(start, offset + LONGEST_INSTRUCTION) : 0;
    return rule_from_prologue((const uint8_t *)start, size, offset);
}

static bool describe_by_table(const struct position *position, const struct mapping *mapping,
                              struct site *site)
{
    struct eh_section frames;
    struct eh_index index;
    struct fde fde;
    if (!mapping_unwind_tables(mapping, &frames, &index) ||
        !eh_frame_find(&frames, &index, site->address, &fde))
        return false;
    site->into_function = site->address - fde.start;
    if (fde.is_signal_frame &&
        (site->role == ROLE_LIBC || returns_from_signal(position->registers.pc)))
        site->rule.kind = RULE_SIGNAL;
    else if (fde.start == coroutine_exit) // it goes on to the coroutine's successor
        site->rule.kind = RULE_OUTERMOST;
    else
        site->rule = rule_from_table(&fde, site->address);
    if (site->rule.kind == RULE_LANDING && !landing_has_begun(position->registers.pc, fde.end))
        site->rule.kind = RULE_COMPACT;
    if (site->rule.kind == RULE_COMPACT && omits_its_frame(&fde))
        site->rule = rule_from_start(site);
    site->is_plain = make_plain(&site->rule);
    return true;
}

// A caller's frame is aligned, and holds its return address. A rule that says otherwise was read
// from the wrong start, or past a call that never returns.
static struct rule if_possible(const struct position *position, struct rule rule)
{
    bool possible =
        position->is_interrupted || !(rule.cfa_offset % 16 || rule.flags & RETURN_IN_REGISTER);
    return possible ? rule : (struct rule){.kind = RULE_NONE};
}

static struct rule look_ahead(const struct position *position, unsigned limit)
{
    return if_possible(position, rule_from_epilogue(position->registers.pc, limit, readable_bytes));
}

struct rule rule_ahead_of(const struct position *position)
{
    return look_ahead(position, MOST_INSTRUCTIONS);
}

static bool describe_by_bounds(const struct position *position, const struct mapping *mapping,
                               struct site *site)
{
    const struct bounds_table *functions = binary_table(mapping->binary, TABLE_FUNCTIONS);
    const uint64_t *function =
        functions ? bounds_record_before(functions, 1, site->address - mapping->bias) : NULL;
    if (function) {
        site->into_function = site->address - mapping->bias - *function;
        site->rule = if_possible(position, rule_from_start(site));
    }
    return functions;
}

static bool is_entry_point(const struct position *position)
{
    return position->registers.sp + ENTRY_POINT_STACK - (uintptr_t)__libc_stack_end <=
           2 * ENTRY_POINT_STACK;
}

// The server is spared the stubs that every module has.
static bool describe_by_code(const struct position *position, const struct mapping *mapping,
                             struct site *site)
{
    if (returns_from_signal(position->registers.pc))
        site->rule.kind = RULE_SIGNAL;
    else if (mapping && is_entry_point(position))
        site->rule.kind = RULE_OUTERMOST;
    else if (mapping)
        site->rule = look_ahead(position, STUB_INSTRUCTIONS);
    else if (position->is_interrupted && !is_readable(position->registers.pc, 1))
        site->rule = ENTRY_RULE; // a call through a bad pointer, which the program handles
    bool is_final = site->rule.kind || !mapping || describe_by_bounds(position, mapping, site);
    if (!site->rule.kind)
        site->rule = rule_ahead_of(position);
    return is_final;
}

bool site_describe(const struct position *position, const struct mapping *mapping,
                   struct site *site)
{
    uintptr_t address = position_address(position);
    if (mapping && !mapping_holds_code(mapping, address))
        mapping = NULL; // a program may also generate code in its own data
    *site = (struct site){
        .address = address,
        .role = mapping ? mapping->binary->role : ROLE_PROGRAM,
        .is_unloadable = mapping && mapping->confirmed != CONFIRMED_FOR_GOOD,
        .is_generated = !mapping,
    };
    // Some tables call an entry point the outermost frame only from its second instruction on.
    if (position->registers.pc == coroutine_exit ||
        (mapping && position->registers.sp == (uintptr_t)__libc_stack_end)) {
        site->rule.kind = RULE_OUTERMOST;
        return true;
    }
    return (mapping && describe_by_table(position, mapping, site)) ||
           describe_by_code(position, mapping, site);
}
