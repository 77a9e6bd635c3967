// Gathers some rows of a view for the page. A row comes with all its ancestors, and only once.
#pragma once

#include "libcommon/analysis/viewer/analysis.h"

// Deeper rows are left out, since a row's address has to fit a URL.
enum { MAX_LISTED_DEPTH = 10000 };

struct listing {
    struct analysis *analysis;
    struct view *view;
    GPtrArray *rows; // each after its parent
    GHashTable *numbers;
    json_t *found;
    bool with_contexts; // for a page that has no server to find a context's row
};

// Starts with the root.
struct listing *listing_new(struct analysis *analysis, enum view_kind kind);
void listing_free(struct listing *listing);
DEFINE_OWNER(listing, listing_free)

// Adds the row as one that was looked for.
void listing_add_found(struct listing *listing, struct row *row);
// Adds a page of children from position `skip` on, and any others that hold a visible share.
void listing_add_children(struct listing *listing, struct row *row, uint32_t skip);
// Adds the row, and the first page of children of each of its ancestors.
void listing_add_with_siblings(struct listing *listing, struct row *row);
// Adds the hot path from `row` in that way.
void listing_add_hot_path(struct listing *listing, struct row *row);
// Adds the `most` weightiest rows below `start` and within `limits`, preferring those near it.
// Returns whether that was all of them.
bool listing_add_costliest(struct listing *listing, struct row *start, struct view_limits limits,
                           uint32_t most);

// A Listing, whose `rows` are in the order of `listing->rows`.
json_t *listing_describe(const struct listing *listing);
