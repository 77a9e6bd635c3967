// A part writes some members of the summary's document. Each has a descriptor, in a file of its
// own, and a row in table.c. A part with a title also becomes one of the document's `sections`,
// which the terminal, csv and the viewer show without knowing it.
#pragma once

#include "libcommon/analysis/findings/common/builder.h"

struct part {
    // Fails only if the database cannot be read.
    bool (*write)(struct summary *summary, struct error *err);

    // The member of the document that the section shows, unless it is absent or empty: a list of
    // entries (summary_entry), or an object of numbers and texts.
    const char *member;
    const char *title, *note; // the note follows a list's title, and may be NULL
    // Makes the section a line of text, from the document alone; an empty line is not shown.
    // Without it the section is a table of the entries.
    void (*word)(const json_t *document, GString *line);
};

bool parts_write(struct summary *summary, struct error *err);

// Sets a list to the lines that cost most in another metric, or to the functions where most lines
// are not known. It does nothing if `metric` is NULL.
bool hotspots_write_sites(struct summary *summary, const char *list, const struct db_metric *metric,
                          struct error *err);
