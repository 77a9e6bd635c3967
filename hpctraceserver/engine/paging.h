// Tells the kernel which parts of trace.db a view needs. Left alone it reads ahead around every
// page that a search touches, so that a narrow view of traces that are not cached loads them all.
// All of it is advice: it changes no result, and a file system may ignore it.
#pragma once

#include "hpctraceserver/engine/served.h"

// A few scattered records will be read.
void paging_expect_search(const struct served *served);
// Each of `count` excerpts will be read at `width` evenly spread places.
void paging_expect_sampling(const struct served *served, const struct db_trace *excerpts,
                            uint32_t count, uint32_t width);
// No view is under way.
void paging_expect_nothing(const struct served *served);
