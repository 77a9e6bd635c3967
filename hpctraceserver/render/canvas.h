// A picture in memory. Colours are 0xRRGGBB, y grows downwards, and what lies outside is left out.
#pragma once

#include "libcommon/base/io/cleanup.h"
#include "libcommon/messages/error.h"

#include <stdint.h>
#include <stdio.h>

struct box {
    int x, y, width, height;
};

struct canvas;
// A white one.
struct canvas *canvas_new(int width, int height);
void canvas_free(struct canvas *canvas);
DEFINE_OWNER(canvas, canvas_free)

void canvas_fill(struct canvas *canvas, struct box box, uint32_t color);
// `text` is ASCII, and starts at `x` on the baseline `y`.
void canvas_write(struct canvas *canvas, int x, int y, const char *text, uint32_t color);
int canvas_text_width(const char *text);

bool canvas_save_png(const struct canvas *canvas, FILE *out, struct error *err);
