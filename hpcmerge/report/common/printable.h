// Makes text from a profile safe to print on one line.
#pragma once

#include <glib.h>

// Appends valid UTF-8 with whatever a terminal would act on spelled out, as \n, \x1b or \u202e.
void printable_append(GString *out, const char *text);
