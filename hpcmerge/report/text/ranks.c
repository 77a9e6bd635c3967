// Each rank and thread, with a bar of its work and waiting.
#include "hpcmerge/report/text/views.h"

#include "libcommon/analysis/views/creators.h"
#include "libcommon/analysis/views/origin.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/analysis/views/threads.h"

enum { BAR_CELLS = 20, CREATOR_FRAMES = 3 };

struct listing {
    const struct report *report;
    const struct screen *screen;
    const struct thread_table *threads;
    struct table *table;
    struct creator *creators;
    uint8_t *origins;
    bool shows[ACTIVITY_COUNT], shows_wall, shows_program, shows_host;
    double longest; // the largest cost of one thread
};

static bool is_listed(const struct listing *listing, uint32_t profile)
{
    const struct report *report = listing->report;
    const struct thread_cost *cost = &listing->threads->threads[profile];
    return report->min_percent < 0
               ? cost->is_active
               : costs_percent(report->costs, cost->total) >= report->min_percent;
}

static void choose_columns(struct listing *listing)
{
    const struct database *db = listing->report->db;
    const struct query *query = listing->report->query;
    for (uint32_t i = 0; i < query->selected_count; i++) {
        uint32_t profile = listing->threads->order[i];
        const struct thread_cost *cost = &listing->threads->threads[profile];
        if (!is_listed(listing, profile))
            continue;
        listing->longest = MAX(listing->longest, cost->total);
        for (unsigned a = ACTIVITY_MPI; a < ACTIVITY_COUNT; a++) {
            listing->shows[a] |= cost->by_activity[a] > 0;
            listing->shows[ACTIVITY_WORK] |= listing->shows[a];
        }
        const struct process_facts *process = db->profiles[profile].process;
        if (process) {
            listing->shows_wall |= db->profiles[profile].facts->wall_ns && !query->windowed;
            listing->shows_host |= !g_str_equal(process->host, db->profiles[0].process->host);
            listing->shows_program |=
                db->profiles[profile].rank == NO_RANK && process != db->profiles[0].process;
        }
    }
}

// Each activity has a character of its own, for screens without colour.
static const char *bar_cell(const struct screen *screen, enum activity activity)
{
    static const char *const blocks[ACTIVITY_COUNT] = {"█", "▒", "▓", "▚", "░", "·"};
    static const char *const letters[ACTIVITY_COUNT] = {"#", "M", "b", "L", "i", "."};
    return (screen->has_blocks ? blocks : letters)[activity];
}

static void add_bar(const struct listing *listing, const struct thread_cost *cost)
{
    table_cell(listing->table, LEFT, PLAIN, "");
    double sum = 0;
    for (long a = 0, drawn = 0; a < ACTIVITY_COUNT && listing->longest > 0; a++) {
        sum += cost->by_activity[a];
        g_autoptr(GString) piece = g_string_new(NULL);
        for (; drawn < lround(BAR_CELLS * CLAMP(sum / listing->longest, 0, 1)); drawn++)
            g_string_append(piece, bar_cell(listing->screen, a));
        table_piece(listing->table, text_activity_style(a), piece->str);
    }
}

static void add_cost(const struct listing *listing, double cost)
{
    enum metric_unit unit = listing->report->costs->columns[0].metric->unit;
    table_cell(listing->table, RIGHT, cost == 0 ? FAINT : PLAIN,
               quantity_in_column(unit, cost, listing->longest).text);
}

static char *describe_thread(const struct listing *listing, uint32_t index)
{
    const struct database *db = listing->report->db;
    const struct db_profile *profile = &db->profiles[index];
    GString *text = g_string_new(NULL);
    if (listing->shows_program)
        list_append(text, "%s (pid %d)", profile->process->program, profile->process->pid);
    if (listing->shows_host)
        list_append(text, "on %s", profile->process->host);
    if (profile->facts && profile->facts->thread_count > 1)
        list_append(text, "%u threads in turn", profile->facts->thread_count);
    struct creator creator = listing->creators[index];
    if (creator.context != NO_CONTEXT) {
        g_autofree char *path = creator_path(db, listing->origins, creator.context, CREATOR_FRAMES);
        list_append(text, "created by thread %d%s%s", db->profiles[creator.profile].thread,
                    *path ? " in " : "", path);
    }
    return g_string_free(text, false);
}

static void add_thread(const struct listing *listing, uint32_t profile)
{
    const struct thread_cost *cost = &listing->threads->threads[profile];
    const struct thread_facts *facts = listing->report->db->profiles[profile].facts;
    g_autofree char *name = database_profile_name(listing->report->db, profile);
    table_cell(listing->table, LEFT, cost->is_active ? PLAIN : FAINT, name);
    add_cost(listing, cost->total);
    for (unsigned a = 0; a < ACTIVITY_COUNT; a++) {
        if (listing->shows[a])
            add_cost(listing, cost->by_activity[a]);
    }
    if (listing->shows_wall) {
        table_number(listing->table, PLAIN, "%.3f", (double)facts->wall_ns / 1e9);
        table_number(listing->table, PLAIN, "%.3f",
                     (double)(facts->wall_ns - MIN(facts->cpu_ns, facts->wall_ns)) / 1e9);
    }
    add_bar(listing, cost);
    g_autofree char *note = describe_thread(listing, profile);
    table_end_row(listing->table, (struct table_tail){.note = note});
}

static void add_header(const struct listing *listing)
{
    static const char *const names[ACTIVITY_COUNT] = {"work",  "MPI",    "barriers",
                                                      "locks", "idling", "helping"};
    table_cell(listing->table, LEFT, PLAIN, "");
    table_cell(listing->table, RIGHT, BOLD, "total");
    for (unsigned a = 0; a < ACTIVITY_COUNT; a++) {
        g_autofree char *header = g_strdup_printf("%s %s", bar_cell(listing->screen, a), names[a]);
        if (listing->shows[a])
            table_cell(listing->table, RIGHT, text_activity_style(a), header);
    }
    if (listing->shows_wall) {
        table_cell(listing->table, RIGHT, BOLD, "wall (s)");
        table_cell(listing->table, RIGHT, BOLD, "blocked");
    }
    table_end_row(listing->table, (struct table_tail){0});
}

static void print_spread(const struct listing *listing)
{
    const struct thread_table *table = listing->threads;
    if (table->peer_count < 2)
        return;
    g_autofree double *work = g_new0(double, table->peer_count);
    for (uint32_t p = 0; p < listing->report->db->profile_count; p++) {
        if (table->threads[p].peer != NO_PEER)
            work[table->threads[p].peer] += table->threads[p].by_activity[ACTIVITY_WORK];
    }
    double min = work[0], max = 0, sum = 0;
    for (uint32_t i = 0; i < table->peer_count; i++) {
        min = MIN(min, work[i]);
        max = MAX(max, work[i]);
        sum += work[i];
    }
    enum metric_unit unit = listing->report->costs->columns[0].metric->unit;
    screen_line(listing->screen, PLAIN, "%s over %u %s: min %s, mean %s, max %s.",
                unit == UNIT_SECONDS ? "Work" : "Outside MPI and OpenMP waits,", table->peer_count,
                table->peers_are_ranks ? "ranks" : "active threads", quantity_brief(unit, min).text,
                quantity_brief(unit, sum / table->peer_count).text, quantity_brief(unit, max).text);
}

bool ranks_text(const struct report *report, const struct screen *screen, struct error *err)
{
    const struct thread_table *threads = thread_table_of(report->costs, err);
    if (!threads)
        return false;
    OWNED(table) table = table_new(screen, report->full_names);
    g_autofree struct creator *creators = creators_find(report->db);
    g_autofree uint8_t *origins = origin_classify(report->db);
    struct listing listing = {.report = report,
                              .screen = screen,
                              .threads = threads,
                              .table = table,
                              .creators = creators,
                              .origins = origins};
    choose_columns(&listing);
    add_header(&listing);
    uint32_t left_out = 0;
    for (uint32_t i = 0; i < report->query->selected_count; i++) {
        if (is_listed(&listing, threads->order[i]))
            add_thread(&listing, threads->order[i]);
        else
            left_out++;
    }
    text_heading(report, screen);
    table_print(table);
    if (left_out || threads->peer_count > 1)
        fputc('\n', screen->out);
    print_spread(&listing);
    if (left_out)
        screen_line(screen, FAINT, "%u %s %s left out; --min-percent 0 lists all.", left_out,
                    report->min_percent < 0 ? "idle" : "smaller",
                    left_out == 1 ? "thread is" : "threads are");
    return true;
}
