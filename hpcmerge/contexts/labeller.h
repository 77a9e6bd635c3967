// Says what each site stands for: a function, the loops and inlined calls around it, and its line.
// Labels that say the same are one label, so alike contexts of different runs and builds merge.
#pragma once

#include "hpcmerge/contexts/modules.h"
#include "hpcmerge/contexts/sources.h"
#include "libcommon/formats/database/writer/meta_writer.h"

// Strings in labels live as long as the labeller and `sources`.
struct labeller *labeller_new(const struct sites *sites, const struct modules *modules,
                              struct sources *sources);
void labeller_free(struct labeller *labeller);
DEFINE_OWNER(labeller, labeller_free)

// The numbers of a site's labels, outermost first, up to a NO_KEY. Valid until the next call.
const uint32_t *labeller_site(struct labeller *labeller, uint32_t site);
uint32_t labeller_entry(struct labeller *labeller, enum db_entry_kind kind);

// Those given out so far, by number: an array of struct context_label.
const GArray *labeller_labels(const struct labeller *labeller);
// An order that depends only on what the labels say.
int label_compare(const void *left, const void *right, void *unused);
