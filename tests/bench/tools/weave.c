// Makes up the database of a traced run of any size: 24 steps in which ranks compute for unequal
// times and then wait for the slowest. The same arguments always give the same bytes.
//
//   weave FOLDER RANKS THREADS RECORDS [--experiment-mt]
//
// Each thread has RECORDS records of 12 bytes, about 5 ms apart. The option adds the same traces in
// the form that HPCToolkit's hpcserver reads.
#include "hpctraceserver/protocol/wire.h"
#include "libcommon/base/io/cleanup.h"
#include "libcommon/formats/database/writer/cct_writer.h"
#include "libcommon/formats/database/writer/columns_writer.h"
#include "libcommon/formats/database/writer/meta_writer.h"
#include "libcommon/formats/database/writer/profile_writer.h"
#include "libcommon/formats/database/writer/trace_writer.h"
#include "libcommon/messages/message.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PERIOD_NS = 5000000, JITTER_NS = 200000, STEPS = 24, LINES = 8, MAX_CONTEXTS = 128 };
static const uint64_t start_ns = 1700000000000000000;

enum function { MAIN, STEP, FORCES, PAIR, NEIGHBOURS, ODD, REDUCE, PROGRESS, FUNCTION_COUNT };
static const struct {
    const char *name;
    enum function caller;
    enum db_relation relation;
} functions[FUNCTION_COUNT] = {
    [MAIN] = {"main", MAIN, DB_CALLED},
    [STEP] = {"step", MAIN, DB_CALLED},
    [FORCES] = {"md::Forces<double>::compute(int, bool)", STEP, DB_CALLED},
    [PAIR] = {"pair_energy", FORCES, DB_INLINED},
    [NEIGHBOURS] = {"find_neighbours", STEP, DB_CALLED},
    [ODD] = {"größe\"]]></svg><script>alert(1)</script>&;\n\033[31m", STEP, DB_CALLED},
    [REDUCE] = {"MPI_Allreduce", STEP, DB_CALLED},
    [PROGRESS] = {"opal_progress", REDUCE, DB_CALLED},
};

static uint32_t parents[MAX_CONTEXTS], label_numbers[MAX_CONTEXTS], first_line[FUNCTION_COUNT];
static struct context_label labels[MAX_CONTEXTS];
static struct context_tree tree = {1, parents, label_numbers, labels, 1};
static uint32_t ranks, threads, profile_count;
static uint64_t length;
static const char *folder;
static struct error err;

static void check(bool ok)
{
    if (!ok)
        exit(message_fail(&err));
}

static uint32_t add_context(uint32_t parent, struct context_label label)
{
    uint32_t id = tree.count++;
    parents[id] = parent;
    label_numbers[id] = id;
    labels[tree.label_count++] = label;
    return id;
}

static void make_tree(void)
{
    uint32_t entry = add_context(DB_GLOBAL_CONTEXT, (struct context_label){.entry = DB_ENTRY_MAIN});
    for (uint32_t f = 0; f < FUNCTION_COUNT; f++) {
        const char *module = f >= REDUCE ? "/usr/lib/libmpi.so.40" : "/made-up/md";
        const char *file = f >= REDUCE ? "/made-up/mpi.c" : "/made-up/md.cpp";
        uint32_t site = f == MAIN ? entry : first_line[functions[f].caller] + f % LINES;
        uint32_t frame = add_context(
            site, (struct context_label){functions[f].name, module, file, 0x1000 * f, 100 * f + 1,
                                         DB_FUNCTION, functions[f].relation, 0});
        first_line[f] = frame + 1;
        for (uint32_t line = 100 * f + 2; line < 100 * f + 2 + LINES; line++)
            add_context(frame, (struct context_label){.file = file, .line = line, .type = DB_LINE});
    }
}

static void make_trace(uint32_t profile, struct stored_trace_event *events)
{
    uint32_t rank = profile / threads;
    double load = 0.7 + 0.25 * sin(1 + 9.0 * rank / ranks) - 0.02 * (profile % threads % 8);
    uint64_t random = profile + 1, time = start_ns;
    for (uint64_t i = 0; i < length; i++) {
        random = random * 6364136223846793005 + 1442695040888963407;
        double phase = (double)(i * STEPS % length) / length / load;
        enum function function = phase > 1      ? PROGRESS
                                 : phase > 0.9  ? ODD
                                 : phase > 0.7  ? NEIGHBOURS
                                 : random >> 62 ? PAIR
                                                : FORCES;
        uint32_t context = first_line[function] + (random >> 56) % LINES;
        events[i] = (struct stored_trace_event){time, i + 1 < length ? context : DB_GLOBAL_CONTEXT};
        time += PERIOD_NS - (random >> 24) % JITTER_NS;
    }
}

static void make_rows(const double *own, struct rows *rows)
{
    double within[MAX_CONTEXTS] = {0}, below[MAX_CONTEXTS] = {0};
    for (uint32_t c = tree.count - 1; c > 0; c--) {
        within[c] += own[c];
        below[c] += own[c];
        within[parents[c]] += labels[c].type == DB_LINE ? within[c] : 0;
        below[parents[c]] += below[c];
    }
    for (uint32_t c = 0; c < tree.count; c++) {
        rows_begin(rows, c, VALUE_SCOPE_COUNT);
        rows_put(rows, value_id(0, VALUE_POINT), own[c]);
        rows_put(rows, value_id(0, VALUE_FUNCTION), within[c]);
        rows_put(rows, value_id(0, VALUE_LEX_AWARE), within[c]);
        rows_put(rows, value_id(0, VALUE_EXECUTION), below[c]);
        rows_finish(rows);
    }
}

static void create(struct shared_file *file, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    check(shared_file_create(path, 1, &err) && shared_file_open(file, path, O_WRONLY, &err));
}

// `rows` gets each profile's values, and then their sum.
static void write_traces(struct rows *rows)
{
    g_autofree uint64_t *lengths = g_new(uint64_t, profile_count);
    for (uint32_t p = 0; p < profile_count; p++)
        lengths[p] = length;
    g_autofree uint64_t *offsets = trace_offsets(lengths, profile_count);
    g_autofree struct stored_trace_event *events = g_new0(struct stored_trace_event, length);
    AUTO(shared_file_close) struct shared_file file = {0};
    create(&file, DB_TRACE_FILE);
    double sums[MAX_CONTEXTS] = {0};
    uint64_t end_ns = start_ns;
    for (uint32_t p = 0; p < profile_count; p++) {
        make_trace(p, events);
        shared_file_write(&file, events, length * sizeof *events, offsets[p]);
        double own[MAX_CONTEXTS] = {0};
        for (uint64_t i = 1; i < length; i++) {
            own[events[i - 1].context] += (double)(events[i].time_ns - events[i - 1].time_ns) / 1e9;
            end_ns = MAX(end_ns, events[i].time_ns);
        }
        make_rows(own, &rows[p]);
        for (uint32_t c = 0; c < tree.count; c++)
            sums[c] += own[c];
    }
    make_rows(sums, &rows[profile_count]);
    trace_write_frame(&file, lengths, profile_count, start_ns, end_ns);
    check(shared_file_finish(&file, &err));
}

static void write_profiles(const struct rows *rows)
{
    g_autofree struct rows_size *sizes = g_new(struct rows_size, profile_count);
    g_autoptr(GString) tuples = g_string_new(NULL);
    for (uint32_t p = 0; p < profile_count; p++) {
        sizes[p] = rows[p].size;
        struct stored_identifier tuple[] = {{DB_KIND_NODE, 0, DB_IDENTIFIER_IS_PHYSICAL, 0, 1},
                                            {DB_KIND_RANK, 0, 0, p / threads, p / threads},
                                            {DB_KIND_THREAD, 0, 0, p % threads, p % threads}};
        profile_add_tuple(tuples, tuple, G_N_ELEMENTS(tuple));
    }
    g_autofree uint64_t *offsets = profile_offsets(sizes, profile_count);
    AUTO(shared_file_close) struct shared_file file = {0};
    create(&file, DB_PROFILE_FILE);
    for (uint32_t p = 0; p < profile_count; p++)
        profile_write_rows(&file, &rows[p], offsets[p]);
    profile_write_rest(&file, sizes, profile_count, &rows[profile_count], tuples);
    check(shared_file_finish(&file, &err));
}

// Counts the values of each column, and once the block has its bytes also stores them.
static void fill_columns(const struct cct_block *block, const struct rows *rows)
{
    for (uint32_t i = 0; i < tree.count * VALUE_SCOPE_COUNT; i++)
        block->columns[i].length = 0;
    for (uint32_t p = 0; p < profile_count; p++) {
        for (uint64_t row = 0, v = 0; row < rows[p].size.contexts; row++) {
            for (; v < rows_end(&rows[p], row); v++) {
                struct stored_profile_value value = rows[p].values[v];
                struct cct_column *column =
                    &block->columns[rows[p].index[row].context * VALUE_SCOPE_COUNT +
                                    value.metric_id];
                if (block->bytes)
                    cct_column_values(block, column)[column->length] =
                        (struct stored_cct_value){p + 1, value.value};
                column->length++;
            }
        }
    }
}

static void write_contexts(const struct rows *rows)
{
    struct cct_column columns[MAX_CONTEXTS][VALUE_SCOPE_COUNT] = {0};
    struct cct_block block = {
        0, tree.count, VALUE_SCOPE_COUNT, cct_values_start(tree.count), 0, &columns[0][0], NULL};
    fill_columns(&block, rows);
    for (uint32_t c = 0; c < tree.count; c++) {
        uint32_t values = 0, ids = 0;
        for (int id = 0; id < VALUE_SCOPE_COUNT; id++) {
            values += columns[c][id].length;
            ids += columns[c][id].length > 0;
        }
        block.size += cct_context_size(values, ids);
    }
    g_autofree uint8_t *bytes = g_malloc0(block.size);
    block.bytes = bytes;
    AUTO(shared_file_close) struct shared_file file = {0};
    create(&file, DB_CCT_FILE);
    cct_block_lay_out(&file, &block);
    fill_columns(&block, rows);
    shared_file_write(&file, bytes, block.size, block.at);
    cct_write_frame(&file, tree.count, block.at + block.size);
    check(shared_file_finish(&file, &err));
}

static void write_experiment_mt(void)
{
    static const char trace_header[32] = "HPCRUN-trace______01.01b";
    g_autofree char *path = g_build_filename(folder, "experiment.mt", NULL);
    g_autofree struct stored_trace_event *events = g_new0(struct stored_trace_event, length);
    FILE *out = fopen(path, "w");
    check(out || error_from_errno(&err, "cannot write %s", path));
    wire_put(out, 3, 4); // It has both processes and threads.
    wire_put(out, profile_count, 4);
    for (uint64_t p = 0; p < profile_count; p++) {
        wire_put(out, p / threads, 4);
        wire_put(out, p % threads, 4);
        wire_put(out, 8 + 16 * profile_count + p * (sizeof trace_header + length * sizeof *events),
                 8);
    }
    for (uint32_t p = 0; p < profile_count; p++) {
        make_trace(p, events);
        for (uint64_t i = 0; i < length; i++)
            events[i] = (struct stored_trace_event){GUINT64_TO_BE(events[i].time_ns),
                                                    GUINT32_TO_BE(events[i].context)};
        fwrite(trace_header, 1, sizeof trace_header, out);
        fwrite(events, sizeof *events, length, out);
    }
    wire_put(out, 0xffffffffdeadf00d, 8);
    check((!ferror(out) && fclose(out) == 0) || error_from_errno(&err, "cannot write %s", path));
}

int main(int argc, char **argv)
{
    if (argc < 5)
        return message_usage("weave FOLDER RANKS THREADS RECORDS [--experiment-mt]");
    folder = argv[1];
    ranks = strtoul(argv[2], NULL, 10);
    threads = strtoul(argv[3], NULL, 10);
    length = strtoull(argv[4], NULL, 10);
    profile_count = ranks * threads;
    check(g_mkdir_with_parents(folder, 0777) == 0 || error_from_errno(&err, "%s", folder));

    make_tree();
    struct metric_list metrics = {&(struct metric_entry){"REALTIME (sec)", "made up", false}, 1,
                                  false, false};
    check(meta_write(&(struct meta_contents){"weave", "Made up.", &metrics, &tree, NULL}, folder,
                     &err) &&
          columns_write(&metrics, folder, &err));
    g_autofree struct rows *rows = g_new0(struct rows, profile_count + 1);
    write_traces(rows);
    write_profiles(rows);
    write_contexts(rows);
    for (uint32_t p = 0; p <= profile_count; p++)
        rows_clear(&rows[p]);
    if (argc > 5)
        write_experiment_mt();
    return EXIT_SUCCESS;
}
