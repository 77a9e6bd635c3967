// Signal-safe.
#include "hpcrun/unwind/walk.h"

#include "hpcrun/loader/readable.h"
#include "hpcrun/unwind/code_rules.h"
#include "hpcrun/unwind/general.h"
#include "hpcrun/unwind/landing.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

// A step normally leads up the stack. These many may not, which ends any cycle.
enum { MAX_STACK_SWITCHES = 64 };

struct walk {
    struct unwinder *unwinder;
    struct position at;
    const ucontext_t *context; // of the last interrupted frame
    struct window confirmed;   // the unloadable module that was met last
    struct registers *stop;
    uintptr_t stop_sp;
    unsigned switches;
    uint32_t generated_until; // the count of frames after the last one in generated code
    // The frames from the last interrupted one up to this count were all read from their code.
    uint32_t tableless_until;
    struct walk_result result;
    struct general_state general;
};

static bool give_up(struct walk *walk, enum partial_reason reason)
{
    walk->result.partial = true;
    walk->result.reason = reason;
    return false;
}

// Where a walk spends its time: frames whose site is cached and plain, on the thread's own stack.
// True if it has reached the outermost frame.
static inline bool take_plain_steps(struct walk *walk)
{
    struct unwinder *unwinder = walk->unwinder;
    const struct site_cache sites = unwinder->sites;
    const uintptr_t top = MIN(unwinder->memory.own.low + unwinder->memory.own.size, walk->stop_sp);
    struct frame *frame = unwinder->frames + unwinder->frame_count;
    const struct frame *const end = unwinder->frames + unwinder->frame_capacity;
    struct wide_hash hash = walk->result.hash;
    uintptr_t address = position_address(&walk->at), sp = walk->at.registers.sp,
              fp = walk->at.registers.fp;
    if (sp < unwinder->memory.own.low)
        return false;
    const struct site *site = site_cache_find(&sites, address);
    uintptr_t hashed = unwinder->frame_count ? address : address - site->into_function;
    for (; frame < end; site = site_cache_find(&sites, hashed = address)) {
        const struct rule *rule = &site->rule;
        uintptr_t cfa = sp + rule->cfa_offset;
        if (rule->cfa_base == DWARF_FP) {
            cfa = fp + rule->cfa_offset;
            __asm__ volatile(""); // a branch is predicted; a conditional move would be waited for
        }
        uintptr_t return_slot = cfa + rule->return_offset, fp_slot = cfa + rule->fp_offset;
        if (site->is_unloadable && address - walk->confirmed.low >= walk->confirmed.size)
            break;
        // The return slot lies between these two.
        if (!site->is_plain || cfa > top || fp_slot < sp || fp_slot > top)
            break;
        *frame++ = (struct frame){address, sp};
        wide_hash_add(&hash, hashed);
        uintptr_t saved_fp = load_word(fp_slot);
        fp = rule->flags & FP_SAVED ? saved_fp : fp;
        address = code_address(load_word(return_slot)) - 1;
        sp = cfa;
    }
    if (frame != unwinder->frames + unwinder->frame_count)
        walk->at = (struct position){{address + 1, sp, fp}, false};
    bool is_outermost = site->rule.kind == RULE_OUTERMOST && !site->is_unloadable && frame < end;
    if (is_outermost) {
        *frame++ = (struct frame){address, sp};
        wide_hash_add(&hash, hashed);
    }
    unwinder->frame_count = frame - unwinder->frames;
    walk->result.hash = hash;
    return is_outermost;
}

// Hand-written assembly keeps its old sp in any register that it knows its helpers to leave alone.
static bool keeps_interrupted_registers(const struct walk *walk)
{
    return walk->at.is_interrupted || walk->tableless_until == walk->unwinder->frame_count;
}

static bool read_register(const struct walk *walk, unsigned number, uintptr_t *value)
{
    if (number != DWARF_SP && number != DWARF_FP)
        return keeps_interrupted_registers(walk) && walk->context &&
               context_register(walk->context, number, value);
    *value = number == DWARF_SP ? walk->at.registers.sp : walk->at.registers.fp;
    return true;
}

static bool read_frame_pointer(struct walk *walk, const struct rule *rule, struct registers *caller)
{
    if (rule->flags & FP_IN_REGISTER)
        return read_register(walk, rule->fp_offset, &caller->fp);
    const struct registers *now = &walk->at.registers;
    uintptr_t slot = (rule->flags & FP_SAVED_BY_FP ? now->fp : caller->sp) + rule->fp_offset;
    // The tables of a realigned frame do not say when the frame pointer has been restored.
    bool restored = rule->flags & FP_SAVED_BY_FP && (slot < now->sp || slot >= caller->sp);
    caller->fp = now->fp;
    return !(rule->flags & FP_SAVED) || restored ||
           stack_memory_read(&walk->unwinder->memory, slot, &caller->fp);
}

// `*sp` comes in as the CFA.
static bool read_stack_pointer(struct walk *walk, const struct rule *rule, uintptr_t *sp)
{
    if (rule->flags & SP_SAVED)
        return stack_memory_read(&walk->unwinder->memory, *sp + rule->sp_source * sizeof *sp, sp);
    return !(rule->flags & SP_IN_REGISTER) || read_register(walk, rule->sp_source, sp);
}

static bool apply_rule(struct walk *walk, const struct rule *rule, struct registers *caller)
{
    struct stack_memory *memory = &walk->unwinder->memory;
    if (rule->kind != RULE_COMPACT || !read_register(walk, rule->cfa_base, &caller->sp))
        return false;
    caller->sp += rule->cfa_offset;
    if (rule->flags & CFA_IS_LOADED && !stack_memory_read(memory, caller->sp, &caller->sp))
        return false;
    if (rule->flags & FROM_CODE)
        caller->sp += rule->words_above_loaded * sizeof caller->sp;
    if (!(rule->flags & RETURN_IN_REGISTER
              ? read_register(walk, rule->return_offset, &caller->pc)
              : stack_memory_read(memory, caller->sp + rule->return_offset, &caller->pc)))
        return false;
    caller->pc = code_address(caller->pc);
    return read_frame_pointer(walk, rule, caller) && read_stack_pointer(walk, rule, &caller->sp);
}

static bool apply_guess(struct walk *walk, struct rule rule, struct registers *caller)
{
    return apply_rule(walk, &rule, caller) && caller->sp >= walk->at.registers.sp;
}

static bool is_believable(const struct walk *walk, const struct registers *caller)
{
    return site_cache_find(&walk->unwinder->sites, caller->pc - 1)->address ||
           is_return_address(caller->pc);
}

static bool leads_to_caller(struct walk *walk, struct rule rule, struct registers *caller)
{
    return apply_guess(walk, rule, caller) && is_believable(walk, caller);
}

struct retry {
    struct walk *walk;
    const struct site *site;
    struct registers *caller;
    bool has_succeeded, is_pending;
};

static void read_otherwise(void *argument)
{
    struct retry *retry = argument;
    struct walk *walk = retry->walk;
    const struct mapping *mapping = unwinder_mapping(walk->unwinder, retry->site->address);
    for (int i = 0; mapping && i < SECOND_READINGS && !retry->has_succeeded; i++) {
        struct rule rule =
            code_rule_otherwise(i, &walk->at, mapping, retry->site, &retry->is_pending);
        retry->has_succeeded = leads_to_caller(walk, rule, retry->caller);
        if (retry->has_succeeded && i == READ_FROM_SERVED_START)
            site_cache_amend(&walk->unwinder->sites, retry->site->address, rule);
    }
}

static bool find_caller_by_code(struct walk *walk, const struct site *site,
                                struct registers *caller)
{
    uint32_t count = walk->unwinder->frame_count;
    if (walk->at.is_interrupted || walk->tableless_until + 1 == count)
        walk->tableless_until = count;
    if (leads_to_caller(walk, site->rule, caller))
        return true;
    struct retry retry = {walk, site, .caller = caller};
    if (!site->is_generated)
        thread_run_on_own_stack(walk->unwinder->thread, read_otherwise, &retry);
    if (retry.has_succeeded)
        return true;
    // A virtual machine also enters its own code with return addresses that no call has pushed.
    if (apply_guess(walk, FRAME_POINTER_RULE, caller) &&
        (site->is_generated ? is_readable(caller->pc, 1) : is_believable(walk, caller)))
        return true;
    return give_up(walk, retry.is_pending     ? PARTIAL_BUSY
                         : site->is_generated ? PARTIAL_NO_MODULE
                                              : PARTIAL_NO_UNWIND_INFO);
}

static bool find_caller_by_table(struct walk *walk, const struct rule *rule,
                                 struct registers *caller)
{
    if (apply_rule(walk, rule, caller))
        return true;
    if (rule->kind == RULE_COMPACT && (rule->cfa_base == DWARF_SP || rule->cfa_base == DWARF_FP) &&
        !(rule->flags & (RETURN_IN_REGISTER | FP_IN_REGISTER | SP_IN_REGISTER)))
        return give_up(walk, PARTIAL_BAD_STACK);
    enum partial_reason reason;
    return general_step(walk->unwinder, &walk->general, walk->context, &walk->at, caller,
                        &reason) ||
           give_up(walk, reason);
}

static bool find_interrupted_frame(struct walk *walk, struct position *caller)
{
    struct unwinder *unwinder = walk->unwinder;
    const ucontext_t *context = context_of_signal_frame(walk->at.registers.sp);
    uintptr_t first = (uintptr_t)&context->uc_mcontext, word;
    if (!stack_memory_read(&unwinder->memory, first, &word) ||
        !stack_memory_read(&unwinder->memory, first + CONTEXT_REGISTERS_SIZE - sizeof word, &word))
        return give_up(walk, PARTIAL_BAD_STACK);
    *caller = (struct position){registers_of(context), true};
    walk->context = context;
    walk->general.known = 0;
    stack_memory_reach(&unwinder->memory, unwinder->thread, caller->registers.sp);
    return true;
}

// Once the frame pointer is restored the tables are right again, but lead to the handler's first
// instruction, which follows no call.
static bool find_handler_frame(struct walk *walk, struct rule rule, struct position *caller)
{
    rule.kind = RULE_COMPACT;
    bool by_fp = rule.cfa_base == DWARF_FP;
    if (by_fp && !landing_find_handler(walk->unwinder, &walk->at.registers, &caller->registers))
        return find_caller_by_table(walk, &rule, &caller->registers);
    if (!by_fp && !find_caller_by_table(walk, &rule, &caller->registers))
        return false;
    caller->is_interrupted = true;
    walk->context = NULL;
    return true;
}

static bool find_caller(struct walk *walk, const struct site *site, struct position *caller)
{
    const struct rule *rule = &site->rule;
    if (rule->kind == RULE_SIGNAL)
        return find_interrupted_frame(walk, caller);
    if (rule->kind == RULE_LANDING)
        return find_handler_frame(walk, *rule, caller);
    if (rule->kind == RULE_NONE || rule->flags & FROM_CODE)
        return find_caller_by_code(walk, site, &caller->registers);
    return rule->kind != RULE_OUTERMOST && find_caller_by_table(walk, rule, &caller->registers);
}

static bool record_frame(struct walk *walk, const struct site *site)
{
    struct unwinder *unwinder = walk->unwinder;
    if (unwinder->frame_count == unwinder->frame_capacity && !unwinder_grow_frames(unwinder))
        return give_up(walk, PARTIAL_TOO_DEEP);
    bool by_address = unwinder->frame_count && !site->is_generated;
    wide_hash_add(&walk->result.hash, by_address ? site->address : site_function(site));
    unwinder->frames[unwinder->frame_count++] =
        (struct frame){site->address, walk->at.registers.sp};
    if (site->is_generated)
        walk->generated_until = unwinder->frame_count;
    walk->result.has_generated_code |= site->is_generated;
    const struct mapping *mapping =
        site->is_unloadable ? unwinder_mapping(unwinder, site->address) : NULL;
    if (mapping)
        walk->confirmed = (struct window){mapping->start, mapping->end - mapping->start};
    return true;
}

__attribute__((noinline)) static bool take_step(struct walk *walk)
{
    // Some coroutine libraries end their stacks with a return address of 0.
    if (!walk->at.registers.pc && !walk->at.is_interrupted &&
        !window_holds_word(walk->unwinder->memory.own, walk->at.registers.sp))
        return false;
    struct site site;
    struct position caller = {0};
    unwinder_site(walk->unwinder, &walk->at, &site);
    bool enters_generated = site.is_generated && !walk->at.is_interrupted &&
                            walk->unwinder->frame_count != walk->generated_until;
    if (enters_generated && !is_return_address(walk->at.registers.pc))
        return give_up(walk, PARTIAL_BAD_STACK);
    if (!record_frame(walk, &site))
        return false;
    if (walk->stop && walk->at.registers.sp >= walk->stop_sp) {
        *walk->stop = walk->at.registers;
        walk->stop->pc = site.address;
        return false;
    }
    if (!find_caller(walk, &site, &caller))
        return false;
    if (caller.registers.sp <= walk->at.registers.sp && ++walk->switches > MAX_STACK_SWITCHES)
        return give_up(walk, PARTIAL_BAD_STACK);
    walk->at = caller;
    return true;
}

// Between two samples the program pushes the sites out of the processor's cache, and a walk would
// fetch them one after another. Each word that may be a return address starts a fetch at once.
static inline void prefetch_sites(const struct unwinder *unwinder, uintptr_t sp)
{
    enum { REACH = 768 };
    // The next page may be a guard between coroutines' stacks.
    uintptr_t end = MIN(sp + REACH, page_floor(sp) + SMALLEST_PAGE);
    for (uintptr_t at = (sp & -FRAME_ALIGNMENT) + sizeof at;
         at < end && window_holds_word(unwinder->memory.own, at); at += FRAME_ALIGNMENT)
        __builtin_prefetch(site_cache_probe(&unwinder->sites, load_word(at), 0));
}

struct walk_result walk_stack_until(struct unwinder *unwinder, const struct registers *start,
                                    const ucontext_t *context, struct registers *stop)
{
    struct walk walk; // not zeroed as a whole: the general unwinder's registers are most of it
    walk.unwinder = unwinder;
    walk.at = (struct position){*start, true};
    walk.context = context;
    walk.stop = stop;
    walk.stop_sp = stop ? stop->sp : UINTPTR_MAX;
    walk.confirmed = (struct window){0};
    walk.switches = walk.generated_until = walk.tableless_until = 0;
    walk.result = (struct walk_result){.hash = WIDE_HASH_EMPTY};
    walk.general.known = 0;

    unwinder->frame_count = 0;
    unwinder->modules.sample++;
    unwinder->memory.other.size = 0;
    if (start->sp < unwinder->memory.own.low)
        stack_memory_reach(&unwinder->memory, unwinder->thread, start->sp);
    if (context)
        prefetch_sites(unwinder, start->sp);
    while (!take_plain_steps(&walk) && take_step(&walk))
        ;
    return walk.result;
}
