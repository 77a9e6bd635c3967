#include "hpctraceserver/render/canvas.h"

#include "hpctraceserver/render/glyphs.h"
#include "libcommon/base/optional.h"

#include <complex.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#if HAVE_PNG
#include <png.h>
#endif

enum { CHANNELS = 3, MAX_SEGMENTS = 128, CURVE_SEGMENTS = 6 };
static const double pen_radius = 0.75;

struct canvas {
    int width, height;
    uint8_t *pixels;
};

// A glyph as straight segments. Points are x + yi.
struct outline {
    struct segment {
        double complex from, to;
    } segments[MAX_SEGMENTS];
    int count, width;
    double complex pen;
};

struct canvas *canvas_new(int width, int height)
{
    struct canvas *canvas = g_new(struct canvas, 1);
    size_t size = (size_t)width * height * CHANNELS;
    *canvas = (struct canvas){width, height, memset(g_malloc(size), 0xff, size)};
    return canvas;
}

void canvas_free(struct canvas *canvas)
{
    if (canvas)
        g_free(canvas->pixels);
    g_free(canvas);
}

static inline void blend(struct canvas *canvas, int x, int y, uint32_t color, int opacity)
{
    if (x < 0 || x >= canvas->width || y < 0 || y >= canvas->height)
        return;
    uint8_t *pixel = canvas->pixels + ((size_t)y * canvas->width + x) * CHANNELS;
    for (int i = 0; i < CHANNELS; i++)
        pixel[i] = (pixel[i] * (255 - opacity) + (uint8_t)(color >> (16 - 8 * i)) * opacity) / 255;
}

void canvas_fill(struct canvas *canvas, struct box box, uint32_t color)
{
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            blend(canvas, x, y, color, 255);
}

static void draw_to(struct outline *outline, double complex point)
{
    outline->segments[outline->count++] = (struct segment){outline->pen, point};
    outline->pen = point;
}

static void bend_to(struct outline *outline, double complex control, double complex end)
{
    double complex start = outline->pen;
    for (int i = 1; i <= CURVE_SEGMENTS; i++) {
        double t = (double)i / CURVE_SEGMENTS;
        draw_to(outline, (1 - t) * (1 - t) * start + 2 * t * (1 - t) * control + t * t * end);
    }
}

static void trace_glyph(char character, struct outline *outline)
{
    outline->count = outline->width = 0;
    double complex control = 0;
    bool pen_up = true, bending = false;
    for (char *at = (char *)glyph_strokes(character); *at;) {
        bool is_control = *at == '~';
        long x = strtol(at + is_control, &at, 10);
        double complex point = x + strtol(at + 1, &at, 10) * I;
        if (pen_up)
            outline->pen = point;
        else if (bending)
            bend_to(outline, control, is_control ? (control + point) / 2 : point);
        else if (!is_control)
            draw_to(outline, point);
        outline->width = MAX(outline->width, x);
        control = point;
        bending = is_control;
        pen_up = *at == '|';
        at += *at != '\0';
    }
}

static double distance_to(const struct outline *outline, double complex point)
{
    double least_square = INFINITY;
    for (const struct segment *s = outline->segments; s < outline->segments + outline->count; s++) {
        double complex along = s->to - s->from, offset = point - s->from;
        double share = creal(offset * conj(along)) / creal(along * conj(along));
        offset -= CLAMP(share, 0, 1) * along;
        least_square = MIN(creal(offset * conj(offset)), least_square);
    }
    return sqrt(least_square);
}

void canvas_write(struct canvas *canvas, int x, int y, const char *text, uint32_t color)
{
    for (struct outline outline; *text; text++, x += outline.width + GLYPH_GAP) {
        trace_glyph(*text, &outline);
        for (int up = -GLYPH_DESCENT - 1; up <= GLYPH_ASCENT + 1; up++) {
            for (int right = -1; right <= outline.width + 1; right++) {
                double ink = pen_radius + 0.5 - distance_to(&outline, right + up * I);
                blend(canvas, x + right, y - up, color, (int)(255 * CLAMP(ink, 0, 1)));
            }
        }
    }
}

int canvas_text_width(const char *text)
{
    int width = 0;
    for (struct outline outline; *text; text++, width += outline.width + GLYPH_GAP)
        trace_glyph(*text, &outline);
    return width;
}

bool canvas_save_png(const struct canvas *canvas, FILE *out, struct error *err)
{
#if HAVE_PNG
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = canvas->width,
                       .height = canvas->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    if (png_image_write_to_stdio(&image, out, false, canvas->pixels, 0, NULL))
        return true;
    return ferror(out) ? error_from_errno(err, "cannot write the picture")
                       : error_set(err, "cannot make the picture: %s", image.message);
#else
    (void)canvas, (void)out;
    return error_set(err, "--render" NEEDS_LIBRARY("libpng"));
#endif
}
