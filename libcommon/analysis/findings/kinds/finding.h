// A finding says why a run is slow. Each kind has a descriptor, in a file of its own, and a row in
// table.c. Detection yields data, and the sentence is made from that data alone, so json always
// holds what a sentence rests on.
#pragma once

#include "libcommon/analysis/findings/common/builder.h"

// What a detector hands over. Any member may be left zero.
struct finding {
    json_t *evidence;      // an object of measured values, which is taken
    double saving_seconds; // of wall time; findings are ordered by it
    // The waiting that this finding accounts for, so that vaguer kinds keep silent about it.
    enum activity explains;

    // The cause's place.
    uint32_t context;               // its frame, loop or line; of several, the costliest
    const bool *profiles;           // by profile, who runs it; NULL is all that were chosen
    const char *item;               // a cause that is not code: a file's path, a lock
    const struct db_metric *metric; // that shows it; NULL is the summary's
};

struct wording {
    GString *text;      // follows "Kind: ", and ends with a full stop
    const char *remedy; // what to try, as a sentence that outlives the call; at first the kind's
};

struct findings;

struct finding_kind {
    const char *name;
    const char *view, *by; // the arguments of --view and --by that show more; `by` may be NULL
    const char *remedy;
    bool comes_first; // whatever the others would save
    // Calls findings_add for each case of it, and fails only if the database cannot be read.
    bool (*detect)(const struct summary *summary, struct findings *findings, struct error *err);
    // `finding` is the json form, with `evidence`, `place` and `saving_seconds`.
    void (*word)(const json_t *finding, struct wording *wording);
};

void findings_add(struct findings *findings, struct finding finding);
// Whether a kind that stands earlier in the table accounts for this waiting.
bool findings_explain(const struct findings *findings, enum activity activity);

// Fills the summary's list of findings, the largest saving first.
bool findings_write(struct summary *summary, struct error *err);
