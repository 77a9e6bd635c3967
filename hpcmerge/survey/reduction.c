#include "hpcmerge/survey/reduction.h"

#include "hpcmerge/common/pack.h"
#include "libcommon/mpi/ranks.h"

// A rank whose survey was added to ours, and our numbers for its calls, keys and metrics.
struct branch {
    int rank;
    uint32_t *calls, *keys, *metrics;
    uint32_t call_count, key_count, metric_count, first_profile, profile_count;
};

static void branch_clear(void *pointer)
{
    struct branch *branch = pointer;
    g_free(branch->calls);
    g_free(branch->keys);
    g_free(branch->metrics);
}

static int parent_rank(void)
{
    return ranks_self() & (ranks_self() - 1);
}

static void put_array(GString *message, const void *items, uint64_t count, size_t item_size)
{
    pack_count(message, count);
    pack_bytes(message, items, count * item_size);
}

static void put_names(GString *message, const struct survey *survey)
{
    pack_count(message, survey->modules->len);
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < survey->modules->len; i++) {
        const struct surveyed_module *entry = survey_module(survey, i);
        pack_bytes(message, entry, sizeof *entry);
        pack_string(message, entry->module.path);
        if (entry->module.kept_path)
            pack_string(message, entry->module.kept_path);
        if (entry->module.function.name) {
            pack_string(message, entry->module.function.name);
            pack_string(message, entry->module.function.file);
        }
    }
    pack_count(message, survey->metrics->len);
    for (uint32_t i = 0; i < survey->metrics->len; i++) {
        const struct surveyed_metric *entry = survey_metric(survey, i);
        pack_bytes(message, entry, sizeof *entry);
        pack_string(message, entry->metric.name);
        pack_string(message, entry->metric.description);
    }
}

// Returns the numbers that the modules have here.
static uint32_t *take_names(struct cursor *in, struct survey *survey, struct branch *branch)
{
    uint64_t module_count = cursor_u64(in);
    uint32_t *modules = g_new0(uint32_t, module_count);
    for (uint32_t i = MODULE_PLACEHOLDER + 1; i < module_count; i++) {
        struct surveyed_module entry;
        unpack_bytes(in, &entry, sizeof entry);
        entry.module.path = cursor_string(in);
        entry.module.kept_path = entry.module.kept_path ? cursor_string(in) : NULL;
        if (entry.module.function.name) {
            entry.module.function.name = cursor_string(in);
            entry.module.function.module = entry.module.path;
            entry.module.function.file = cursor_string(in);
        }
        modules[i] = survey_add_module(survey, &entry);
    }
    branch->metric_count = (uint32_t)cursor_u64(in);
    branch->metrics = g_new(uint32_t, branch->metric_count);
    for (uint32_t i = 0; i < branch->metric_count; i++) {
        struct surveyed_metric entry;
        unpack_bytes(in, &entry, sizeof entry);
        entry.metric.name = cursor_string(in);
        entry.metric.description = cursor_string(in);
        branch->metrics[i] = survey_add_metric(survey, &entry);
    }
    return modules;
}

static void take_calls(struct cursor *in, struct survey *survey, struct branch *branch,
                       const uint32_t *modules)
{
    branch->call_count = (uint32_t)cursor_u64(in);
    branch->calls = g_new0(uint32_t, branch->call_count);
    for (uint32_t i = 0; i < branch->call_count; i++) {
        struct key call;
        unpack_bytes(in, &call, sizeof call);
        if (i != TOP_CALL)
            branch->calls[i] =
                key_table_add(&survey->calls, (struct key){branch->calls[call.parent],
                                                           modules[call.group], call.value});
    }
}

static void take_keys(struct cursor *in, struct survey *survey, struct branch *branch,
                      const uint32_t *modules)
{
    branch->key_count = (uint32_t)cursor_u64(in);
    branch->keys = g_new(uint32_t, branch->key_count);
    for (uint32_t i = 0; i < branch->key_count; i++) {
        struct key key;
        unpack_bytes(in, &key, sizeof key);
        key.group = modules[key.group];
        branch->keys[i] = key_table_add(&survey->keys, key);
    }
}

static void put_threads(GString *message, const struct survey *survey)
{
    pack_count(message, survey->processes->len);
    for (uint32_t i = 0; i < survey->processes->len; i++) {
        const struct surveyed_process *entry = survey_process(survey, i);
        pack_bytes(message, entry, sizeof *entry);
#define PUT_TEXT(name) pack_string(message, entry->facts.name);
        PROCESS_TEXTS(PUT_TEXT)
        pack_string(message, entry->facts.stopped_by);
    }
    put_array(message, survey->profiles->data, survey->profiles->len,
              sizeof(struct surveyed_profile));
    put_array(message, survey->creations->data, survey->creations->len,
              sizeof(struct surveyed_creation));
}

static void take_threads(struct cursor *in, struct survey *survey, struct branch *branch)
{
    uint32_t first_process = survey->processes->len;
    for (uint64_t left = cursor_u64(in); left; left--) {
        struct surveyed_process entry;
        unpack_bytes(in, &entry, sizeof entry);
#define TAKE_TEXT(name) entry.facts.name = cursor_string(in);
        PROCESS_TEXTS(TAKE_TEXT)
        entry.facts.stopped_by = cursor_string(in);
        survey_add_process(survey, &entry);
    }
    branch->first_profile = survey->profiles->len;
    branch->profile_count = (uint32_t)cursor_u64(in);
    for (uint32_t i = 0; i < branch->profile_count; i++) {
        struct surveyed_profile entry;
        unpack_bytes(in, &entry, sizeof entry);
        entry.process += first_process;
        g_array_append_val(survey->profiles, entry);
    }
    for (uint64_t left = cursor_u64(in); left; left--) {
        struct surveyed_creation entry;
        unpack_bytes(in, &entry, sizeof entry);
        entry.profile += branch->first_profile;
        entry.facts.creator += branch->first_profile;
        entry.facts.context = branch->calls[entry.facts.context];
        g_array_append_val(survey->creations, entry);
    }
}

static void send_survey(const struct survey *survey, int rank)
{
    g_autoptr(GString) message = g_string_new(NULL);
    put_names(message, survey);
    put_array(message, survey->calls.keys, survey->calls.count, sizeof(struct key));
    put_array(message, survey->keys.keys, survey->keys.count, sizeof(struct key));
    put_threads(message, survey);
    for (guint i = 0; i < survey->damage->len; i++)
        pack_string(message, survey->damage->pdata[i]);
    ranks_send(rank, message->str, message->len);
}

static struct branch receive_survey(struct survey *survey, int rank)
{
    struct branch branch = {.rank = rank};
    g_autoptr(GBytes) message = ranks_receive(rank);
    struct cursor in = unpack_start(message);
    g_autofree uint32_t *modules = take_names(&in, survey, &branch);
    take_calls(&in, survey, &branch, modules);
    take_keys(&in, survey, &branch, modules);
    take_threads(&in, survey, &branch);
    while (cursor_left(&in))
        g_ptr_array_add(survey->damage, g_strdup(cursor_string(&in)));
    return branch;
}

GArray *reduction_gather(struct survey *survey)
{
    GArray *branches = g_array_new(FALSE, FALSE, sizeof(struct branch));
    g_array_set_clear_func(branches, branch_clear);
    for (int step = 1; !(ranks_self() & step) && ranks_self() + step < ranks_count(); step *= 2) {
        struct branch branch = receive_survey(survey, ranks_self() + step);
        g_array_append_val(branches, branch);
    }
    if (ranks_self() != 0)
        send_survey(survey, parent_rank());
    return branches;
}

static void put_renumbered(GString *message, const uint32_t *ours, uint32_t count,
                           const uint32_t *final)
{
    pack_count(message, count);
    for (uint32_t i = 0; i < count; i++)
        pack_bytes(message, &final[ours[i]], sizeof *final);
}

static uint32_t *take_numbers(struct cursor *in)
{
    uint64_t count = cursor_u64(in);
    uint32_t *numbers = g_new(uint32_t, count);
    unpack_bytes(in, numbers, count * sizeof *numbers);
    return numbers;
}

void reduction_hand_down(const GArray *branches, struct numbering *numbering)
{
    if (ranks_self() != 0) {
        g_autoptr(GBytes) message = ranks_receive(parent_rank());
        struct cursor in = unpack_start(message);
        numbering->context_of_call = take_numbers(&in);
        numbering->instruction_of_call = take_numbers(&in);
        numbering->name_of_key = take_numbers(&in);
        numbering->metric = take_numbers(&in);
        numbering->profile = take_numbers(&in);
    }
    for (guint i = branches->len; i--;) {
        const struct branch *branch = &g_array_index(branches, struct branch, i);
        g_autoptr(GString) message = g_string_new(NULL);
        put_renumbered(message, branch->calls, branch->call_count, numbering->context_of_call);
        put_renumbered(message, branch->calls, branch->call_count, numbering->instruction_of_call);
        put_renumbered(message, branch->keys, branch->key_count, numbering->name_of_key);
        put_renumbered(message, branch->metrics, branch->metric_count, numbering->metric);
        put_array(message,
                  branch->profile_count ? &numbering->profile[branch->first_profile] : NULL,
                  branch->profile_count, sizeof(uint32_t));
        ranks_send(branch->rank, message->str, message->len);
    }
}
