// Signal-safe.
#include "hpcrun/unwind/code_rules.h"

#include "hpcrun/loader/readable.h"
#include "hpcrun/unwind/function_start.h"

#include "libcommon/primitives/signal_safe.h"

enum {
    MOST_INSTRUCTIONS = 4000,
    MOST_GENERATED_INSTRUCTIONS = 500, // they are read anew in each sample
    // How far back a function's start is sought, when the rule depends on it, and when it serves
    // only to recognise recursion.
    FAR_REACH = 64 << 10,
    NEAR_REACH = 4 << 10,
    LARGEST_FUNCTION = 1 << 20,
    LARGEST_SERVED_CODE = 16 << 20, // the server reads all of it, once for each process
};

static struct rule rule_from(uintptr_t start, uintptr_t address)
{
    uintptr_t offset = address - start;
    size_t size =
        offset < LARGEST_FUNCTION ? readable_bytes(start, offset + LONGEST_INSTRUCTION) : 0;
    return rule_from_prologue((const uint8_t *)start, size, offset);
}

struct rule code_rule_from_start(const struct site *site)
{
    return rule_from(site_function(site), site->address);
}

static struct inference look_ahead(const struct position *position, unsigned limit)
{
    return rule_from_epilogue(position->registers.pc, !position->is_interrupted, limit,
                              readable_bytes);
}

// Hand-written assembly may call without aligning its frame. But that is also how a wrong start
// shows, or a call that never returns, so both readings have to agree on it.
static struct rule reconcile(const struct position *position, struct rule from_start,
                             struct rule ahead)
{
    if (!from_start.kind)
        return ahead.flags & RETURN_IN_REGISTER && !position->is_interrupted ? NO_RULE : ahead;
    bool is_confirmed = ahead.kind && ahead.cfa_offset == from_start.cfa_offset &&
                        !(from_start.flags & RETURN_IN_REGISTER);
    return position->is_interrupted || rule_suits_call(from_start) || is_confirmed ? from_start
                                                                                   : NO_RULE;
}

void code_rules_describe(const struct position *position, const struct mapping *mapping,
                         struct site *site)
{
    struct inference ahead =
        look_ahead(position, mapping ? MOST_INSTRUCTIONS : MOST_GENERATED_INSTRUCTIONS);
    site->rule = ahead.is_sure ? ahead.rule : NO_RULE;
    if (!mapping)
        return;
    uintptr_t behind = site->address - mapping->bias - mapping->binary->code.start;
    uintptr_t reach = ahead.is_sure ? NEAR_REACH : FAR_REACH;
    uintptr_t start = function_start_find(
        site->address, site->address - (behind < reach ? behind : reach), readable_bytes);
    site->into_function = start ? site->address - start : 0;
    if (!ahead.is_sure)
        site->rule = reconcile(position, start ? code_rule_from_start(site) : NO_RULE, ahead.rule);
}

static struct rule from_served_start(const struct mapping *mapping, uintptr_t address,
                                     bool *is_pending)
{
    struct loaded_binary *binary = mapping->binary;
    if (binary->code.size > LARGEST_SERVED_CODE)
        return NO_RULE;
    const struct bounds_table *starts = bounds_ask(&binary->functions, SYSERV_QUERY, binary->file);
    const uint64_t *start =
        starts ? bounds_record_before(starts, 1, address - mapping->bias) : NULL;
    *is_pending = !starts;
    return start ? rule_from(mapping->bias + *start, address) : NO_RULE;
}

struct rule code_rule_otherwise(enum second_reading reading, const struct position *position,
                                const struct mapping *mapping, const struct site *site,
                                bool *is_pending)
{
    struct rule rule = NO_RULE;
    if (reading == READ_FROM_SERVED_START)
        rule = from_served_start(mapping, site->address, is_pending);
    else if (site->rule.kind && reading == READ_AHEAD)
        rule = look_ahead(position, MOST_INSTRUCTIONS).rule;
    else if (site->rule.kind && site->into_function)
        rule = code_rule_from_start(site);
    return position->is_interrupted || rule_suits_call(rule) ? rule : NO_RULE;
}
