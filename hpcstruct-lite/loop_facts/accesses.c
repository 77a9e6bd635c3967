#include "hpcstruct-lite/loop_facts/accesses.h"

#include "hpcstruct-lite/loop_facts/dry_run.h"

#include <stdlib.h>

enum {
    JUMP_BYTES = 128, // from this stride on, every access needs a new pair of cache lines
    STEP_BYTES = 32,  // an outer loop that is unrolled or vectorised takes several elements
    MAX_LEVELS = 3,   // that are searched for a loop to swap with
    MAX_DISTANCE = 8, // in iterations, over which a dependence still stalls the loop
    MAX_PAIRED = 256, // accesses, beyond which they are not compared with each other
    MAX_CHECKS = 10,  // of overlap at run time, beyond which compilers give up
    UNOPTIMISED_SPILLS = 4,
};

struct walk {
    enum stride stride;
    uint64_t bytes; // of a constant one
};

static const struct access *access_at(const struct dry_run *run, guint index)
{
    return &g_array_index(run->accesses, struct access, index);
}

// An unrolled loop, or one that uses several members of a struct, fills its step with several
// accesses. So those of one array are judged together.
static struct walk walk_of(const struct dry_run *run, const struct access *access)
{
    if (!access->is_regular)
        return (struct walk){.stride = STRIDE_INDIRECT};
    if (!distance_is_constant(access->step))
        return (struct walk){.stride = STRIDE_RUN_TIME};
    int64_t step = llabs(access->step), size = access->effect->memory.size;
    if (step <= size)
        return (struct walk){step ? STRIDE_UNIT : STRIDE_NONE, step};
    int64_t offsets[MAX_PAIRED], covered = 0, nearest = step;
    unsigned count = 0;
    for (guint i = 0; i < MIN(run->accesses->len, MAX_PAIRED); i++) {
        const struct access *other = access_at(run, i);
        int64_t distance = (int64_t)(other->address - access->address);
        if (other->step != access->step || distance <= -step || distance >= step)
            continue;
        unsigned same = 0;
        offsets[count] = (distance + step) % step;
        while (offsets[same] != offsets[count])
            same++;
        if (same < count)
            continue;
        covered += other->effect->memory.size;
        nearest = MIN(nearest, offsets[count] ?: step);
        count++;
    }
    if (covered >= step)
        return (struct walk){STRIDE_UNIT, size};
    return (struct walk){STRIDE_CONSTANT, count && step % nearest == 0 && step / nearest == count
                                              ? nearest
                                              : step / MAX(covered / MAX(size, 1), 1)};
}

static bool jumps(struct walk walk)
{
    return walk.stride == STRIDE_RUN_TIME ||
           (walk.stride == STRIDE_CONSTANT && walk.bytes >= JUMP_BYTES);
}

// A transposition jumps in either order, and gains nothing from the swap.
static bool gains_by_swap(const struct dry_run *inner, const struct walk *walks,
                          const struct dry_run *outer)
{
    unsigned cured = 0, jumping_after = 0;
    for (guint i = 0; i < inner->accesses->len; i++) {
        const struct access *access = access_at(outer, i);
        bool is_near = access->is_regular && distance_is_constant(access->step) &&
                       llabs(access->step) <= MIN(STEP_BYTES, 4 * access->effect->memory.size);
        cured += jumps(walks[i]) && is_near && access->step;
        jumping_after += !is_near;
    }
    return cured > 2 * jumping_after;
}

// As in a Gauss-Seidel sweep, where each row needs the one before it.
static bool is_read_next(const struct dry_run *outer, const struct access *store)
{
    for (guint i = 0; i < MIN(outer->accesses->len, MAX_PAIRED); i++) {
        const struct access *load = access_at(outer, i);
        if (load->effect->memory.is_read && load->address + load->step == store->address)
            return true;
    }
    return false;
}

static bool has_separate_rows(const struct dry_run *inner, const struct dry_run *outer)
{
    bool has_store = false;
    for (guint i = 0; i < inner->accesses->len; i++) {
        const struct access *access = access_at(outer, i);
        if (!access->effect->memory.is_written || !access_at(inner, i)->step)
            continue;
        if (!access->is_regular || !access->step || is_read_next(outer, access))
            return false;
        has_store = true;
    }
    return has_store;
}

static void examine_outer_loops(const struct nest *nest, uint32_t loop, const struct dry_run *run,
                                const struct walk *walks, struct loop_facts *facts)
{
    bool has_jump = false;
    for (guint i = 0; i < run->accesses->len; i++)
        has_jump |= jumps(walks[i]);
    unsigned levels = has_jump ? MAX_LEVELS : !!(facts->flags & LOOP_RECURS);
    uint32_t outer = nest->forest->loops[loop].parent;
    for (unsigned level = 1; level <= levels && outer != NO_LOOP; level++) {
        if (nest->instructions[outer] > MAX_NEST_INSTRUCTIONS)
            return;
        AUTO(dry_run_release) struct dry_run around;
        dry_run(&around, nest, outer, loop);
        for (guint i = 0; i < run->accesses->len; i++)
            if (around.accesses->len != run->accesses->len ||
                access_at(&around, i)->instruction != access_at(run, i)->instruction)
                return;
        if (level == 1 && has_separate_rows(run, &around))
            facts->flags |= LOOP_HAS_ROWS;
        if (has_jump && gains_by_swap(run, walks, &around)) {
            facts->flags |= LOOP_IS_MISNESTED;
            facts->swap_levels = level;
            return;
        }
        outer = nest->forest->loops[outer].parent;
    }
}

static uint32_t dependence(const struct access *store, const struct access *load)
{
    if (!load->effect->memory.is_read || load->step != store->step || !load->is_regular)
        return 0;
    if (store->step == 0)
        return load->address == store->address && load->instruction < store->instruction
                   ? LOOP_REDUCES
                   : 0;
    for (uint64_t distance = 1; distance <= MAX_DISTANCE; distance++)
        if (load->address + distance * load->step == store->address)
            return LOOP_RECURS;
    return 0;
}

// Whether it is the first access to its array, and through a pointer.
static bool starts_array(const struct dry_run *run, guint index)
{
    const struct access *access = access_at(run, index);
    for (guint i = 0; i < index; i++)
        if (distance_is_constant((int64_t)(access_at(run, i)->address - access->address)))
            return false;
    return access->step != 0;
}

static uint32_t find_obstacles(const struct nest *nest, const struct dry_run *run)
{
    uint32_t flags = 0, arrays = 0, stores = 0;
    bool reloads = false;
    for (guint i = 0; i < MIN(run->accesses->len, MAX_PAIRED); i++) {
        const struct access *access = access_at(run, i);
        const struct memory_operand *memory = &access->effect->memory;
        if (!uses_vector_register(access->effect) || nest_is_on_stack(nest, memory))
            continue;
        arrays += starts_array(run, i);
        stores += memory->is_written && access->step;
        // A value that is read again through a pointer is one that a store might have changed.
        reloads |= memory->is_read && !access->step && memory->base != NO_REGISTER;
        for (guint k = 0; memory->is_written && k < MIN(run->accesses->len, MAX_PAIRED); k++)
            flags |= dependence(access, access_at(run, k));
    }
    stores = MIN(stores, arrays);
    uint32_t checks = stores * (arrays - stores) + stores * (stores - !!stores) / 2;
    return flags | ((stores && reloads) || checks > MAX_CHECKS ? LOOP_MAY_ALIAS : 0);
}

void accesses_examine(const struct nest *nest, uint32_t loop, struct loop_facts *facts,
                      uint8_t *strides)
{
    if (nest->instructions[loop] > MAX_NEST_INSTRUCTIONS || facts->branches > MAX_BRANCHES ||
        nest->forest->loops[loop].is_irreducible)
        return;
    AUTO(dry_run_release) struct dry_run run;
    dry_run(&run, nest, loop, loop);
    facts->flags |= (run.reduces ? LOOP_REDUCES : 0) | (run.recurs ? LOOP_RECURS : 0);
    if (!nest->semantics->knows_addresses)
        return;
    facts->flags |= LOOP_HAS_STRIDES;
    g_autofree struct walk *walks = g_new0(struct walk, run.accesses->len);
    for (guint i = 0; i < run.accesses->len; i++) {
        const struct access *access = access_at(&run, i);
        if (nest_is_on_stack(nest, &access->effect->memory)) {
            facts->spills++;
            continue;
        }
        walks[i] = walk_of(&run, access);
        // What follows from an inner loop's results looks irregular, whether or not it is.
        if (walks[i].stride == STRIDE_INDIRECT && nest->has_inner[loop])
            continue;
        strides[access->instruction] = walks[i].stride + 1;
        facts->strides[walks[i].stride]++;
        if (access->effect->memory.is_read && walks[i].stride != STRIDE_NONE)
            facts->flags |= LOOP_READS_ARRAYS;
        if (walks[i].stride == STRIDE_CONSTANT)
            facts->stride_bytes = MAX(facts->stride_bytes, walks[i].bytes);
    }
    // Without optimisation every variable lives in the frame, even the loop's counter.
    if (nest->has_frame_pointer && !run.carries_register && facts->spills >= UNOPTIMISED_SPILLS &&
        4 * facts->spills >= facts->instructions)
        facts->flags |= LOOP_IS_UNOPTIMISED;
    if (nest->has_inner[loop])
        return;
    facts->flags |= find_obstacles(nest, &run);
    examine_outer_loops(nest, loop, &run, walks, facts);
}
