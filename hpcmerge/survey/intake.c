#include "hpcmerge/survey/intake.h"

#include "hpcmerge/common/order.h"
#include "hpcmerge/common/phase.h"
#include "hpcmerge/survey/clocks.h"
#include "libcommon/messages/progress.h"

#include <errno.h>
#include <stdatomic.h>

enum { BYTES_PER_JOB = 1 << 20 };

struct intake {
    const struct settings *settings;
    struct survey *survey;
    struct spool *spool;
    GRWLock calls_lock;
    GMutex lock; // for all else
    atomic_bool failed;
    struct error *err;
};

// The state of reading one file.
struct file_intake {
    struct intake *shared;
    const struct measurement *measurement;
    uint32_t *module_numbers, *metric_numbers;
    struct spooled_profile *spooled;
    GArray *creations;         // of struct surveyed_creation, by creator
    uint32_t *first_creations; // where each creator's start, and in one more entry where all end
    _Atomic uint64_t lost_events;
};

static bool is_idle(const struct measured_node *node)
{
    return node->parent == 0 && node->module == MODULE_PLACEHOLDER &&
           node->elf_addr == PLACEHOLDER_NO_ACTIVITY;
}

struct trace_count {
    bool *is_idle, *is_used; // by node
    bool was_idle;
    uint64_t read, repeated;
};

// In a database, idle never follows idle.
static void count_events(const struct measured_event *events, size_t count, void *context)
{
    struct trace_count trace = *(struct trace_count *)context; // The loop keeps it in registers.
    for (size_t i = 0; i < count; i++) {
        bool idle = trace.is_idle[events[i].node];
        trace.is_used[events[i].node] = true;
        trace.repeated += idle & trace.was_idle;
        trace.was_idle = idle;
    }
    trace.read += count;
    *(struct trace_count *)context = trace;
}

static void count_trace(struct file_intake *file, uint32_t index, bool *is_used)
{
    const struct measured_profile *profile = &file->measurement->profiles[index];
    g_autofree bool *idle_nodes = g_new(bool, profile->node_count);
    for (size_t i = 0; i < profile->node_count; i++)
        idle_nodes[i] = i == 0 || is_idle(&profile->nodes[i]);
    struct trace_count trace = {.is_idle = idle_nodes};
    trace.is_used = is_used;
    measurement_read_trace(file->measurement, index, count_events, &trace);
    file->spooled[index].trace_length = trace.read - trace.repeated;
    if (!profile->trace_is_bounded)
        file->lost_events += profile->trace_length - trace.read;
}

// Fills in the calls that are still NO_KEY. Without `add`, those that are new stay so.
static bool find_calls(const struct file_intake *file, const struct measured_profile *profile,
                       uint32_t *calls, bool add)
{
    struct key_table *table = &file->shared->survey->calls;
    bool found_all = true;
    for (size_t i = 1; i < profile->node_count; i++) {
        const struct measured_node *node = &profile->nodes[i];
        if (calls[i] != NO_KEY || calls[node->parent] == NO_KEY)
            continue;
        struct key key = {calls[node->parent], file->module_numbers[node->module], node->elf_addr};
        calls[i] = add ? key_table_add(table, key) : key_table_find(table, key);
        found_all &= calls[i] != NO_KEY;
    }
    return found_all;
}

// The call of each node that is used or leads to one that is. Profiles are much alike, so most
// need only look at the tree, which threads can do together.
static uint32_t *unify(const struct file_intake *file, const struct measured_profile *profile,
                       bool *is_used)
{
    uint32_t *calls = g_new(uint32_t, profile->node_count);
    calls[0] = TOP_CALL;
    for (size_t i = profile->node_count - 1; i > 0; i--) {
        is_used[profile->nodes[i].parent] |= is_used[i];
        calls[i] = is_used[i] && !is_idle(&profile->nodes[i]) ? NO_KEY : TOP_CALL;
    }
    GRWLock *lock = &file->shared->calls_lock;
    g_rw_lock_reader_lock(lock);
    bool found_all = find_calls(file, profile, calls, false);
    g_rw_lock_reader_unlock(lock);
    if (!found_all) {
        g_rw_lock_writer_lock(lock);
        find_calls(file, profile, calls, true);
        g_rw_lock_writer_unlock(lock);
    }
    return calls;
}

static void spool_values(const struct file_intake *file, const struct measured_profile *profile,
                         const struct spooled_profile *spooled, const uint32_t *calls)
{
    g_autofree struct measured_value *values = g_new(struct measured_value, profile->value_count);
    for (size_t i = 0; i < profile->value_count; i++) {
        const struct measured_value *value = &profile->values[i];
        values[i] = (struct measured_value){calls[value->node], file->metric_numbers[value->metric],
                                            value->value};
    }
    struct shared_file *spool = &file->shared->spool->file;
    shared_file_write(spool, values, profile->value_count * sizeof *values, spooled->at);
    shared_file_write(spool, calls, spooled->node_count * sizeof *calls, spooled_nodes_at(spooled));
}

static uint32_t number_key(struct intake *intake, uint32_t module, uint64_t elf_addr)
{
    HOLD(&intake->lock);
    return key_table_add(&intake->survey->keys, (struct key){.group = module, .value = elf_addr});
}

static void spool_keyed_values(const struct file_intake *file,
                               const struct measured_profile *profile,
                               const struct spooled_profile *spooled, const uint32_t *calls)
{
    g_autofree struct keyed_value *values = g_new(struct keyed_value, profile->keyed_count);
    for (size_t i = 0; i < profile->keyed_count; i++) {
        const struct measured_keyed_value *value = &profile->keyed[i];
        uint32_t module = file->module_numbers[value->module];
        values[i] = (struct keyed_value){
            .context_id = calls[value->node],
            .kind = value->kind,
            .is_named = module != MODULE_PLACEHOLDER,
            .key = module ? number_key(file->shared, module, value->value) : value->value,
            .amounts = value->amounts};
    }
    shared_file_write(&file->shared->spool->file, values, profile->keyed_count * sizeof *values,
                      spooled_keyed_at(spooled));
}

static struct creation_facts *creation_at(const struct file_intake *file, uint32_t index)
{
    return &g_array_index(file->creations, struct surveyed_creation, index).facts;
}

static void take_profile(struct file_intake *file, uint32_t index)
{
    const struct measured_profile *profile = &file->measurement->profiles[index];
    g_autofree bool *is_used = g_new0(bool, profile->node_count);
    if (profile->trace_length && !file->shared->settings->no_traces)
        count_trace(file, index, is_used);
    for (size_t i = 0; i < profile->value_count; i++)
        is_used[profile->values[i].node] = true;
    for (size_t i = 0; i < profile->keyed_count; i++)
        is_used[profile->keyed[i].node] = true;
    uint32_t first = file->first_creations[index], end = file->first_creations[index + 1];
    for (uint32_t i = first; i < end; i++)
        is_used[creation_at(file, i)->context] = true;

    g_autofree uint32_t *calls = unify(file, profile, is_used);
    spool_reserve(file->shared->spool, profile, &file->spooled[index]);
    spool_values(file, profile, &file->spooled[index], calls);
    spool_keyed_values(file, profile, &file->spooled[index], calls);
    for (uint32_t i = first; i < end; i++)
        creation_at(file, i)->context = calls[creation_at(file, i)->context];
}

static int compare_creators(const void *left, const void *right)
{
    const struct surveyed_creation *a = left, *b = right;
    return COMPARE(a->facts.creator, b->facts.creator);
}

static GArray *list_creations(const struct measurement *measurement, uint32_t *first_creations)
{
    GArray *creations = g_array_new(FALSE, FALSE, sizeof(struct surveyed_creation));
    for (uint32_t i = 0; i < measurement->profile_count; i++) {
        for (size_t k = 0; k < measurement->profiles[i].creation_count; k++) {
            struct surveyed_creation creation = {i, measurement->profiles[i].creations[k]};
            g_array_append_val(creations, creation);
            first_creations[creation.facts.creator + 1]++;
        }
    }
    for (uint32_t i = 0; i < measurement->profile_count; i++)
        first_creations[i + 1] += first_creations[i];
    g_array_sort(creations, compare_creators);
    return creations;
}

static void number_names(struct file_intake *file, const struct surveyed_process *process)
{
    HOLD(&file->shared->lock);
    const struct measurement *measurement = file->measurement;
    for (size_t i = MODULE_PLACEHOLDER + 1; i < measurement->module_count; i++)
        file->module_numbers[i] = survey_add_module(
            file->shared->survey,
            &(struct surveyed_module){measurement->modules[i], process->folder, process->file});
    for (uint32_t i = 0; i < measurement->metric_count; i++)
        if (!measurement->metrics[i].facts.is_optional)
            file->metric_numbers[i] = survey_add_metric(
                file->shared->survey, &(struct surveyed_metric){measurement->metrics[i], i});
}

static void enlist_profiles(const struct file_intake *file, const struct surveyed_process *process)
{
    HOLD(&file->shared->lock);
    struct survey *survey = file->shared->survey;
    uint32_t number = survey_add_process(survey, process), first = survey->profiles->len;
    for (size_t i = 0; i < file->measurement->profile_count; i++) {
        const struct measured_profile *measured = &file->measurement->profiles[i];
        struct surveyed_profile profile = {measured->facts, measured->kind, measured->placement,
                                           number, measured->value_count + measured->keyed_count};
        g_array_append_val(survey->profiles, profile);
    }
    for (uint32_t i = 0; i < file->creations->len; i++) {
        struct surveyed_creation creation =
            g_array_index(file->creations, struct surveyed_creation, i);
        creation.profile += first;
        creation.facts.creator += first;
        g_array_append_val(survey->creations, creation);
    }
    spool_add_file(file->shared->spool, process->file, file->spooled,
                   (uint32_t)file->measurement->profile_count);
}

static void note_damage(struct intake *intake, char *sentence)
{
    HOLD(&intake->lock);
    g_ptr_array_add(intake->survey->damage, sentence);
}

static void take_measurement(struct intake *intake, const struct measurement *measurement,
                             const struct surveyed_process *process)
{
    g_autofree uint32_t *module_numbers = g_new0(uint32_t, measurement->module_count + 1);
    g_autofree uint32_t *metric_numbers = g_new(uint32_t, measurement->metric_count);
    size_t count = measurement->profile_count;
    g_autofree struct spooled_profile *spooled = g_new0(struct spooled_profile, count);
    g_autofree uint32_t *first_creations = g_new0(uint32_t, count + 1);
    g_autoptr(GArray) creations = list_creations(measurement, first_creations);
    struct file_intake file = {intake,
                               measurement,
                               module_numbers,
                               metric_numbers,
                               spooled,
                               creations,
                               .first_creations = first_creations};
    number_names(&file, process);
#pragma omp taskloop shared(file) num_tasks(settings_tasks_for(intake->settings, count))
    for (uint32_t i = 0; i < count; i++)
        take_profile(&file, i);
    enlist_profiles(&file, process);
    if (measurement->damage)
        note_damage(intake,
                    g_strdup_printf("%s is damaged: %s", measurement->path, measurement->damage));
    if (file.lost_events)
        note_damage(intake, g_strdup_printf("%s is damaged: %ju records of its trace are lost",
                                            measurement->path, (uintmax_t)file.lost_events));
}

// A file that we lack the means to open is not damaged, and a profile without it would be wrong.
static void note_unreadable(struct intake *intake, const struct error *cause, int code)
{
    if (code != ENOMEM && code != EMFILE && code != ENFILE)
        note_damage(intake, g_strconcat(cause->text, "; the file is left out", NULL));
    else if (!atomic_exchange(&intake->failed, true))
        error_set(intake->err, "%s; raise the limit (ulimit -%c), or use fewer threads",
                  cause->text, code == ENOMEM ? 'v' : 'n');
}

static void take_file(struct intake *intake, const struct input_file *input, uint32_t number)
{
    struct error err;
    errno = 0;
    OWNED(measurement) measurement = measurement_open(input->path, &err);
    if (!measurement) {
        note_unreadable(intake, &err, errno);
        return;
    }
    GPtrArray *programs = intake->settings->programs;
    if (programs->len && !g_ptr_array_find_with_equal_func(programs, measurement->process.program,
                                                           g_str_equal, NULL))
        return;
    struct surveyed_process process = {
        .facts = measurement->process,
        .host_id = measurement->host_id,
        .file = number,
        .folder = input->folder,
        .from_hpctoolkit = measurement->from_hpctoolkit,
        .traced = measurement->traced && !intake->settings->no_traces,
        .meetings = clocks_take(measurement),
    };
    take_measurement(intake, measurement, &process);
}

static int count_jobs(const struct settings *settings, const struct inputs *inputs)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < inputs->share; i++)
        bytes += inputs_file(inputs, i)->size;
    return settings_jobs_for(settings, bytes / BYTES_PER_JOB);
}

bool intake_run(const struct settings *settings, const struct inputs *inputs, struct survey *survey,
                struct spool *spool, struct error *err)
{
    phase_begin(settings, "reading measurements", inputs->share);
    struct intake intake = {.settings = settings, .survey = survey, .spool = spool, .err = err};
    g_rw_lock_init(&intake.calls_lock);
    g_mutex_init(&intake.lock);
#pragma omp parallel for schedule(dynamic) num_threads(count_jobs(settings, inputs))
    for (uint32_t i = 0; i < inputs->share; i++) {
        if (!spool->file.failure && !intake.failed)
            take_file(&intake, inputs_file(inputs, i), inputs->first_file + i);
        progress_advance(1);
    }
    g_rw_lock_clear(&intake.calls_lock);
    g_mutex_clear(&intake.lock);
    return !intake.failed && shared_file_check(&spool->file, err);
}
