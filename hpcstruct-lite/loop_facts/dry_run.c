#include "hpcstruct-lite/loop_facts/dry_run.h"

#include "libcommon/binary/math_library.h"
#include "libcommon/primitives/hash.h"

// The first iteration only settles the values that lag behind others.
enum { ITERATIONS = 4, MAX_SLOTS = 128, VECTOR_COUNT = REGISTER_COUNT - FIRST_VECTOR };
// A floating-point value is carried by a vector register or, as across a call, by the stack.
enum { MAX_SPILLS = 16, CARRIER_COUNT = VECTOR_COUNT + MAX_SPILLS, NO_CARRIER = CARRIER_COUNT };

// Which carriers, as they were after the first iteration, a value was computed from.
struct lineage {
    uint64_t copied;   // unchanged
    uint64_t summed;   // only as a reduction would
    uint64_t computed; // in any other way
};

struct state {
    uint64_t read_only; // general registers that this iteration may not have written yet
    struct lineage lineage[CARRIER_COUNT];
    uint64_t values[REGISTER_COUNT + MAX_SLOTS]; // the registers, then the slots
};

struct runner {
    struct dry_run *run;
    const struct nest *nest;
    uint32_t loop, watched, iteration;
    GArray *order; // of the loop's nodes, each before all that it leads to but by a back edge
    uint64_t slots[MAX_SLOTS];   // addresses that integers are stored at
    uint64_t spills[MAX_SPILLS]; // and those on the stack that vector registers are
    uint32_t slot_count, spill_count, next_access;
    uint64_t seed;
    uint64_t inherited, written; // general registers
    uint64_t escaped;            // lineage that reached memory, away from the stack
};

static uint64_t scramble(uint64_t word)
{
    return hash_mix(hash_mix(UINT64_C(0x5851f42d4c957f2d), word), UINT64_C(0x14057b7ef767814f));
}

static uint64_t random_value(struct runner *runner)
{
    return scramble(~runner->seed++);
}

static void list_nodes(struct runner *runner, uint32_t node)
{
    const struct nest *nest = runner->nest;
    const struct graph *graph = nest->graph;
    nest->position[node] = 1;
    for (uint32_t edge = graph->first_successor[node]; edge < graph->first_successor[node + 1];
         edge++) {
        uint32_t next = graph->successors[edge];
        if (!nest->position[next] && loop_holds(nest->forest, runner->loop, next))
            list_nodes(runner, next);
    }
    g_array_prepend_val(runner->order, node);
}

static uint64_t read_register(struct runner *runner, const struct state *state, uint8_t number)
{
    if (number == NO_REGISTER)
        return 0;
    runner->inherited |= state->read_only & UINT64_C(1) << number;
    return state->values[number];
}

static void write_register(struct runner *runner, struct state *state, uint8_t number,
                           uint64_t value, struct lineage lineage)
{
    state->values[number] = value;
    state->read_only &= ~(UINT64_C(1) << number);
    runner->written |= UINT64_C(1) << number;
    if (operand_is_vector(number))
        state->lineage[number - FIRST_VECTOR] = lineage;
}

static void clobber(struct runner *runner, struct state *state, uint64_t registers)
{
    for (; registers; registers &= registers - 1)
        write_register(runner, state, __builtin_ctzll(registers), random_value(runner),
                       (struct lineage){0});
}

static uint32_t find_slot(const struct runner *runner, uint64_t address)
{
    uint32_t slot = 0;
    while (slot < runner->slot_count && runner->slots[slot] != address)
        slot++;
    return slot;
}

// A slot holds the difference from what its address started with, so all states begin with 0.
static uint64_t load(const struct runner *runner, const struct state *state, uint64_t address)
{
    uint32_t slot = find_slot(runner, address);
    return scramble(address) +
           (slot < runner->slot_count ? state->values[REGISTER_COUNT + slot] : 0);
}

// The places that matter are the same in every iteration, so the first one finds them.
static void store(struct runner *runner, struct state *state, uint64_t address, uint64_t value)
{
    uint32_t slot = find_slot(runner, address);
    if (slot == runner->slot_count && (runner->iteration || slot == MAX_SLOTS))
        return;
    runner->slots[slot] = address;
    runner->slot_count = MAX(runner->slot_count, slot + 1);
    state->values[REGISTER_COUNT + slot] = value - scramble(address);
}

static uint64_t compute(struct runner *runner, const struct state *state,
                        const struct effect *effect, uint64_t address)
{
    uint64_t result = effect->rule == RULE_PRODUCT;
    for (unsigned i = 0; i < effect->source_count; i++) {
        uint8_t source = effect->sources[i];
        uint64_t value = source == OPERAND_CONSTANT ? (uint64_t)effect->constant
                         : source == OPERAND_MEMORY ? load(runner, state, address)
                                                    : read_register(runner, state, source);
        if (effect->rule == RULE_SUM || (effect->rule == RULE_DIFFERENCE && i == 0))
            result += value;
        else if (effect->rule == RULE_DIFFERENCE || effect->rule == RULE_NEGATION)
            result -= value;
        else
            result = effect->rule == RULE_PRODUCT ? result * value : scramble(result ^ value);
    }
    return effect->rule == RULE_ADDRESS   ? address
           : effect->rule == RULE_UNKNOWN ? random_value(runner)
                                          : result;
}

static bool stores_vector_register(const struct effect *effect)
{
    return effect->destination == OPERAND_MEMORY && effect->source_count &&
           operand_is_vector(effect->sources[0]);
}

// The carrier that an instruction's memory operand is, or NO_CARRIER.
static uint32_t find_spill(struct runner *runner, const struct effect *effect, uint64_t address)
{
    if (!nest_is_on_stack(runner->nest, &effect->memory))
        return NO_CARRIER;
    uint32_t spill = 0;
    while (spill < runner->spill_count && runner->spills[spill] != address)
        spill++;
    if (spill == runner->spill_count) {
        if (spill == MAX_SPILLS || !stores_vector_register(effect))
            return NO_CARRIER;
        runner->spills[runner->spill_count++] = address;
    }
    return VECTOR_COUNT + spill;
}

static struct lineage trace(const struct state *state, const struct effect *effect, uint32_t spill)
{
    struct lineage result = {0};
    for (unsigned i = 0; i < effect->source_count; i++) {
        uint8_t operand = effect->sources[i];
        uint32_t carrier = operand_is_vector(operand)  ? (uint32_t)operand - FIRST_VECTOR
                           : operand == OPERAND_MEMORY ? spill
                                                       : NO_CARRIER;
        if (carrier == NO_CARRIER)
            continue;
        struct lineage source = state->lineage[carrier];
        bool is_float =
            effect->arithmetic == ARITHMETIC_SCALAR || effect->arithmetic == ARITHMETIC_VECTOR;
        result.computed |= source.computed;
        if (!(effect->accumulators & 1 << i))
            result.computed |= source.summed | (is_float ? source.copied : 0);
        else
            result.summed |= source.summed | (is_float ? source.copied : 0);
        result.copied |= is_float ? 0 : source.copied;
    }
    return result;
}

static uint64_t ancestors(struct lineage lineage)
{
    return lineage.copied | lineage.summed | lineage.computed;
}

static void watch(struct runner *runner, const struct effect *effect, uint32_t instruction,
                  uint64_t address)
{
    GArray *accesses = runner->run->accesses;
    if (runner->iteration == 0)
        g_array_append_vals(accesses, &(struct access){effect, .instruction = instruction}, 1);
    struct access *access = &g_array_index(accesses, struct access, runner->next_access++);
    int64_t step = (int64_t)(address - access->address);
    access->is_regular = step == access->step && !effect->gathers;
    access->step = step;
    access->address = address;
}

static void run_block(struct runner *runner, struct state *state, uint32_t block)
{
    const struct nest *nest = runner->nest;
    const struct effect *effect = nest_effects(nest, block);
    bool is_watched = nest->forest->innermost[block] == runner->watched;
    for (uint32_t i = 0; i < nest_block_length(nest, block); i++, effect++) {
        const struct memory_operand *memory = &effect->memory;
        uint64_t address = read_register(runner, state, memory->base) + memory->displacement +
                           read_register(runner, state, memory->index) * memory->scale;
        if (is_watched && effect_accesses_memory(effect))
            watch(runner, effect, nest->graph->first_instruction[block] + i, address);
        uint64_t value = compute(runner, state, effect, address);
        uint32_t spill = find_spill(runner, effect, address);
        struct lineage lineage = trace(state, effect, spill), argument = state->lineage[0];
        clobber(runner, state, effect->clobbers);
        // Of other functions it is not known whether they take and return a float.
        const char *callee = nest_callee(nest, graph_first(nest->graph, block) + i);
        if (callee && math_function_has_vector_version(callee))
            state->lineage[0].computed = ancestors(argument);
        if (effect->destination < REGISTER_COUNT)
            write_register(runner, state, effect->destination, value, lineage);
        if (effect->destination != OPERAND_MEMORY)
            continue;
        if (spill != NO_CARRIER)
            state->lineage[spill] = lineage;
        if (!stores_vector_register(effect))
            store(runner, state, address, value);
        else if (is_watched &&
                 (!nest->semantics->knows_addresses ||
                  g_array_index(runner->run->accesses, struct access, runner->next_access - 1)
                      .step))
            runner->escaped |= runner->iteration ? ancestors(lineage) : 0;
    }
}

// An inner loop runs an unknown number of times, so nothing that it writes is known after it.
static void forget_inner(struct runner *runner, struct state *state, uint32_t block)
{
    const struct effect *effects = nest_effects(runner->nest, block);
    for (uint32_t i = 0; i < nest_block_length(runner->nest, block); i++)
        clobber(runner, state,
                effects[i].clobbers |
                    (effects[i].destination < REGISTER_COUNT ? UINT64_C(1) << effects[i].destination
                                                             : 0));
}

// An inner loop ends when its counter reaches its limit, and compilers compute on from that value.
static void reach_limit(const struct nest *nest, struct state *state, uint32_t block)
{
    uint32_t length = nest_block_length(nest, block);
    const struct effect *effects = nest_effects(nest, block), *test = effects + length - 1;
    while (test > effects && test->rule != RULE_COMPARISON)
        test--;
    if (test->rule != RULE_COMPARISON || test->source_count != 2)
        return;
    for (const struct effect *effect = effects; effect < test; effect++) {
        for (unsigned i = 0; i < 2 && effect->destination < FIRST_VECTOR; i++) {
            uint8_t limit = test->sources[1 - i];
            if (effect->destination == test->sources[i] && limit != OPERAND_MEMORY)
                state->values[effect->destination] =
                    limit == OPERAND_CONSTANT ? (uint64_t)test->constant : state->values[limit];
        }
    }
}

static bool ends_inner_loop(const struct runner *runner, uint32_t block)
{
    const struct graph *graph = runner->nest->graph;
    const struct loop_forest *forest = runner->nest->forest;
    uint32_t loop = forest->innermost[block], first = graph->first_successor[block];
    if (loop == runner->loop || graph->first_successor[block + 1] != first + 2)
        return false;
    uint32_t one = graph->successors[first], other = graph->successors[first + 1];
    uint32_t header = forest->loops[loop].header;
    return (one == header || other == header) &&
           !loop_holds(forest, loop, one == header ? other : one);
}

// Takes `*from` over instead of copying it, if nothing else needs it.
static void join(struct runner *runner, struct state **into, struct state **from, bool is_last)
{
    const struct state *state = *from;
    if (!*into && is_last) {
        *into = g_steal_pointer(from);
        return;
    }
    if (!*into) {
        *into = g_new(struct state, 1);
        **into = *state;
        return;
    }
    (*into)->read_only |= state->read_only;
    for (uint32_t i = 0; i < REGISTER_COUNT + runner->slot_count; i++)
        if ((*into)->values[i] != state->values[i])
            (*into)->values[i] = random_value(runner);
    for (uint32_t i = 0; i < VECTOR_COUNT + runner->spill_count; i++) {
        (*into)->lineage[i].copied |= state->lineage[i].copied;
        (*into)->lineage[i].summed |= state->lineage[i].summed;
        (*into)->lineage[i].computed |= state->lineage[i].computed;
    }
}

// `states` holds, by position, what each node starts with. The header's is left for the next round.
static void iterate(struct runner *runner, struct state **states)
{
    const struct nest *nest = runner->nest;
    const struct graph *graph = nest->graph;
    runner->next_access = 0;
    states[0]->read_only = UINT32_MAX;
    for (uint32_t at = 0; at < runner->order->len; at++) {
        uint32_t node = g_array_index(runner->order, uint32_t, at);
        g_autofree struct state *state = g_steal_pointer(&states[at]);
        bool is_skipped =
            runner->watched == runner->loop && nest->forest->innermost[node] != runner->loop;
        if (node < graph->block_count)
            (is_skipped ? forget_inner : run_block)(runner, state, node);
        if (node < graph->block_count && ends_inner_loop(runner, node))
            reach_limit(nest, state, node);
        for (uint32_t edge = graph->first_successor[node]; edge < graph->first_successor[node + 1];
             edge++) {
            uint32_t position = nest->position[graph->successors[edge]];
            if (position == 1 || position > at + 1)
                join(runner, &states[position - 1], &state,
                     edge + 1 == graph->first_successor[node + 1]);
        }
    }
}

static void find_cycles(const struct runner *runner, const struct state *state)
{
    uint64_t sums = 0, used = runner->escaped;
    for (uint32_t i = 0; i < CARRIER_COUNT; i++) {
        uint64_t self = UINT64_C(1) << i;
        runner->run->recurs |= (state->lineage[i].computed & self) != 0;
        if (state->lineage[i].summed & self) {
            sums |= self;
            used |= ancestors(state->lineage[i]) & ~self;
        }
    }
    runner->run->reduces |= sums != 0;
    // A running sum that is stored, or goes into another, is needed at every step.
    runner->run->recurs |= (sums & used) != 0;
}

void dry_run(struct dry_run *run, const struct nest *nest, uint32_t loop, uint32_t watched)
{
    *run = (struct dry_run){.accesses = g_array_new(FALSE, FALSE, sizeof(struct access))};
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    struct runner runner = {run, nest, loop, watched, .order = order};
    list_nodes(&runner, nest->forest->loops[loop].header);
    for (uint32_t at = 0; at < order->len; at++)
        nest->position[g_array_index(order, uint32_t, at)] = at + 1;
    g_autofree struct state **states = g_new0(struct state *, order->len);
    states[0] = g_new0(struct state, 1);
    for (uint32_t i = 0; i < REGISTER_COUNT; i++)
        states[0]->values[i] = random_value(&runner);
    for (; runner.iteration < ITERATIONS && states[0]; runner.iteration++) {
        for (uint32_t i = 0; runner.iteration == 1 && i < CARRIER_COUNT; i++)
            states[0]->lineage[i] = (struct lineage){.copied = UINT64_C(1) << i};
        iterate(&runner, states);
        if (states[0])
            find_cycles(&runner, states[0]);
    }
    run->carries_register = (uint32_t)(runner.inherited & runner.written);
    g_free(states[0]);
    for (uint32_t at = 0; at < order->len; at++)
        nest->position[g_array_index(order, uint32_t, at)] = 0;
}

void dry_run_release(struct dry_run *run)
{
    g_array_unref(run->accesses);
}
