// Text that stays text in XML, SVG and HTML.
#pragma once

// For an element's content or a quoted attribute. `text` must be valid UTF-8. Control characters,
// most of which XML cannot hold even escaped, become U+FFFD. Free with g_free.
char *markup_escape(const char *text);
