#include "hpcmerge/report/exports/perfetto.h"

#include "libcommon/analysis/timeline/timeline.h"
#include "libcommon/analysis/views/activity.h"
#include "libcommon/analysis/views/extent.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/analysis/views/stacks.h"
#include "libcommon/formats/database/trace.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

struct writer {
    FILE *out;
    const struct database *db;
    const struct stack_top *stacks;
    const uint8_t *activities;
    uint64_t origin, from, to;
    char **openings;   // by function: how its events start, made on first use
    uint32_t *frames;  // the stack of open slices, outermost first
    uint32_t *pending; // the frames that the next record adds to it, by depth as well
    uint32_t depth;
    uint32_t pid, tid;
};

// Free with free.
static char *quote(const char *text)
{
    json_t *string = json_string(text);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    json_decref(string);
    return quoted;
}

static const char *opening_of(struct writer *writer, const struct db_function *function)
{
    char **opening = &writer->openings[function->index];
    if (!*opening) {
        char *name = quote(function->name);
        *opening = g_strdup_printf(",\n{\"ph\":\"B\",\"name\":%s", name);
        free(name);
    }
    return *opening;
}

// Ends and begins slices until the open ones are the stack of `site`.
static void move_to(struct writer *writer, uint32_t site, uint64_t time)
{
    const struct db_context *contexts = writer->db->contexts;
    uint32_t depth = writer->stacks[site].depth, kept = depth;
    for (; kept > 0 && (kept > writer->depth || writer->frames[kept - 1] != contexts[site].frame);
         site = stacks_caller(writer->db, writer->stacks, site))
        writer->pending[--kept] = contexts[site].frame;
    if (kept == depth && kept == writer->depth)
        return;

    char closing[96];
    time -= writer->origin;
    snprintf(closing, sizeof closing, ",\"pid\":%u,\"tid\":%u,\"ts\":%" PRIu64 ".%03u}",
             writer->pid, writer->tid, time / 1000, (unsigned)(time % 1000));
    for (; writer->depth > kept; writer->depth--) {
        fputs_unlocked(",\n{\"ph\":\"E\"", writer->out);
        fputs_unlocked(closing, writer->out);
    }
    for (; writer->depth < depth; writer->depth++) {
        uint32_t frame = writer->frames[writer->depth] = writer->pending[writer->depth];
        fputs_unlocked(opening_of(writer, contexts[frame].function), writer->out);
        fputs_unlocked(closing, writer->out);
    }
}

static void write_slices(struct writer *writer, const struct db_trace *trace)
{
    uint64_t time = writer->from, before = trace_count_until(trace, time);
    for (uint64_t record = before - (before > 0); record + 1 < trace->length; record++) {
        uint64_t begin = MAX(trace_time(trace, record), time);
        uint64_t end = MIN(trace_time(trace, record + 1), writer->to);
        if (begin >= writer->to)
            break;
        if (begin >= end)
            continue;
        uint32_t context = trace_context(writer->db, trace, record);
        const struct stack_top *top = &writer->stacks[context];
        bool shown = top->in_focus && writer->activities[context] != ACTIVITY_NONE;
        move_to(writer, shown ? top->site : ROOT_CONTEXT, begin);
        time = end;
    }
    move_to(writer, ROOT_CONTEXT, time);
}

// `kind` is "process" or "thread".
static void write_track_name(const struct writer *writer, const char *kind, const char *name,
                             bool first)
{
    char *quoted = quote(name);
    fprintf(writer->out,
            "%s\n{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%u,\"tid\":%u,\"args\":{\"name\":%s}}",
            first ? "" : ",", kind, writer->pid, writer->tid, quoted);
    free(quoted);
}

// Ids count from 1, and no thread's is used twice, since Perfetto takes them for Linux's.
static void write_tracks(struct writer *writer, const struct timeline *timeline,
                         const struct query *query)
{
    const struct db_profile *previous = NULL;
    double step = thinned_step_seconds(writer->db);
    g_autofree char *coarseness =
        step > 0 ? g_strdup_printf(" (a sample every %s)", quantity_duration(step).text) : NULL;
    for (uint32_t i = 0; i < timeline->line_count && !ferror(writer->out); i++) {
        const struct timeline_line *line = &timeline->lines[i];
        const struct db_profile *profile = &writer->db->profiles[line->profile];
        if (!query->selected[line->profile])
            continue;
        writer->tid++;
        if (!previous || profile->rank != previous->rank || profile->process != previous->process) {
            const char *program = profile->process ? profile->process->program : writer->db->title;
            g_autofree char *rank = g_strdup_printf("rank %d", profile->rank);
            g_autofree char *track =
                g_strconcat(profile->rank == NO_RANK ? program : rank, coarseness, NULL);
            writer->pid = writer->tid;
            write_track_name(writer, "process", track, !previous);
        }
        previous = profile;
        g_autofree char *name = database_profile_name(writer->db, line->profile);
        write_track_name(writer, "thread", name, false);
        write_slices(writer, line->trace);
    }
}

bool perfetto_write(const struct report *report, FILE *out, struct error *err)
{
    const struct database *db = report->db;
    if (!database_has_traces(db, err))
        return false;
    OWNED(timeline) timeline = timeline_new(db);
    g_autofree struct stack_top *stacks = stacks_compute(report->query, report->depth);
    g_autofree uint8_t *activities = activity_classify(db);
    g_autofree char **openings = g_new0(char *, db->function_count);
    g_autofree uint32_t *frames = g_new(uint32_t, db->context_count);
    g_autofree uint32_t *pending = g_new(uint32_t, db->context_count);
    struct writer writer = {
        .out = out,
        .db = db,
        .stacks = stacks,
        .activities = activities,
        .origin = timeline->begin,
        .from = MAX(report->query->from_ns, timeline->begin),
        .to = report->query->to_ns,
        .openings = openings,
        .frames = frames,
        .pending = pending,
    };
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", out);
    write_tracks(&writer, timeline, report->query);
    fputs("\n]}\n", out);
    for (uint32_t i = 0; i < db->function_count; i++)
        g_free(openings[i]);
    return true;
}
