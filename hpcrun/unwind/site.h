// What a walk needs to know about one address of code: the interrupted instruction, or the last
// byte of a call.
// Signal-safe.
#pragma once

#include "hpcrun/loader/modules.h"
#include "hpcrun/unwind/rule.h"

struct site {
    uintptr_t address; // in the process
    struct rule rule;
    uint32_t into_function; // from its start; 0 where that is unknown
    uint8_t role;           // enum role
    // From tables, by sp or fp alone. Both its offsets can be read, and they lie in this order:
    // `fp_offset`, `return_offset`, the CFA.
    bool is_plain;
    bool is_unloadable; // its module has to be confirmed
    bool is_generated;  // in no module
};

// The same for all sites of a function, and 0 for generated code.
static inline uintptr_t site_function(const struct site *site)
{
    return site->is_generated ? 0 : site->address - site->into_function;
}

// Where a frame stands.
struct position {
    struct registers registers;
    bool is_interrupted; // at `pc` itself, not in a call that returns there
};

static inline uintptr_t position_address(const struct position *position)
{
    return position->registers.pc - !position->is_interrupted;
}

void sites_start(void);

// `mapping` holds the position, or is NULL.
void site_describe(const struct position *position, const struct mapping *mapping,
                   struct site *site);

// The kind of call that returns to `return_address`, which may be anything.
enum call_kind call_before(uintptr_t return_address);
// Whether a function can return there: behind a call, or to code that the system sets up.
bool is_return_address(uintptr_t address);

// The module's unwind tables, in process addresses. False if it has none.
bool mapping_unwind_tables(const struct mapping *mapping, struct eh_section *frames,
                           struct eh_index *index);
