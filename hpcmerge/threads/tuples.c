#include "hpcmerge/threads/tuples.h"

#include "libcommon/formats/database/writer/profile_writer.h"

enum { MAX_IDENTIFIERS = 4 };

// Each further process of a rank continues the numbers of those before it.
struct counter {
    uint32_t first_of_process, next;
};

struct tuple_maker {
    bool has_ranks, has_cores;
    struct key_table nodes;
    struct counter threads, gpu_contexts;
    uint32_t next_stream;
};

static struct stored_identifier logical(enum db_kind kind, uint32_t number)
{
    return (struct stored_identifier){.kind = kind, .logical_id = number, .physical_id = number};
}

static uint16_t identify_thread(struct tuple_maker *maker, const struct surveyed_profile *profile,
                                struct stored_identifier *identifiers)
{
    uint32_t number =
        MAX(maker->threads.first_of_process + profile->facts.number, maker->threads.next);
    maker->threads.next = number + 1;
    identifiers[0] = logical(DB_KIND_THREAD, number);
    return 1;
}

static uint16_t identify_stream(struct tuple_maker *maker, const struct surveyed_profile *profile,
                                struct stored_identifier *identifiers)
{
    uint32_t context = maker->gpu_contexts.first_of_process + profile->facts.device;
    uint32_t stream = context < maker->gpu_contexts.next
                          ? MAX(profile->facts.number, maker->next_stream)
                          : profile->facts.number;
    maker->gpu_contexts.next = context + 1;
    maker->next_stream = stream + 1;
    identifiers[0] = logical(DB_KIND_GPU_CONTEXT, context);
    identifiers[1] = logical(DB_KIND_GPU_STREAM, stream);
    return 2;
}

static void add_tuple(struct tuple_maker *maker, const struct surveyed_process *process,
                      const struct surveyed_profile *profile, GString *tuples)
{
    struct stored_identifier identifiers[MAX_IDENTIFIERS] = {{
        .kind = DB_KIND_NODE,
        .flags = DB_IDENTIFIER_IS_PHYSICAL,
        .logical_id = key_table_add(&maker->nodes, (struct key){.value = process->host_id}),
        .physical_id = process->host_id,
    }};
    uint16_t count = 1;
    int32_t rank = process->facts.rank;
    if (maker->has_cores && profile->kind == PROFILE_THREAD)
        identifiers[count++] = logical(DB_KIND_CORE, profile->placement.core);
    if (maker->has_ranks)
        identifiers[count++] = logical(DB_KIND_RANK, rank == NO_RANK ? DB_NO_RANK : rank);
    count += profile->kind == PROFILE_STREAM ? identify_stream(maker, profile, identifiers + count)
                                             : identify_thread(maker, profile, identifiers + count);
    profile_add_tuple(tuples, identifiers, count);
}

GString *tuples_of(const struct survey *survey, const struct roster *roster)
{
    struct tuple_maker maker = {.has_cores = true};
    for (uint32_t i = 0; i < survey->profiles->len; i++) {
        const struct surveyed_profile *profile = survey_profile(survey, i);
        maker.has_ranks |= survey_process(survey, profile->process)->facts.rank != NO_RANK;
        maker.has_cores &= profile->placement.pinned || profile->kind == PROFILE_STREAM;
    }
    GString *tuples = g_string_new(NULL);
    const struct surveyed_process *previous = NULL;
    for (uint32_t i = 0; i < survey->profiles->len; i++) {
        const struct surveyed_profile *profile = survey_profile(survey, roster->order[i]);
        const struct surveyed_process *process =
            roster_process(roster, roster->process_of[profile->process]);
        if (previous && process->facts.rank != previous->facts.rank)
            maker.threads.next = maker.gpu_contexts.next = 0;
        if (!previous || process != previous) {
            maker.threads.first_of_process = maker.threads.next;
            maker.gpu_contexts.first_of_process = maker.gpu_contexts.next;
        }
        previous = process;
        add_tuple(&maker, process, profile, tuples);
    }
    key_table_clear(&maker.nodes);
    return tuples;
}
