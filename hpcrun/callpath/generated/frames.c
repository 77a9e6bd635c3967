// Signal-safe.
#include "hpcrun/callpath/generated/frames.h"

#include "hpcrun/callpath/generated/list_files.h"
#include "hpcrun/callpath/generated/names.h"
#include "hpcrun/state/messages.h"

#include "libcommon/primitives/signal_safe.h"

static struct masked_lock lock; // for the files and the names

// By frame of a thread's last walk.
struct generated_functions {
    uint32_t capacity, numbers[];
};

static size_t size_for(uint32_t capacity)
{
    return sizeof(struct generated_functions) + capacity * sizeof(uint32_t);
}

static void make_room(struct thread *thread, uint32_t capacity)
{
    if (thread->generated && thread->generated->capacity >= capacity)
        return;
    if (thread->generated)
        arena_retire_table(thread->generated, size_for(thread->generated->capacity));
    thread->generated = arena_allocate_table(&thread->arena, size_for(capacity));
    if (thread->generated)
        thread->generated->capacity = capacity;
}

// Only sites in modules are cached.
static bool is_generated(struct unwinder *unwinder, uintptr_t address)
{
    if (site_cache_find(&unwinder->sites, address)->address)
        return false;
    const struct mapping *mapping = unwinder_mapping(unwinder, address);
    return !mapping || !mapping_holds_code(mapping, address);
}

// The names so far would go stale unnoticed, so they go too.
static void read_names(bool is_last)
{
    const char *refused = list_files_read(names_add, is_last);
    if (!refused)
        return;
    names_forget();
    PROCESS_SAY("warning: ", refused,
                " is damaged or too large, so generated code has no names from here on");
}

static void name_frames(void *argument)
{
    struct path_request *request = argument;
    struct unwinder *unwinder = request->unwinder;
    uint32_t *functions = unwinder->thread->generated->numbers;
    for (uint32_t i = 0; i < unwinder->frame_count; i++)
        functions[i] = is_generated(unwinder, unwinder->frames[i].address);
    masked_lock_take(&lock);
    read_names(false);
    for (uint32_t i = 0; i < unwinder->frame_count; i++) {
        if (functions[i]) {
            functions[i] = names_function_at(unwinder->frames[i].address);
            wide_hash_add(&request->key, functions[i]);
        }
    }
    masked_lock_release(&lock);
}

bool generated_observe_frames(struct path_request *request)
{
    struct thread *thread = request->unwinder->thread;
    make_room(thread, request->unwinder->frame_capacity);
    if (thread->generated)
        thread_run_on_own_stack(thread, name_frames, request);
    return thread->generated;
}

frame_number generated_visit(struct path_builder *builder, frame_number number,
                             const struct site *site)
{
    const struct generated_functions *functions = builder->request->unwinder->thread->generated;
    if (!site->is_generated || !functions || !builder->request->has_generated_code)
        return number;
    path_add_logical(builder, number, functions->numbers[number], 0);
    return number - 1;
}

void generated_after_fork(void)
{
    if (lock.plain.state != PLAIN_LOCK_FREE)
        names_forget();
    lock = (struct masked_lock){0};
    list_files_after_fork();
}

bool generated_awaits_names(void)
{
    return names_are_awaited();
}

static void read_last(void *unused)
{
    (void)unused;
    masked_lock_take(&lock);
    read_names(true);
    masked_lock_release(&lock);
}

void generated_read_last_names(void)
{
    if (names_are_awaited() && current_thread)
        thread_run_on_own_stack(current_thread, read_last, NULL);
    else if (names_are_awaited())
        read_last(NULL);
}
