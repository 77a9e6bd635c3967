// Signal-safe, but for its start.
#include "hpcrun/unwind/site.h"

#include "hpcrun/loader/readable.h"
#include "hpcrun/unwind/code_rules.h"
#include "hpcrun/unwind/landing.h"

#include <dwarf.h>
#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum {
    PROLOGUE_SIZE = 64,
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

static bool ends_fiber(uintptr_t pc)
{
    return is_readable(pc, FIBER_EXIT_SIZE) && is_fiber_exit((const uint8_t *)pc) &&
           call_before(pc) == NOT_A_CALL;
}

bool is_return_address(uintptr_t address)
{
    return call_before(address) != NOT_A_CALL || address == coroutine_exit ||
           returns_from_signal(address) || ends_fiber(address);
}

bool mapping_unwind_tables(const struct mapping *mapping, struct eh_section *frames,
                           struct eh_index *index)
{
    const struct loaded_binary *binary = mapping->binary;
    uintptr_t header = mapping->bias + binary->eh_index.start,
              entries = mapping->bias + binary->eh_segment.start;
    *frames =
        (struct eh_section){(const uint8_t *)entries, binary->eh_segment.size, .address = entries};
    return eh_index_parse(
        &(struct eh_section){(const uint8_t *)header, binary->eh_index.size, .address = header},
        index);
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

static bool describe_by_table(const struct position *position, const struct mapping *mapping,
                              struct site *site)
{
    struct eh_section frames;
    struct eh_index index;
    struct fde fde;
    bool is_loaded = mapping_unwind_tables(mapping, &frames, &index) &&
                     eh_frame_find(&frames, &index, site->address, &fde);
    if (!is_loaded && !debug_frame_find(mapping, site->address, &fde))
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
        site->rule = code_rule_from_start(site);
    site->is_plain = make_plain(&site->rule);
    return is_loaded || site->rule.kind != RULE_GENERAL; // libunwind is shown only .eh_frame
}

static bool is_entry_point(const struct position *position)
{
    return position->registers.sp + ENTRY_POINT_STACK - (uintptr_t)__libc_stack_end <=
           2 * ENTRY_POINT_STACK;
}

static void describe_by_code(const struct position *position, const struct mapping *mapping,
                             struct site *site)
{
    if (returns_from_signal(position->registers.pc))
        site->rule.kind = RULE_SIGNAL;
    else if (mapping && (is_entry_point(position) || ends_fiber(position->registers.pc)))
        site->rule.kind = RULE_OUTERMOST;
    else if (!mapping && position->is_interrupted && !is_readable(position->registers.pc, 1))
        site->rule = ENTRY_RULE; // a call through a bad pointer, which the program handles
    else
        code_rules_describe(position, mapping, site);
}

void site_describe(const struct position *position, const struct mapping *mapping,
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
        (mapping && position->registers.sp == (uintptr_t)__libc_stack_end))
        site->rule.kind = RULE_OUTERMOST;
    else if (!mapping || !describe_by_table(position, mapping, site))
        describe_by_code(position, mapping, site);
}
