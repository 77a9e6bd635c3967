#include "libcommon/analysis/viewer/tile.h"

#include "libcommon/analysis/viewer/packing.h"

void tile_choose_lines(struct tile *tile, const struct run_model *model)
{
    g_autoptr(GArray) chosen =
        run_model_choose_lines(model, tile->selected, tile->with_idle, &tile->idle_count);
    const uint32_t *shown = (const uint32_t *)chosen->data;
    tile->shown_count = chosen->len;
    tile->first = MIN(tile->first, tile->shown_count);
    tile->count = MIN(tile->count, tile->shown_count - tile->first);
    tile->row_count = MIN(tile->row_count, tile->count);
    for (uint64_t row = 0; row < tile->row_count; row++)
        tile->lines[row] = shown[tile->first + (2 * row + 1) * tile->count / tile->row_count / 2];
}

// The frames on the paths of a grid's cells.
struct frames {
    GArray *contexts;     // of uint32_t, by node
    uint32_t *by_context; // the node of a frame
    uint32_t *by_id;      // the node of a cell; the last entry serves every id that is too large
};

static void frames_clear(struct frames *frames)
{
    g_array_unref(frames->contexts);
    g_free(frames->by_context);
    g_free(frames->by_id);
}

static uint32_t caller_of(const struct database *db, uint32_t frame)
{
    return db->contexts[db->contexts[frame].parent].frame;
}

static uint32_t frame_of_id(const struct database *db, uint32_t id)
{
    uint32_t context = database_context(db, id);
    return context == NO_CONTEXT ? ROOT_CONTEXT : db->contexts[context].frame;
}

static struct frames find_frames(const struct database *db, const uint32_t *grid, size_t cells)
{
    struct frames frames = {.contexts = g_array_new(false, true, sizeof(uint32_t)),
                            .by_context = g_new0(uint32_t, db->context_count),
                            .by_id = g_new0(uint32_t, (size_t)db->id_count + 1)};
    for (size_t i = 0; i < cells; i++)
        frames.by_id[MIN(grid[i], db->id_count)] = true;
    for (uint32_t id = 0; id < db->id_count; id++) {
        uint32_t frame = frames.by_id[id] ? frame_of_id(db, id) : ROOT_CONTEXT;
        for (; frame != ROOT_CONTEXT && !frames.by_context[frame]; frame = caller_of(db, frame))
            frames.by_context[frame] = true;
    }

    g_array_set_size(frames.contexts, 1);
    for (uint32_t c = 1; c < db->context_count; c++) {
        if (frames.by_context[c]) {
            frames.by_context[c] = frames.contexts->len;
            g_array_append_val(frames.contexts, c);
        }
    }
    for (size_t id = 0; id <= db->id_count; id++) {
        if (frames.by_id[id])
            frames.by_id[id] = frames.by_context[frame_of_id(db, id)];
    }
    return frames;
}

// Returns the arrays by node, and describes the functions that they name.
static GBytes *encode_nodes(const struct run_model *model, const struct frames *frames,
                            json_t *functions)
{
    const struct database *db = model->db;
    size_t count = frames->contexts->len, size = count * (3 * sizeof(uint32_t) + 2);
    uint32_t *parents = g_malloc(size), *callees = parents + count, *contexts = callees + count;
    uint8_t *activities = (uint8_t *)(contexts + count), *inside_library = activities + count;
    g_autofree uint32_t *numbers = g_new0(uint32_t, db->function_count); // from 1
    for (size_t node = 0; node < count; node++) {
        uint32_t c = contexts[node] = g_array_index(frames->contexts, uint32_t, node);
        const struct db_function *function = db->contexts[c].function;
        if (!numbers[function->index]) {
            json_array_append_new(functions, run_model_describe_function(model, function));
            numbers[function->index] = json_array_size(functions);
        }
        parents[node] = frames->by_context[caller_of(db, c)];
        callees[node] = numbers[function->index] - 1;
        activities[node] = model->activities[c];
        inside_library[node] = run_model_is_inside_library(model, c);
    }
    return g_bytes_new_take(parents, size);
}

// For each line of the whole timeline, a 1 if it is among those that the filter leaves, else a 0.
static json_t *describe_presence(const struct tile *tile, const struct run_model *model)
{
    uint32_t unused;
    g_autoptr(GArray) chosen =
        run_model_choose_lines(model, tile->selected, tile->with_idle, &unused);
    g_autofree char *digits = g_strnfill(model->timeline->line_count, '0');
    for (unsigned i = 0; i < chosen->len; i++)
        digits[g_array_index(chosen, uint32_t, i)] = '1';
    return json_string_nocheck(digits);
}

static json_t *describe(const struct tile *tile, const struct run_model *model)
{
    const struct timeline *timeline = model->timeline;
    json_t *labels = json_array();
    for (uint32_t row = 0; row < tile->row_count; row++) {
        g_autofree char *label = run_model_line_label(model, tile->lines[row]);
        json_array_append_new(labels, json_string(label));
    }
    return json_pack("{sIsIsIsIsIsIso}", "from", (json_int_t)(tile->begin - timeline->begin), "to",
                     (json_int_t)(tile->end - timeline->begin), "first", (json_int_t)tile->first,
                     "count", (json_int_t)tile->count, "width", (json_int_t)tile->width, "lines",
                     (json_int_t)tile->shown_count, "labels", labels);
}

static void append_bytes(GByteArray *out, GBytes *bytes)
{
    g_byte_array_append(out, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

GBytes *tile_encode(const struct tile *tile, const struct run_model *model, const uint32_t *grid)
{
    size_t cells = (size_t)tile->row_count * tile->width;
    AUTO(frames_clear) struct frames frames = find_frames(model->db, grid, cells);
    unsigned planes = (g_bit_storage(frames.contexts->len - 1) + 7) / 8;

    json_t *functions = json_array(), *header = describe(tile, model);
    g_autoptr(GBytes) nodes = encode_nodes(model, &frames, functions);
    json_object_set_new(header, "functions", functions);
    if (tile->count == tile->shown_count)
        json_object_set_new(header, "present", describe_presence(tile, model));
    json_object_set_new(header, "nodes", json_integer(frames.contexts->len));
    json_object_set_new(header, "planes", json_integer(planes));
    g_autoptr(GBytes) text = pack_json(header);
    uint32_t padding = -g_bytes_get_size(text) % 4, text_size = g_bytes_get_size(text) + padding;

    GByteArray *out = g_byte_array_new();
    g_byte_array_append(out, (const uint8_t *)&text_size, sizeof text_size);
    append_bytes(out, text);
    g_byte_array_append(out, (const uint8_t *)"   ", padding);
    append_bytes(out, nodes);
    for (unsigned plane = 0; plane < planes; plane++) {
        g_byte_array_set_size(out, out->len + cells);
        uint8_t *bytes = out->data + out->len - cells;
        for (size_t i = 0, id_count = model->db->id_count; i < cells; i++)
            bytes[i] = frames.by_id[MIN(grid[i], id_count)] >> 8 * plane;
    }
    return g_byte_array_free_to_bytes(out);
}
