// Signal-safe.
#include "hpcrun/unwind/variables.h"

#include "hpcrun/unwind/unwinder.h"

#include "libcommon/primitives/signal_safe.h"

bool static_variable_at(struct thread *thread, uintptr_t address, struct static_variable *variable)
{
    const struct mapping *mapping =
        thread->unwinder ? unwinder_mapping(thread->unwinder, address) : NULL;
    if (!mapping || mapping->binary->role == ROLE_HPCRUN)
        return false;
    uint64_t elf_addr = address - mapping->bias;
    const struct bounds_table *table =
        bounds_await(&mapping->binary->variables, SYSERV_QUERY_VAR, mapping->binary->file);
    const uint64_t *record = table ? bounds_record_before(table, 2, elf_addr) : NULL;
    if (!record || elf_addr - record[0] >= record[1])
        return false;
    *variable = (struct static_variable){mapping->binary->module, record[0], record[1]};
    return true;
}
