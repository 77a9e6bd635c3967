#include "libcommon/binary/code/jump_tables.h"

#include "libcommon/binary/address_search.h"

// How far to look, in instructions. The limits keep the work linear in the size of the code.
enum { NEAR = 24, BRANCH_REACH = 1024, HOIST_REACH = 16384, MAX_CASES = 65536 };

// A jump to base + (entry << shift), with the entry taken from a table.
struct dispatch {
    uint64_t table, base;
    uint32_t jump, count; // 0 if no range check tells the count
    uint8_t entry_size, shift;
    bool is_signed;
};

// The instructions that run just before a jump, latest first; step 0 is the jump itself.
struct trail {
    const struct code *code;
    uint32_t indexes[NEAR];
    struct operation operations[NEAR];
    unsigned length;
};

static uint32_t branch_to(const struct code *code, uint32_t index)
{
    uint64_t elf_addr = code->items[index].elf_addr;
    for (uint32_t distance = 1; distance < BRANCH_REACH; distance++) {
        uint32_t sides[] = {index - distance, index + distance};
        for (int i = 0; i < 2; i++)
            if (sides[i] < code->count && code->items[sides[i]].target == elf_addr &&
                instruction_is_branch(&code->items[sides[i]]))
                return sides[i];
    }
    return NO_INSTRUCTION;
}

static uint32_t predecessor(const struct code *code, uint32_t index)
{
    uint32_t before = index - 1;
    while (before < index && index - before < NEAR && code->items[before].role == ROLE_PADDING)
        before--;
    bool falls_in = before < index && instruction_continues(&code->items[before]) &&
                    !instruction_is_call(&code->items[before]);
    return falls_in ? before : branch_to(code, index);
}

// The operation at `step`, or NULL if the trail is lost before that.
static const struct operation *trail_at(struct trail *trail, unsigned step)
{
    const struct code *code = trail->code;
    for (; trail->length <= step && step < NEAR; trail->length++) {
        uint32_t *index = &trail->indexes[trail->length];
        if (trail->length)
            *index = predecessor(code, index[-1]);
        if (*index == NO_INSTRUCTION)
            return NULL;
        trail->operations[trail->length] = code_describe(code, *index);
    }
    return step < trail->length ? &trail->operations[step] : NULL;
}

static bool is_copy(const struct operation *operation)
{
    return operation->kind == OPERATION_SUM && operation->base != NO_REGISTER &&
           operation->index == NO_REGISTER && operation->value == 0;
}

// The step that computed what `*name` holds at `step`, looking through copies. If there is none it
// returns 0, and `*name` is the register that held the value when the trail began.
static unsigned find_origin(struct trail *trail, unsigned step, uint8_t *name)
{
    for (const struct operation *operation; (operation = trail_at(trail, ++step));) {
        if (operation->destination != *name)
            continue;
        if (!is_copy(operation))
            return step;
        *name = operation->base;
    }
    return 0;
}

// The address in a register at `step`, or 0. It may have been set long before, outside a loop.
static uint64_t address_in(struct trail *trail, unsigned step, uint8_t name, bool far)
{
    const struct instruction *items = trail->code->items;
    unsigned origin = find_origin(trail, step, &name);
    if (origin && items[trail->indexes[origin]].role == ROLE_ADDRESS)
        return items[trail->indexes[origin]].target;
    uint32_t from = trail->indexes[step];
    for (uint32_t i = from - 1; far && !origin && i < from && from - i < HOIST_REACH; i--)
        if (items[i].role == ROLE_ADDRESS && items[i].destination == name)
            return items[i].target;
    return 0;
}

static bool match_load(struct trail *trail, unsigned step, struct dispatch *dispatch)
{
    struct operation load = trail->operations[step];
    if (load.kind != OPERATION_LOAD || load.index == NO_REGISTER || load.size == 0 || load.size > 8)
        return false;
    uint64_t table = 0;
    if (load.base != NO_REGISTER) {
        table = address_in(trail, step, load.base, false);
        if (!table && load.shift == 0)
            table = address_in(trail, step, load.index, false);
        if (!table && !(table = address_in(trail, step, load.base, true)))
            return false;
    }
    dispatch->table = table + load.value;
    dispatch->entry_size = load.size;
    dispatch->is_signed = load.is_signed;
    return true;
}

static bool match_sum(struct trail *trail, unsigned step, struct dispatch *dispatch)
{
    struct operation sum = trail->operations[step];
    if (sum.kind != OPERATION_SUM || sum.base == NO_REGISTER || sum.index == NO_REGISTER)
        return false;
    const uint8_t terms[] = {sum.index, sum.base};
    for (int i = 0; i < 2; i++) {
        uint8_t entry = terms[i];
        unsigned origin = find_origin(trail, step, &entry);
        if (origin && match_load(trail, origin, dispatch)) {
            dispatch->base = address_in(trail, step, terms[1 - i], true);
            dispatch->shift = sum.shift;
            dispatch->is_signed |= sum.is_signed;
            return dispatch->base != 0;
        }
    }
    return false;
}

static uint32_t checked_count(struct trail *trail)
{
    bool checked = false;
    const struct operation *operation;
    for (unsigned step = 1; (operation = trail_at(trail, step)); step++) {
        const struct instruction *instruction = &trail->code->items[trail->indexes[step]];
        if (instruction->flow == FLOW_BRANCH && instruction->role != ROLE_RANGE_CHECK)
            return 0;
        checked |= instruction->flow == FLOW_BRANCH;
        if (checked && operation->kind == OPERATION_COMPARE)
            return operation->value < MAX_CASES ? operation->value + 1 : 0;
    }
    return 0;
}

static bool match_dispatch(const struct code *code, uint32_t jump, struct dispatch *dispatch)
{
    struct trail trail = {.code = code, .indexes = {jump}};
    const struct operation *operation = trail_at(&trail, 0);
    if (!operation)
        return false;
    uint8_t name = operation->base;
    unsigned step = is_copy(operation) ? find_origin(&trail, 0, &name) : 0;
    *dispatch = (struct dispatch){.jump = jump};
    if (!match_load(&trail, step, dispatch) && !match_sum(&trail, step, dispatch))
        return false;
    dispatch->count = checked_count(&trail);
    return true;
}

// Without a range check, a table ends at `limit` or at the first entry that is no instruction.
static void read_cases(struct jump_tables *tables, const struct code *code,
                       const struct dispatch *dispatch, uint64_t limit)
{
    struct cursor in = binary_cursor_at(code->binary, dispatch->table);
    in.size = MIN(in.size, limit - dispatch->table);
    uint64_t sign = (uint64_t)dispatch->is_signed << (dispatch->entry_size * 8 - 1);
    for (uint32_t i = 0; i < (dispatch->count ? dispatch->count : MAX_CASES); i++) {
        const uint8_t *bytes = cursor_take(&in, dispatch->entry_size);
        if (!bytes)
            return;
        uint64_t entry = 0;
        memcpy(&entry, bytes, dispatch->entry_size);
        uint64_t target = dispatch->base + (((entry ^ sign) - sign) << dispatch->shift);
        struct table_case found = {tables->count, code_starting_at(code, target)};
        if (found.instruction != NO_INSTRUCTION)
            g_array_append_val(tables->cases, found);
        else if (!dispatch->count)
            return;
    }
}

static void read_tables(struct jump_tables *tables, const struct code *code,
                        const struct dispatch *dispatches, guint count)
{
    for (guint first = 0, end; first < count; first = end) {
        const struct dispatch *widest = &dispatches[first];
        for (end = first; end < count && dispatches[end].table == widest->table; end++)
            if (dispatches[end].count > widest->count)
                widest = &dispatches[end];
        guint case_count = tables->cases->len;
        read_cases(tables, code, widest, end < count ? dispatches[end].table : UINT64_MAX);
        if (tables->cases->len == case_count)
            continue;
        for (guint i = first; i < end; i++) {
            struct table_jump jump = {dispatches[i].jump, tables->count};
            g_array_append_val(tables->jumps, jump);
        }
        tables->count++;
    }
}

void jump_tables_find(struct jump_tables *tables, const struct code *code)
{
    *tables = (struct jump_tables){.jumps = g_array_new(FALSE, FALSE, sizeof(struct table_jump)),
                                   .cases = g_array_new(FALSE, FALSE, sizeof(struct table_case))};
    g_autoptr(GArray) dispatches = g_array_new(FALSE, FALSE, sizeof(struct dispatch));
    for (uint32_t i = 0; i < code->count; i++) {
        struct dispatch dispatch;
        if (code->items[i].flow == FLOW_INDIRECT_JUMP && !code->items[i].target &&
            match_dispatch(code, i, &dispatch))
            g_array_append_val(dispatches, dispatch);
    }
    g_array_sort(dispatches, address_compare);
    read_tables(tables, code, (const struct dispatch *)dispatches->data, dispatches->len);
}

void jump_tables_release(struct jump_tables *tables)
{
    g_array_unref(tables->jumps);
    g_array_unref(tables->cases);
}
