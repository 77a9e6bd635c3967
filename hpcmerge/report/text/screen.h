// Where text goes: its size, and whether it takes colour and block characters.
// All text that passes through here is made printable.
#pragma once

#include "libcommon/messages/error.h"

#include <glib.h>
#include <stdio.h>

enum style { PLAIN, BOLD, FAINT, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN };

struct screen {
    FILE *out;
    size_t width, height;
    bool has_edge; // If not, as in a pipe, the width is only an aim and no name is cut for it.
    bool has_colour, has_blocks;
};

struct screen screen_for(FILE *out);

// The number of columns that printable text takes.
size_t screen_width_of(const char *text);
// `text` must be printable already.
void screen_append(const struct screen *screen, GString *line, enum style style, const char *text);

// A paragraph, broken at spaces, whose lines after the first are indented by as much as `lead`
// takes.
void screen_paragraph(const struct screen *screen, enum style lead_style, const char *lead,
                      enum style style, const char *text);
PRINTF_LIKE(3)
void screen_line(const struct screen *screen, enum style style, const char *format, ...);
