// A typeface of pen strokes for printable ASCII, since compute clusters often have no fonts.
//
// A glyph is strokes with '|' between them, and a stroke is points "x,y" in pixels, y upwards from
// the baseline. The pen passes through each point, except that it only bends towards one marked
// '~'.
#pragma once

enum { GLYPH_ASCENT = 14, GLYPH_DESCENT = 4, GLYPH_GAP = 3 };

// That of '?' for a character without one.
const char *glyph_strokes(char character);
