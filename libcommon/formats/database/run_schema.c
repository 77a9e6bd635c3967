#include "libcommon/formats/database/run_schema.h"

#define FIELD(name, kind, record, member)                                                          \
    .key = (name), .type = FIELD_##kind, .offset = offsetof(struct record, member)
#define PROCESS_TEXT_FIELD(name) {FIELD(#name, TEXT, process_facts, name)},
#define PROCESS_NUMBER_FIELD(name) {FIELD(#name, I64, process_facts, name)},
#define THREAD_NUMBER_FIELD(name) {FIELD(#name, I64, run_profile, facts.name)},

static const char *const sampling_words[] = {
    [SAMPLING_UNKNOWN] = "unknown",
    [SAMPLING_BY_PERIOD] = "period",
    [SAMPLING_BY_FREQUENCY] = "frequency",
    [SAMPLING_EXACT] = "exact",
    [SAMPLING_SHARE] = "share",
    NULL,
};

static const char *const unit_words[] = {
    [UNIT_COUNT] = "count", [UNIT_SECONDS] = "seconds", [UNIT_BYTES] = "bytes", NULL};

#define ENUM_WORD(name, word) word,
static const char *const role_words[] = {METRIC_ROLES(ENUM_WORD) NULL};

static const char *const end_words[] = {
    [END_UNRECORDED] = "unrecorded",
    [END_RUNNING] = "running",
    [END_EXIT] = "exit",
    [END_SIGNAL] = "signal",
    [END_EXEC] = "exec",
    [END_UNKNOWN] = "unknown",
    NULL,
};

static const struct run_field warning_fields[] = {{.key = "text", .type = FIELD_TEXT}, {0}};

static const struct run_field launch_fields[] = {
    {FIELD("run", TEXT, run_launch, run)},
    {FIELD("command", TEXT, run_launch, command)},
    {FIELD("start_ns", I64, run_launch, start_ns)},
    {FIELD("end_ns", I64, run_launch, end_ns)},
    {FIELD("processes", U32, run_launch, process_count)},
    {0},
};

static const struct run_field metric_fields[] = {
    {FIELD("name", TEXT, run_metric, name)},
    {FIELD("sampling", WORD, run_metric, facts.sampling), .words = sampling_words},
    {FIELD("rate", REAL, run_metric, facts.rate)},
    {FIELD("samples", I64, run_metric, facts.samples)},
    {FIELD("multiplexed", U32, run_metric, facts.multiplexed)},
    {FIELD("unit", WORD, run_metric, facts.unit), .words = unit_words},
    {FIELD("role", WORD, run_metric, facts.role), .words = role_words},
    {FIELD("by_variable", U32, run_metric, facts.by_variable)},
    {0},
};

static const struct run_field process_fields[] = {
    PROCESS_TEXTS(PROCESS_TEXT_FIELD) // each with its comma
    {FIELD("pid", I32, process_facts, pid)},
    {FIELD("rank", I32, process_facts, rank), .absent = NO_RANK},
    {FIELD("start_ns", I64, process_facts, start_ns)},
    {FIELD("end_ns", I64, process_facts, end_ns)},
    {FIELD("end", WORD, process_facts, end), .words = end_words},
    {FIELD("status", I32, process_facts, end_status)},
    {FIELD("stopped_by", TEXT, process_facts, stopped_by)},
    PROCESS_NUMBERS(PROCESS_NUMBER_FIELD) // each with its comma
    {0},
};

_Static_assert(PARTIAL_REASON_COUNT == 5, "each reason has a field below");

static const struct run_field profile_fields[] = {
    {FIELD("process", U32, run_profile, process)},
    {FIELD("thread", U32, run_profile, facts.number)},
    {FIELD("threads", U32, run_profile, facts.thread_count), .absent = 1},
    {FIELD("wall_ns", I64, run_profile, facts.wall_ns)},
    {FIELD("cpu_ns", I64, run_profile, facts.cpu_ns)},
    {FIELD("samples", I64, run_profile, facts.samples)},
    {FIELD("lost_samples", I64, run_profile, facts.lost_samples)},
    {FIELD("partial_no_unwind_info", I64, run_profile, facts.partial[PARTIAL_NO_UNWIND_INFO])},
    {FIELD("partial_no_module", I64, run_profile, facts.partial[PARTIAL_NO_MODULE])},
    {FIELD("partial_bad_stack", I64, run_profile, facts.partial[PARTIAL_BAD_STACK])},
    {FIELD("partial_too_deep", I64, run_profile, facts.partial[PARTIAL_TOO_DEEP])},
    {FIELD("partial_busy", I64, run_profile, facts.partial[PARTIAL_BUSY])},
    THREAD_NUMBERS(THREAD_NUMBER_FIELD) // each with its comma
    {0},
};

static const struct run_field creation_fields[] = {
    {FIELD("profile", U32, run_creation, profile)},
    {FIELD("creator", U32, run_creation, facts.creator)},
    {FIELD("context", U32, run_creation, facts.context)},
    {FIELD("threads", U32, run_creation, facts.thread_count), .absent = 1},
    {0},
};

#define LIST(items, count, type)                                                                   \
    offsetof(struct run, items), offsetof(struct run, count), sizeof(type)

const struct run_list run_lists[] = {
    {"warnings", LIST(warnings, warning_count, const char *), warning_fields},
    {"runs", LIST(launches, launch_count, struct run_launch), launch_fields},
    {"metrics", LIST(metrics, metric_count, struct run_metric), metric_fields},
    {"processes", LIST(processes, process_count, struct process_facts), process_fields},
    {"profiles", LIST(profiles, profile_count, struct run_profile), profile_fields},
    {"creations", LIST(creations, creation_count, struct run_creation), creation_fields},
    {0},
};

void run_free(struct run *run)
{
    if (!run)
        return;
    for (const struct run_list *list = run_lists; list->key; list++)
        g_free(*run_list_items(run, list));
    if (run->strings)
        g_string_chunk_free(run->strings);
    g_free(run);
}
