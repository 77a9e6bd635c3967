// Usage: audit check|totals|tuples|values|trace DATABASE
// Reads a database with none of hpclite's code. `check` tests what must hold in every one that
// hpcmerge writes. The others print it by tuple and call path, so that two can be compared.
#include "libcommon/formats/database/layout.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define REQUIRE(promise) ((promise) ? (void)0 : (fprintf(stderr, "false: %s\n", #promise), exit(1)))
#define AT(file, type, offset) ((const struct stored_##type *)((file) + (offset)))
#define SECTION(file, type, index) AT(file, type, AT(file, section, 16)[index].at)

enum { POINT, FUNCTION, LEX_AWARE, EXECUTION, SCOPES };

static const char *meta, *profiles, *cct, *traces;
static const struct stored_metrics_header *metrics;
static const struct stored_profile_entry *profile;
static uint32_t profile_count, context_count;
static struct context {
    const struct stored_context *record; // NULL if the tree does not list it
    uint32_t parent;
} * contexts;

static const char *map(const char *name, const char *footer)
{
    int fd = open(name, O_RDONLY);
    if (fd < 0)
        return NULL;
    size_t size = (size_t)lseek(fd, 0, SEEK_END);
    const char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    REQUIRE(bytes != MAP_FAILED && memcmp(bytes + size - DB_FOOTER_SIZE, footer, 8) == 0);
    return bytes;
}

// An entry point starts like a context.
static void load_tree(void)
{
    const struct stored_contexts_header *header = SECTION(meta, contexts_header, DB_META_CONTEXTS);
    static struct stored_context top;
    top.children_size = header->count * sizeof(struct stored_entry);
    top.children_at = header->entries_at;
    contexts = calloc(context_count, sizeof *contexts);
    contexts[0].record = &top;
    uint32_t *queue = calloc(context_count, sizeof *queue);
    for (uint32_t next = 0, end = 1; next < end; next++) {
        const struct stored_context *parent = contexts[queue[next]].record;
        for (uint64_t at = 0; at < parent->children_size;) {
            const struct stored_context *child = AT(meta, context, parent->children_at + at);
            REQUIRE(child->id < context_count && !contexts[child->id].record);
            contexts[queue[end++] = child->id] = (struct context){child, parent->id};
            at += sizeof *child + (next ? child->word_count * 8 : 0);
        }
    }
    free(queue);
}

static void print_path(uint32_t id)
{
    for (; id; id = contexts[id].parent) {
        const struct stored_context *context = contexts[id].record;
        const uint64_t *word = (const void *)(context + 1);
        if (contexts[id].parent == 0)
            printf("%s", meta + ((const struct stored_entry *)context)->name_at);
        else if (context->lexical_type == DB_FUNCTION)
            printf("%s/%d < ", meta + AT(meta, function, word[0])->name_at, context->relation);
        else
            printf("%s:%d:%ju < ", basename(meta + AT(meta, path, word[0])->path_at),
                   context->lexical_type, (uintmax_t)word[1]);
    }
}

static void print_tuple(uint32_t number)
{
    const struct stored_tuple *tuple = AT(profiles, tuple, profile[number].tuple_at);
    const struct stored_identifier *identifier = (const void *)(tuple + 1);
    const char *const kinds[] = {"", "node", "rank", "thread", "gpu", "context", "stream", "core"};
    for (int i = 0; number && i < tuple->count; i++)
        printf("%s%s %u", i ? " " : "", kinds[identifier[i].kind], identifier[i].logical_id);
}

// A profile's values by context and metric id.
static double *spread_out(uint32_t number, size_t id_count)
{
    const struct stored_profile_entry *from = &profile[number];
    const struct stored_profile_index *index = AT(profiles, profile_index, from->index_at);
    const struct stored_profile_value *values = AT(profiles, profile_value, from->values_at);
    double *table = calloc(context_count * id_count, sizeof *table);
    for (uint64_t row = 0, i = 0, last = 0; i < from->value_count; i++) {
        row += row + 1 < from->index_count && index[row + 1].first_value == i;
        uint64_t place = index[row].context * id_count + values[i].metric_id;
        REQUIRE(values[i].value != 0 && values[i].metric_id < id_count && (!i || place > last));
        table[last = place] = values[i].value;
    }
    return table;
}

static const struct stored_metric_entry *metric_at(uint32_t index)
{
    return AT(meta, metric_entry, metrics->metrics_at) + index;
}

static size_t summary_id_count(void)
{
    return (size_t)metrics->metric_count * 5 * SCOPES;
}

// hpcprof keeps `point` at contexts that it does not list, and a thread's `lex_aware` is not true.
static void print_values(uint32_t number, int only_totals)
{
    double *table = spread_out(number, summary_id_count());
    for (uint32_t id = 0; id < (only_totals ? 1 : context_count); id++) {
        for (uint32_t i = 0; contexts[id].record && i < metrics->metric_count * SCOPES; i++) {
            const struct stored_metric_entry *metric = metric_at(i / SCOPES);
            uint16_t metric_id = AT(meta, instance, metric->instances_at)[i % SCOPES].metric_id;
            double value = table[id * summary_id_count() + metric_id];
            if (value == 0 || i % SCOPES == POINT || (number && i % SCOPES == LEX_AWARE))
                continue;
            printf("%s %.9g", meta + metric->name_at, value);
            if (!only_totals)
                printf(" scope %u ", i % SCOPES), print_tuple(number), printf(": "), print_path(id);
            putchar('\n');
        }
    }
    free(table);
}

static int is_close(double a, double b)
{
    return fabs(a - b) <= 1e-9 * (1 + fabs(a));
}

static void check_scopes(const double *table, size_t id_count)
{
    double *expected = calloc(context_count * id_count, sizeof *expected);
    for (size_t i = context_count * id_count; i;) {
        i -= SCOPES;
        const struct context *context = &contexts[i / id_count];
        REQUIRE(context->record && (context->parent < i / id_count || i < id_count));
        double *own = expected + i, *parent = expected + context->parent * id_count + i % id_count;
        int is_inside = context->parent && context->record->relation == DB_INSIDE;
        int is_loop = is_inside && context->record->lexical_type == DB_LOOP;
        REQUIRE(is_close(table[i + EXECUTION], table[i] + own[EXECUTION]));
        REQUIRE(is_close(table[i + FUNCTION], table[i] + own[FUNCTION]));
        REQUIRE(is_close(table[i + LEX_AWARE], table[i] + own[is_loop ? LEX_AWARE : FUNCTION]));
        parent[EXECUTION] += table[i + EXECUTION];
        parent[FUNCTION] += is_inside ? table[i + FUNCTION] : 0;
        parent[LEX_AWARE] += is_inside && !is_loop ? table[i + FUNCTION] : 0;
    }
    free(expected);
}

static void check_transpose(double **tables, size_t id_count)
{
    const struct stored_cct_slot *slot =
        AT(cct, cct_slot, SECTION(cct, array_header, 0)->records_at);
    uint64_t balance = 0;
    for (uint32_t id = 0; id < context_count; balance += slot->value_count, slot++, id++) {
        const struct stored_cct_index *index = AT(cct, cct_index, slot->index_at);
        const struct stored_cct_value *values = AT(cct, cct_value, slot->values_at);
        for (uint64_t run = 0, i = 0; i < slot->value_count; i++) {
            run += run + 1 < slot->index_count && index[run + 1].first_value == i;
            REQUIRE(!run || index[run].metric_id > index[run - 1].metric_id);
            REQUIRE(i == index[run].first_value || values[i].profile > values[i - 1].profile);
            REQUIRE(values[i].value != 0 && values[i].profile && values[i].profile < profile_count);
            REQUIRE(values[i].value ==
                    tables[values[i].profile][id * id_count + index[run].metric_id]);
        }
    }
    for (uint32_t number = 1; number < profile_count; number++)
        balance -= profile[number].value_count;
    REQUIRE(balance == 0);
}

// Over the threads that have a value at or below the context.
static double statistic(double **tables, const struct stored_summary *summary, size_t place)
{
    const char *formula = meta + summary->formula_at;
    double result = NAN;
    for (uint32_t number = 1; number < profile_count; number++) {
        double value = tables[number][place];
        if (tables[number][place | EXECUTION] == 0 && (value == 0 || strcmp(formula, "1") == 0))
            continue;
        value = strcmp(formula, "1") == 0 ? 1 : strcmp(formula, "$$") == 0 ? value : value * value;
        if (summary->combine == DB_COMBINE_SUM)
            result = isnan(result) ? value : result + value;
        else
            result = summary->combine == DB_COMBINE_MIN ? fmin(result, value) : fmax(result, value);
    }
    return isnan(result) ? 0 : result;
}

static void check_values(void)
{
    size_t id_count = (size_t)metrics->metric_count * SCOPES;
    double **tables = calloc(profile_count, sizeof *tables);
    tables[0] = spread_out(0, summary_id_count());
    for (uint32_t number = 1; number < profile_count; number++)
        check_scopes(tables[number] = spread_out(number, id_count), id_count);
    check_transpose(tables, id_count);
    for (size_t metric = 0; metric < metrics->metric_count; metric++) {
        const struct stored_summary *summary = AT(meta, summary, metric_at(metric)->summaries_at);
        for (int i = 0; i < metric_at(metric)->summary_count; i++)
            for (size_t id = 0; id < context_count; id++)
                REQUIRE(is_close(
                    tables[0][id * summary_id_count() + summary[i].metric_id],
                    statistic(tables, &summary[i], id * id_count + metric * SCOPES + i % SCOPES)));
    }
    for (uint32_t number = 0; number < profile_count; number++)
        free(tables[number]);
    free(tables);
}

static void visit_traces(int print)
{
    const struct stored_traces_header *header = SECTION(traces, traces_header, 0);
    REQUIRE(header->count == profile_count - 1);
    for (uint32_t i = 0; i < header->count; i++) {
        const struct stored_trace *trace = AT(traces, trace, header->traces_at) + i;
        const struct stored_trace_event *first = AT(traces, trace_event, trace->events_at);
        REQUIRE(trace->profile == i + 1);
        for (const struct stored_trace_event *event = first;
             event < AT(traces, trace_event, trace->events_end); event++) {
            REQUIRE(event->context < context_count && contexts[event->context].record);
            REQUIRE(header->earliest_ns <= event->time_ns && event->time_ns <= header->latest_ns);
            REQUIRE(event == first || event[-1].time_ns <= event->time_ns);
            REQUIRE(event == first || event[-1].context || event->context);
            if (!print)
                continue;
            print_tuple(i + 1), printf(" at %ju: ", (uintmax_t)event->time_ns);
            print_path(event->context), putchar('\n');
        }
    }
}

static void check_ascii(void)
{
    const struct stored_section *strings = AT(meta, section, 16) + DB_META_STRINGS;
    for (uint64_t i = 0; i < strings->size; i++)
        REQUIRE((unsigned char)meta[strings->at + i] < 0x80);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 3 && chdir(argv[2]) == 0);
    meta = map(DB_META_FILE, DB_META_FOOTER);
    profiles = map(DB_PROFILE_FILE, DB_PROFILE_FOOTER);
    cct = map(DB_CCT_FILE, DB_CCT_FOOTER);
    traces = map(DB_TRACE_FILE, DB_TRACE_FOOTER);
    REQUIRE(meta && profiles && cct);
    metrics = SECTION(meta, metrics_header, DB_META_METRICS);
    profile = AT(profiles, profile_entry, SECTION(profiles, array_header, 0)->records_at);
    profile_count = SECTION(profiles, array_header, 0)->count;
    context_count = SECTION(cct, array_header, 0)->count;
    REQUIRE(profile_count > 1 && context_count > 0 && metrics->metric_count > 0);
    load_tree();
    if (strcmp(argv[1], "check") == 0)
        check_ascii(), check_values();
    if (traces)
        visit_traces(strcmp(argv[1], "trace") == 0);
    for (uint32_t number = 0; number < profile_count; number++) {
        if (strcmp(argv[1], "values") == 0 || (strcmp(argv[1], "totals") == 0 && !number))
            print_values(number, strcmp(argv[1], "totals") == 0);
        if (strcmp(argv[1], "tuples") == 0 && number)
            print_tuple(number), putchar('\n');
    }
    return 0;
}
