#include "hpctraceserver/render/render.h"

#include "hpctraceserver/render/canvas.h"
#include "hpctraceserver/render/legend.h"
#include "libcommon/analysis/viewer/run_model.h"
#include "libcommon/analysis/views/extent.h"
#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/base/io/output.h"

#include <math.h>

enum { MARGIN = 24, TEXT_HEIGHT = 14, TEXT_STEP = 26, TICK = 6, SWATCH = 16, CHARACTER_WIDTH = 10 };
enum { TITLE_HEIGHT = 56, TIME_AXIS_HEIGHT = 72, MIN_LEGEND_COLUMN = 440, MIN_TICK_SPACING = 110 };
enum { LINE_HEIGHT = 48, USUAL_PLOT_HEIGHT = 960, MIN_SEPARATED_LINE = 8 };
enum { INK = 0x202428, FAINT_INK = 0x60666d };

struct picture {
    const struct query *query;
    const struct run_model *model;
    const struct timeline *timeline;
    GArray *lines;       // the chosen ones
    uint32_t idle_count; // of those left out
    uint64_t begin, end;
    int width, legend_columns;
    struct box plot;
    struct legend legend;
    struct canvas *canvas;
};

// Free with g_free.
static char *fit_text(const char *text, int width)
{
    for (int characters = width / CHARACTER_WIDTH + 8;; characters--) {
        g_autofree char *folded = name_fold(text, characters);
        char *ascii = g_str_to_ascii(folded, "C");
        if (characters <= 4 || canvas_text_width(ascii) <= width)
            return ascii;
        g_free(ascii);
    }
}

static void write_ending_at(const struct picture *picture, int x, int y, const char *text)
{
    canvas_write(picture->canvas, x - canvas_text_width(text), y, text, FAINT_INK);
}

static void write_centred(const struct picture *picture, int x, int y, const char *text)
{
    int half = canvas_text_width(text) / 2;
    write_ending_at(picture, MIN(x + half, picture->width), y, text);
}

// Free with g_free.
static char *line_label(const struct picture *picture, uint32_t position)
{
    uint32_t line = g_array_index(picture->lines, uint32_t, position);
    g_autofree char *name = run_model_line_label(picture->model, line);
    return fit_text(name, picture->width / 4);
}

// The least of 1, 2, 5, 10, 20... that is not below `least`.
static double round_step(double least)
{
    double power = pow(10, floor(log10(MAX(least, 1))));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static uint32_t label_stride(const struct picture *picture)
{
    return (uint32_t)round_step((double)picture->lines->len * TEXT_STEP / picture->plot.height);
}

static int line_top(const struct picture *picture, uint64_t position)
{
    return picture->plot.y + (int)(position * picture->plot.height / picture->lines->len);
}

static void draw_title(const struct picture *picture)
{
    g_autofree char *title = fit_text(picture->query->db->title, picture->plot.width / 2);
    g_autoptr(GString) note = g_string_new(NULL);
    double step = thinned_step_seconds(picture->query->db);
    if (step > 0)
        list_append(note, "a sample every %s", quantity_duration(step).text);
    if (picture->idle_count > 0)
        list_append(note, "idle threads left out: %u", picture->idle_count);
    canvas_write(picture->canvas, picture->plot.x, MARGIN + TEXT_HEIGHT, title, INK);
    write_ending_at(picture, picture->width - MARGIN, MARGIN + TEXT_HEIGHT, note->str);
}

static void draw_line_axis(const struct picture *picture)
{
    for (uint32_t i = 0; i < picture->lines->len; i += label_stride(picture)) {
        int y = (line_top(picture, i) + line_top(picture, i + 1)) / 2, x = picture->plot.x - TICK;
        g_autofree char *label = line_label(picture, i);
        write_ending_at(picture, x - TICK, y + TEXT_HEIGHT / 2 - 1, label);
        canvas_fill(picture->canvas, (struct box){x, y, TICK, 1}, FAINT_INK);
    }
}

static void draw_time_axis(const struct picture *picture)
{
    struct box plot = picture->plot;
    int y = plot.y + plot.height;
    canvas_fill(picture->canvas, (struct box){plot.x, y, plot.width, 1}, FAINT_INK);
    uint64_t from = picture->begin - picture->timeline->begin, span = picture->end - picture->begin;
    uint64_t step = (uint64_t)round_step((double)span * MIN_TICK_SPACING / plot.width);
    bool in_seconds = from + span >= 1000000000;
    double unit = in_seconds ? 1e9 : 1e6;
    int decimals = MAX((int)ceil(log10(unit / step) - 1e-9), 0);
    uint64_t first = (step - from % step) % step;
    for (uint64_t i = 0; first <= span && i <= (span - first) / step; i++) {
        uint64_t offset = first + i * step;
        int x = plot.x + (int)((double)offset / span * (plot.width - 1));
        g_autofree char *label = g_strdup_printf("%.*f", decimals, (from + offset) / unit);
        canvas_fill(picture->canvas, (struct box){x, y, 1, TICK}, FAINT_INK);
        write_centred(picture, x, y + TEXT_STEP, label);
    }
    write_centred(picture, plot.x + plot.width / 2, y + 2 * TEXT_STEP,
                  in_seconds ? "time (s)" : "time (ms)");
}

static int legend_rows(const struct picture *picture, unsigned entry_count)
{
    return ((int)entry_count + picture->legend_columns - 1) / picture->legend_columns;
}

static void draw_legend(const struct picture *picture)
{
    const struct legend *legend = &picture->legend;
    int rows = legend_rows(picture, legend->count), share_width = canvas_text_width(" 100.0%");
    int column_width = (picture->width - 2 * MARGIN) / picture->legend_columns;
    int name_width = column_width - SWATCH - share_width - 2 * CHARACTER_WIDTH;
    const char *names[MAX_LEGEND_ENTRIES];
    size_t widths[MAX_LEGEND_ENTRIES];
    for (unsigned i = 0; i < legend->count; i++) {
        names[i] = legend->entries[i].name;
        widths[i] = name_width / CHARACTER_WIDTH;
    }
    g_auto(GStrv) folded = names_fold_apart(names, widths, legend->count);
    for (int i = 0; i < (int)legend->count; i++) {
        int x = MARGIN + i / rows * column_width;
        int y = picture->plot.y + picture->plot.height + TIME_AXIS_HEIGHT + i % rows * TEXT_STEP;
        double percent = legend->entries[i].percent;
        g_autofree char *share = g_strdup_printf("%.*f%%", percent < 1 ? 2 : 1, percent);
        g_autofree char *name = fit_text(folded[i], name_width);
        canvas_fill(picture->canvas, (struct box){x, y, SWATCH, SWATCH}, legend->entries[i].color);
        x += SWATCH + share_width;
        write_ending_at(picture, x, y + TEXT_HEIGHT, share);
        canvas_write(picture->canvas, x + CHARACTER_WIDTH, y + TEXT_HEIGHT, name, INK);
    }
}

static void draw_plot(const struct picture *picture, const uint32_t *colors, uint64_t row_count)
{
    struct box plot = picture->plot;
    int gap = (uint64_t)plot.height >= row_count * MIN_SEPARATED_LINE;
    for (uint64_t row = 0; row < row_count; row++) {
        int top = (int)(row * plot.height / row_count);
        int height = (int)((row + 1) * plot.height / row_count) - top - gap;
        for (int x = 0; x < plot.width; x++)
            canvas_fill(picture->canvas, (struct box){plot.x + x, plot.y + top, 1, height},
                        colors[row * plot.width + x]);
    }
}

static int height_around_plot(const struct picture *picture, unsigned legend_entries)
{
    return TITLE_HEIGHT + TIME_AXIS_HEIGHT + legend_rows(picture, legend_entries) * TEXT_STEP +
           MARGIN;
}

// Leaves room for the largest legend, since the plot's pixels decide what the legend holds.
static void lay_out(struct picture *picture, int height)
{
    uint32_t count = picture->lines->len;
    picture->legend_columns = CLAMP((picture->width - 2 * MARGIN) / MIN_LEGEND_COLUMN, 2, 4);
    int room = height / 4 / TEXT_STEP * picture->legend_columns; // It gets a quarter at most.
    picture->legend.room = height ? MIN(room, MAX_LEGEND_ENTRIES) : MAX_LEGEND_ENTRIES;
    picture->plot.y = TITLE_HEIGHT;
    picture->plot.height = height ? height - height_around_plot(picture, picture->legend.room)
                                  : (int)MIN((uint64_t)count * LINE_HEIGHT, USUAL_PLOT_HEIGHT);
    int label_width = 0;
    for (uint32_t i = 0; i < count; i += label_stride(picture)) {
        g_autofree char *label = line_label(picture, i);
        label_width = MAX(label_width, canvas_text_width(label));
    }
    picture->plot.x = MARGIN + label_width + 2 * TICK;
    picture->plot.width = picture->width - picture->plot.x - MARGIN;
}

// With more lines than rows, a row shows the first of its lines. Free with g_free.
static uint32_t *sample(struct engine *engine, const struct picture *picture, uint32_t row_count)
{
    g_autofree uint32_t *lines = g_new(uint32_t, row_count);
    for (uint64_t row = 0; row < row_count; row++)
        lines[row] = g_array_index(picture->lines, uint32_t, row * picture->lines->len / row_count);
    struct engine_view view = {0,           lines, row_count, picture->plot.width, picture->begin,
                               picture->end};
    return engine_sample(engine, &view);
}

// If all of the selected lines are idle, they are drawn too.
static GArray *choose_lines(struct picture *picture, bool with_idle)
{
    const bool *selected = picture->query->selected;
    GArray *lines =
        run_model_choose_lines(picture->model, selected, with_idle, &picture->idle_count);
    if (lines->len > 0)
        return lines;
    g_array_unref(lines);
    return run_model_choose_lines(picture->model, selected, true, &picture->idle_count);
}

static bool choose_time(struct picture *picture, struct error *err)
{
    const struct query *query = picture->query;
    const struct timeline *timeline = picture->timeline;
    picture->begin = query->windowed ? MAX(query->from_ns, timeline->begin) : timeline->begin;
    picture->end = query->windowed ? MIN(query->to_ns, timeline->end) : timeline->end;
    return picture->begin < picture->end || error_set(err, "the traces cover no time to draw");
}

bool render_picture(struct engine *engine, const struct query *query,
                    const struct render_settings *settings, struct error *err)
{
    if (!database_has_traces(query->db, err))
        return false;
    const struct timeline *timeline = engine_database(engine, 0)->timeline;
    OWNED(run_model) model = run_model_new(query->db, timeline);
    struct picture picture = {
        .query = query, .model = model, .timeline = timeline, .width = settings->width};
    g_autoptr(GArray) lines = picture.lines = choose_lines(&picture, settings->with_idle);
    if (lines->len == 0) {
        error_set(err, "none of the chosen threads has a trace");
        return false;
    }
    if (!choose_time(&picture, err))
        return false;
    lay_out(&picture, settings->height);
    uint32_t row_count = MIN(lines->len, (uint32_t)picture.plot.height);
    g_autofree uint32_t *grid = sample(engine, &picture, row_count);
    legend_paint(&picture.legend, model, query, settings->depth, grid,
                 (size_t)row_count * picture.plot.width);

    int margins = height_around_plot(&picture, picture.legend.count);
    if (settings->height)
        picture.plot.height = settings->height - margins;
    OWNED(canvas) canvas = canvas_new(picture.width, picture.plot.height + margins);
    picture.canvas = canvas;
    draw_title(&picture);
    draw_plot(&picture, grid, row_count);
    draw_line_axis(&picture);
    draw_time_axis(&picture);
    draw_legend(&picture);

    struct audience audience = {0};
    audience_narrow_by_tree(&audience, query->db->path);
    AUTO(output_close) struct output out = {0};
    return output_open_for(&out, settings->path, audience, err) &&
           canvas_save_png(canvas, out.stream, err) && output_commit(&out, err);
}
