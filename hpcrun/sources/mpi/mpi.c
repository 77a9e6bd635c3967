// Signal-safe.
#include "hpcrun/sources/mpi/mpi.h"

#include "hpcrun/callpath/mpi_frames.h"
#include "hpcrun/callpath/repeats.h"
#include "hpcrun/loader/linkage.h"
#include "hpcrun/runtime/sample.h"
#include "hpcrun/unwind/unwinder.h"
#include "libcommon/recording/recording.h"
#include "libcommon/recording/storage/storage.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum { CALLS, SENT, RECEIVED, METRIC_COUNT };
// Once a thread has so many keyed values, its peers are no longer kept by call path.
enum { KEYED_BY_PATH_MAX = 1 << 16, MEMOS_MAX = 1 << 18 };

struct last_amounts {
    uint64_t key;
    struct keyed_amounts *amounts;
};

struct mpi_site {
    struct thread *thread;
    double *values;
    const struct library *library;
    struct last_amounts size, peer;
    uint32_t node;
};

struct mpi_thread {
    struct pair_table sites, memos;
    struct repeats repeats;
};

static uint32_t first_metric;
static bool counting;
static mpi_redirection *redirection;

// Accepts NULL.
static struct mpi_thread *state_of(struct thread *thread)
{
    if (thread && !thread->sources[SOURCE_MPI])
        thread->sources[SOURCE_MPI] = arena_allocate(&thread->arena, sizeof(struct mpi_thread));
    return thread ? thread->sources[SOURCE_MPI] : NULL;
}

// The path ends in the library's function, where the samples of the same call lie too.
static struct mpi_site *add_site(struct thread *thread, uint32_t caller, const void *function)
{
    const struct mapping *mapping = unwinder_mapping(thread->unwinder, (uintptr_t)function);
    uint32_t node = mapping && mapping->binary
                        ? cct_child(&thread->profile.bundle.tree, caller, mapping->binary->module,
                                    (uintptr_t)function - mapping->bias)
                        : caller;
    double *values = profile_values(&thread->profile, node, first_metric, METRIC_COUNT);
    struct mpi_site *site = values ? arena_allocate(&thread->arena, sizeof *site) : NULL;
    if (!site ||
        !pair_table_add(&state_of(thread)->sites,
                        (struct pair_slot){caller, (uintptr_t)function, site}, &thread->arena))
        return NULL;
    *site = (struct mpi_site){thread, values, .node = node};
    return site;
}

struct mpi_site *hpcrun_mpi_call(const struct registers *here, uint64_t key,
                                 const struct library *library, const void *function)
{
    struct thread *thread = counting ? sample_enter() : NULL;
    struct mpi_thread *state = state_of(thread);
    struct mpi_site *site = NULL;
    struct call_path path =
        state ? call_path_from(thread, here) : (struct call_path){.node = CCT_NONE};
    if (path.node != CCT_NONE)
        site = pair_table_find(&state->sites, path.node, (uintptr_t)function)
                   ?: add_site(thread, path.node, function);
    if (site) {
        site->library = library;
        site->values[CALLS]++;
        repeats_add(&state->repeats, thread, here, key, path, site);
    } else if (thread) {
        thread->profile.stored->lost_samples++;
    }
    sample_leave(thread);
    return site;
}

// A known stack is counted without entering hpcrun, where the timer's samples would be lost.
struct mpi_repeat hpcrun_mpi_call_again(const struct registers *here, uint64_t key,
                                        struct mpi_shortcut *shortcut)
{
    struct thread *thread = current_thread;
    struct mpi_thread *state = thread && sampling_is_on() ? thread->sources[SOURCE_MPI] : NULL;
    const struct repeat *repeat = state ? repeats_find(&state->repeats, here, key) : NULL;
    if (!repeat)
        return (struct mpi_repeat){0};
    struct mpi_site *site = repeat->value;
    site->values[CALLS]++;
    if (shortcut)
        *shortcut = (struct mpi_shortcut){.repeat = repeat,
                                          .counted = {site, site->library},
                                          .calls = &site->values[CALLS],
                                          .current_thread = &current_thread,
                                          .thread = thread,
                                          .holds = &process_holds,
                                          .unloads = &images_unloads,
                                          .unload_count = state->repeats.unload_count};
    return (struct mpi_repeat){site, site->library};
}

__attribute__((noinline)) static void find_amounts(struct mpi_site *site, struct last_amounts *last,
                                                   struct value_key key)
{
    struct thread *thread = thread_enter();
    struct profile *profile = &site->thread->profile;
    bool is_by_path = key.kind != KEY_PEER || profile->keyed.index.slots_used < KEYED_BY_PATH_MAX;
    last->key = key.value;
    last->amounts =
        thread ? profile_keyed_amounts(profile, is_by_path ? site->node : CCT_TOP, key) : NULL;
    sample_leave(thread);
}

static inline void add_amount(struct mpi_site *site, struct last_amounts *last, enum key_kind kind,
                              uint64_t key, uint64_t bytes)
{
    if (!last->amounts || last->key != key)
        find_amounts(site, last, (struct value_key){kind, .value = key});
    if (last->amounts) {
        last->amounts->count++;
        last->amounts->bytes += bytes;
    }
}

void hpcrun_mpi_count(struct mpi_site *site, struct mpi_site *own_site,
                      const struct mpi_message *message)
{
    if (site && site->thread != current_thread)
        site = own_site;
    if (!site)
        return;
    site->values[SENT] += (double)message->sent;
    site->values[RECEIVED] += (double)message->received;
    uint64_t size = MAX(message->sent, message->received);
    add_amount(site, &site->size, KEY_MESSAGE_SIZE, size ? 64 - __builtin_clzll(size) : 0, size);
    if (message->peer != NO_RANK)
        add_amount(site, &site->peer, KEY_PEER, message->peer, message->sent);
}

static void record_instant(struct thread *thread, struct value_key key, int64_t clock_ns)
{
    struct keyed_amounts *amounts = profile_keyed_amounts(&thread->profile, CCT_TOP, key);
    if (amounts)
        amounts->time_ns = clock_ns - storage_header()->start_clock_ns;
}

void hpcrun_mpi_meeting(unsigned slot, int64_t entered_ns, int64_t left_ns)
{
    struct thread *thread = counting ? sample_enter() : NULL;
    if (!thread)
        return;
    record_instant(thread, (struct value_key){KEY_MEETING_ENTERED, .value = slot}, entered_ns);
    record_instant(thread, (struct value_key){KEY_MEETING_LEFT, .value = slot}, left_ns);
    sample_leave(thread);
}

uint64_t *hpcrun_mpi_memo(uint64_t first, uint64_t second)
{
    struct mpi_thread *state = current_thread ? current_thread->sources[SOURCE_MPI] : NULL;
    uint64_t *memo = state ? pair_table_find(&state->memos, first, second) : NULL;
    struct thread *thread =
        state && !memo && state->memos.slots_used < MEMOS_MAX ? thread_enter() : NULL;
    if (thread && (memo = arena_allocate(&thread->arena, sizeof *memo)))
        pair_table_add(&state->memos, (struct pair_slot){first, second, memo}, &thread->arena);
    sample_leave(thread);
    return memo;
}

static void *choose_import(const char *name, void *now, void *is_binding)
{
    (void)now;
    return redirection(name, *(bool *)is_binding);
}

static void redirect_library(const struct link_map *map)
{
    struct linkage module = linkage_of(map);
    if (!redirection || linkage_find(&module, "PMPI_Send"))
        return;
    bool is_binding = linkage_find(&module, "mpi_send_");
    linkage_rebind(&module, choose_import, &is_binding);
}

void hpcrun_mpi_redirect(mpi_redirection *choose)
{
    struct image wrappers;
    if (!counting || !image_find((uintptr_t)choose, 0, &wrappers))
        return;
    mpi_wrappers = (struct window){wrappers.start, wrappers.end - wrappers.start};
    redirection = choose;
    for (const struct link_map *map = _r_debug.r_map; map; map = map->l_next)
        redirect_library(map);
}

bool hpcrun_mpi_find_image(const void *code, struct image *image)
{
    return image_find((uintptr_t)code, 0, image);
}

uint64_t hpcrun_mpi_unload_count(void)
{
    return images_unload_count();
}

void hpcrun_mpi_unknown(const char *library)
{
    if (counting && process_is_measured() && storage_header()->rank <= 0)
        PROCESS_SAY("messages are not counted, because ", library,
                    " is neither Open MPI nor of MPICH's family");
}

static uint32_t add_metric(const char *name, const char *description, enum metric_unit unit,
                           enum metric_role role)
{
    return recording_add_metric(
        name, description,
        (struct metric_facts){SAMPLING_EXACT, .unit = unit, .role = role, .is_optional = true});
}

static bool start_process(const struct event_list *events)
{
    (void)events;
    first_metric = add_metric("MPI Calls", "calls that communicate, or wait for that", UNIT_COUNT,
                              METRIC_MPI_CALLS);
    add_metric("MPI Bytes Sent", "bytes handed to MPI", UNIT_BYTES, METRIC_MPI_SENT);
    add_metric("MPI Bytes Received", "bytes that MPI delivered", UNIT_BYTES, METRIC_MPI_RECEIVED);
    counting = true;
    return true;
}

static void start_thread(struct thread *thread)
{
    if (thread->is_main)
        storage_header()->numbers.counts_messages = 1;
    struct mpi_thread *state = thread->sources[SOURCE_MPI];
    if (state)
        repeats_clear(&state->repeats);
}

const struct source mpi_source = {
    .process_start = start_process,
    .thread_start = start_thread,
    .library_loaded = redirect_library,
};
