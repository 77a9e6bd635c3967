#include "hpcmerge/report/exports/flame.h"

#include "libcommon/analysis/compare/compare.h"
#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/base/cli/installation.h"
#include "libcommon/base/io/mapped_file.h"
#include "libcommon/base/io/markup.h"

#include <math.h>

enum { WIDTH = 1200, HEADER_HEIGHT = 64, LEVEL_HEIGHT = 20, FOOTER_HEIGHT = 12 };
enum { LABEL_CHARACTERS = 80, MIN_LABELLED_WIDTH = 24 };
static const double default_min_percent = 0.01;

struct frame {
    const struct db_function *function; // NULL for the root
    uint32_t depth;
    bool inlined;
    double left, width; // percent
    double cost, base_cost;
};

struct graph {
    const struct costs *costs;
    double whole, min_percent;
    GArray *frames;
    GArray *next_left; // by depth: where the next frame starts
    uint32_t deepest;
};

static double weight(const struct costs *costs, const struct row *row)
{
    return row->inclusive[0] + (costs->comparison ? row->inclusive[COLUMN_BASE] : 0);
}

static bool place_frame(struct row *row, void *closure)
{
    struct graph *graph = closure;
    double width = graph->whole > 0 ? 100 * weight(graph->costs, row) / graph->whole : 0;
    if (row->depth > 0 && !(width > 0 && width >= graph->min_percent))
        return true;
    g_array_set_size(graph->next_left, row->depth + 2);
    double *next_left = &g_array_index(graph->next_left, double, row->depth);
    struct frame frame = {
        .function = row->depth > 0 ? row->function : NULL,
        .depth = row->depth,
        .inlined = row->kind == ROW_INLINED,
        .left = next_left[0],
        .width = row->depth > 0 ? width : 100,
        .cost = row->inclusive[0],
        .base_cost = graph->costs->comparison ? row->inclusive[COLUMN_BASE] : 0,
    };
    g_array_append_val(graph->frames, frame);
    next_left[1] = next_left[0];
    next_left[0] += width;
    graph->deepest = MAX(graph->deepest, row->depth);
    return true;
}

static uint32_t mix(uint32_t from, uint32_t to, double share)
{
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8)
        color |= (uint32_t)((1 - share) * (uint8_t)(from >> shift) + share * (uint8_t)(to >> shift))
                 << shift;
    return color;
}

static uint32_t color_of(const struct costs *costs, const struct frame *frame)
{
    enum { GREY = 0xdcdfe3, RED = 0xf0564a, BLUE = 0x4d94f0, ORANGE = 0xf28d5c, YELLOW = 0xf9d66b };
    if (costs->comparison) {
        double change = frame->cost - frame->base_cost;
        if (change == 0 || !compare_is_significant(costs, frame->cost, frame->base_cost))
            return GREY;
        double share = MIN(fabs(change) / MAX(frame->cost, frame->base_cost), 1);
        return mix(0xffffff, change > 0 ? RED : BLUE, 0.25 + 0.75 * share);
    }
    if (!frame->function || !frame->function->module)
        return GREY;
    uint32_t hash = g_str_hash(frame->function->name) * 0x9e3779b1U;
    return mix(mix(ORANGE, YELLOW, hash / (double)UINT32_MAX), 0xffffff, frame->inlined ? 0.4 : 0);
}

static void write_costs(const struct costs *costs, const struct frame *frame, FILE *out)
{
    enum metric_unit unit = costs->columns[0].metric->unit;
    struct quantity cost = quantity_brief(unit, frame->cost);
    if (!costs->comparison) {
        fprintf(out, "%s, %.2f%%", cost.text, costs_percent(costs, frame->cost));
        return;
    }
    struct quantity base_cost = quantity_brief(unit, frame->base_cost);
    struct quantity change = quantity_brief(unit, fabs(frame->cost - frame->base_cost));
    fprintf(out, "%s → %s, %c%s%s", base_cost.text, cost.text,
            frame->cost < frame->base_cost ? '-' : '+', change.text,
            compare_is_significant(costs, frame->cost, frame->base_cost) ? "" : ", within noise");
}

// An inner <svg> clips its label.
static void write_frame(const struct report *report, const struct frame *frame, FILE *out)
{
    const char *name = frame->function ? frame->function->name : "all";
    g_autofree char *folded = name_fold(name, LABEL_CHARACTERS);
    g_autofree char *title = markup_escape(name);
    g_autofree char *label = markup_escape(report->full_names ? name : folded);
    fprintf(out, "<svg x=\"%.6f%%\" y=\"%u\" width=\"%.6f%%\" height=\"%d\"%s><title>%s (",
            frame->left, frame->depth * LEVEL_HEIGHT, frame->width, LEVEL_HEIGHT,
            frame->width * WIDTH < 100 * MIN_LABELLED_WIDTH ? " class=\"narrow\"" : "", title);
    write_costs(report->costs, frame, out);
    fprintf(out,
            "%s)</title><rect width=\"100%%\" height=\"%d\" fill=\"#%06x\"/>"
            "<text x=\"4\" y=\"14\">%s</text></svg>\n",
            frame->inlined ? ", inlined" : "", LEVEL_HEIGHT, color_of(report->costs, frame), label);
}

static bool embed(const char *element, const char *relative, FILE *out, struct error *err)
{
    char path[PATH_MAX];
    AUTO(mapped_file_close) struct mapped_file file = {0};
    if (!installation_find(relative, path, err) || !mapped_file_open(&file, path, err))
        return false;
    fprintf(out, "<%s><![CDATA[\n%.*s]]></%s>\n", element, (int)file.size, file.bytes, element);
    return true;
}

static bool write_graph(const struct report *report, const struct graph *graph, FILE *out,
                        struct error *err)
{
    g_autofree char *title = markup_escape(report->db->title);
    g_autofree char *metric = markup_escape(report->costs->columns[0].metric->name);
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\">\n"
            "<title>%s</title>\n",
            WIDTH, HEADER_HEIGHT + (graph->deepest + 1) * LEVEL_HEIGHT + FOOTER_HEIGHT, title);
    if (!embed("style", "share/hpclite/flame/flame.css", out, err))
        return false;
    fprintf(out,
            "<rect id=\"paper\" width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<text id=\"heading\" x=\"1%%\" y=\"26\">%s: %s</text>\n"
            "<text id=\"details\" x=\"1%%\" y=\"50\">%s</text>\n"
            "<svg id=\"frames\" x=\"1%%\" y=\"%d\" width=\"98%%\">\n",
            title, metric,
            report->costs->comparison
                ? "Red grew, blue shrank, grey is within noise. Width is the cost in both runs."
                : "Callers lie above what they call. Width is cost.",
            HEADER_HEIGHT);
    for (guint i = 0; i < graph->frames->len; i++)
        write_frame(report, &g_array_index(graph->frames, struct frame, i), out);
    fputs("</svg>\n", out);
    if (!embed("script", "share/hpclite/flame/flame.js", out, err))
        return false;
    fputs("</svg>\n", out);
    return true;
}

bool flame_write(const struct report *report, FILE *out, struct error *err)
{
    const struct costs *costs = report->costs;
    OWNED(view) view = view_new(costs, VIEW_CALLS);
    struct row *root = view_root(view);
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
    g_autoptr(GArray) next_left = g_array_new(FALSE, TRUE, sizeof(double));
    struct graph graph = {
        .costs = costs,
        .whole = weight(costs, root),
        .min_percent = report->min_percent < 0 ? default_min_percent : report->min_percent,
        .frames = frames,
        .next_left = next_left,
    };
    // The walk's own threshold is a share of the total, and in a comparison goes by the change.
    struct view_limits limits = {
        report->depth,
        costs->comparison ? 0 : costs_percent(costs, graph.whole) * graph.min_percent / 100};
    place_frame(root, &graph);
    view_walk(view, root, limits, place_frame, &graph);
    return write_graph(report, &graph, out, err);
}
