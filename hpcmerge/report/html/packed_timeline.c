#include "hpcmerge/report/html/packed_timeline.h"

#include "libcommon/analysis/viewer/packing.h"
#include "libcommon/analysis/viewer/tile.h"

enum { TILE_CELLS = 1 << 20, TILE_ROWS = 512 };

static GBytes *pack_tile(struct tile *tile, const struct run_model *model)
{
    g_autofree uint32_t *grid = g_new(uint32_t, (size_t)tile->row_count * tile->width);
    for (size_t row = 0; row < tile->row_count; row++)
        timeline_sample(model->timeline->lines[tile->lines[row]].trace, tile->begin, tile->end,
                        tile->width, grid + row * tile->width);
    g_autoptr(GBytes) bytes = tile_encode(tile, model, grid);
    return pack_deflate(bytes, PACK_FAST);
}

struct packed_timeline packed_timeline_take(const struct run_model *model,
                                            const struct query *query, bool with_idle,
                                            size_t most_bytes)
{
    g_autofree bool *covered = g_new(bool, model->db->profile_count);
    for (uint32_t p = 0; p < model->db->profile_count; p++)
        covered[p] = query_covers(query, p);
    struct tile tile = {.selected = covered,
                        .with_idle = with_idle,
                        .count = UINT32_MAX,
                        .row_count = TILE_ROWS,
                        .begin = model->timeline->begin,
                        .end = model->timeline->end};
    tile_choose_lines(&tile, model);
    tile.width = MIN(MAX_TILE_WIDTH, TILE_CELLS / MAX(tile.row_count, 1));
    GBytes *packed = pack_tile(&tile, model);
    while (g_bytes_get_size(packed) > most_bytes && tile.width > 1) {
        g_bytes_unref(packed);
        tile.width /= 2;
        tile.row_count = (tile.row_count + 1) / 2;
        tile_choose_lines(&tile, model);
        packed = pack_tile(&tile, model);
    }
    return (struct packed_timeline){packed, tile.count, tile.row_count, tile.width};
}
