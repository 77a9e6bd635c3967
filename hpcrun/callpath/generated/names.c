// Signal-safe.
#include "hpcrun/callpath/generated/names.h"

#include "hpcrun/loader/readable.h"
#include "hpcrun/state/guarded_read.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/pair_table.h"
#include "libcommon/recording/recording.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

// A region that has more functions than this forgets the oldest, so that no search is long.
enum { REGION_SIZE = 4096, REGION_ENTRIES_MAX = 512 };

struct entry {
    uintptr_t start, size;
    bool has_time;
    uint32_t function; // 0 until it is first needed
    char name[];
};

// A sampled address whose name may still be in a buffer of the runtime's.
struct awaited {
    struct awaited *older;
    uintptr_t address;
    uint64_t code; // that was there
    int64_t seen_ns;
    struct known_function *function;
    bool is_named;
};

struct region {
    struct placing {
        struct placing *older;
        struct entry *entry;
    } * newest;
    struct awaited *awaited;
};

static struct names {
    struct pair_table regions; // by number
    struct pair_table awaited; // by address, and the code and the entry there
    size_t entries_memory;
    struct arena arena;
} names;

static struct region *region_at(uintptr_t address)
{
    struct pair_slot slot = {address / REGION_SIZE, 0, NULL};
    struct region *region = pair_table_find(&names.regions, slot.first, slot.second);
    if (region)
        return region;
    slot.value = arena_allocate(&names.arena, sizeof *region);
    return slot.value && pair_table_add(&names.regions, slot, &names.arena) ? slot.value : NULL;
}

// Code that has been overwritten in part is gone as a whole.
static void drop_overlapped(struct region *region, const struct listed_code *code)
{
    unsigned kept = 0;
    for (struct placing **link = &region->newest; *link;) {
        struct entry *old = (*link)->entry;
        if (old->start < code->start + code->size && code->start < old->start + old->size)
            old->size = 0;
        if (old->size && ++kept < REGION_ENTRIES_MAX)
            link = &(*link)->older;
        else
            *link = (*link)->older;
    }
}

static struct entry *entry_at(const struct region *region, uintptr_t address)
{
    const struct placing *placing = region ? region->newest : NULL;
    while (placing && address - placing->entry->start >= placing->entry->size)
        placing = placing->older;
    return placing ? placing->entry : NULL;
}

static void load_code(void *address_then_code)
{
    uintptr_t *word = address_then_code;
    uint32_t code;
    memcpy(&code, (const void *)*word, sizeof code);
    *word = code;
}

// What follows the address, since runtimes patch the calls themselves. 0 if it is unmapped.
static uint64_t code_at(uintptr_t address)
{
    uintptr_t word = address + 1;
    return is_readable(word, sizeof(uint32_t)) && guarded_read(load_code, &word) ? word : 0;
}

static bool is_mangled(const struct entry *entry)
{
    return strncmp(entry->name, "_Z", 2) == 0;
}

static void give_name(struct awaited *awaited, const struct entry *entry)
{
    recording_name_function(awaited->function, entry->name, is_mangled(entry));
    awaited->is_named = true;
}

// Without a time, the first entry for an address is taken for it unless other code is there now.
static bool is_entry_for(const struct listed_code *code, const struct awaited *awaited)
{
    if (awaited->address - code->start >= code->size)
        return false;
    if (awaited->is_named)
        return code->time_ns && code->time_ns <= awaited->seen_ns;
    uint64_t now = code_at(awaited->address);
    return !now || now == awaited->code || (code->time_ns && code->time_ns <= awaited->seen_ns);
}

static struct entry *new_entry(const struct listed_code *code)
{
    const struct entry *moved =
        code->moved_from ? entry_at(region_at(code->moved_from), code->moved_from) : NULL;
    size_t length = moved ? strlen(moved->name) : code->name_length;
    struct entry *entry = length ? arena_allocate(&names.arena, sizeof *entry + length + 1) : NULL;
    if (entry) {
        *entry = (struct entry){code->start, code->size, code->time_ns, 0};
        memcpy(entry->name, moved ? moved->name : code->name, length);
    }
    return entry;
}

bool names_add(const struct listed_code *code)
{
    size_t region_count = code->size / REGION_SIZE + 1;
    names.entries_memory += sizeof(struct entry) + code->name_length +
                            region_count * (sizeof(struct placing) + sizeof(struct pair_slot));
    if (names.entries_memory > ENTRIES_MEMORY_MAX)
        return false;
    struct entry *entry = new_entry(code);
    for (uintptr_t number = code->start / REGION_SIZE;
         entry && number <= (code->start + code->size - 1) / REGION_SIZE; number++) {
        struct region *region = region_at(number * REGION_SIZE);
        struct placing *placing = arena_allocate(&names.arena, sizeof *placing);
        if (!region || !placing)
            return false;
        drop_overlapped(region, code);
        *placing = (struct placing){region->newest, entry};
        region->newest = placing;
        for (struct awaited *awaited = region->awaited; awaited; awaited = awaited->older)
            if (is_entry_for(code, awaited))
                give_name(awaited, entry);
    }
    return true;
}

static struct awaited *await(struct region *region, uintptr_t address, const struct entry *entry)
{
    uint64_t code = code_at(address);
    struct pair_slot slot = {address, hash_mix(code, (uintptr_t)entry), NULL};
    struct awaited *awaited = pair_table_find(&names.awaited, slot.first, slot.second);
    if (awaited || names.awaited.slots_used >= AWAITED_MAX)
        return awaited;
    slot.value = awaited = arena_allocate(&names.arena, sizeof *awaited);
    struct known_function *function = recording_reserve_function(MODULE_OF_GENERATED_CODE);
    if (!awaited || !function || !pair_table_add(&names.awaited, slot, &names.arena))
        return NULL;
    *awaited = (struct awaited){region->awaited, address, code, clock_now_ns(), function, false};
    region->awaited = awaited;
    if (entry)
        give_name(awaited, entry);
    return awaited;
}

// jitdump files are written through large buffers, so their entry may be an earlier function's.
// Its times set that right later.
uint32_t names_function_at(uintptr_t address)
{
    struct region *region = region_at(address);
    struct entry *entry = entry_at(region, address);
    const struct awaited *awaited =
        region && (!entry || entry->has_time) ? await(region, address, entry) : NULL;
    if (awaited || !entry)
        return awaited ? recording_function_number(awaited->function) : 0;
    if (!entry->function)
        entry->function = recording_add_function(&(struct logical_function){
            entry->name, MODULE_OF_GENERATED_CODE, .is_mangled = is_mangled(entry)});
    return entry->function;
}

bool names_are_awaited(void)
{
    return names.awaited.slots_used;
}

void names_forget(void)
{
    names = (struct names){0};
}
