// The loop file that goes with a structure.
#pragma once

#include "libcommon/formats/loops/loop_file.h"
#include "libcommon/formats/structure/structure.h"

// What such a file has as its loops' module. Free with g_free.
char *loop_facts_build_name(const struct module_identity *identity);

// Where it lies. Free with g_free.
char *loop_facts_path(const char *structure_path);

// NULL unless there is one that is sound and of this build.
struct loop_file *loop_facts_open(const char *structure_path,
                                  const struct module_identity *identity);

// Whether analysing the binary again would find no more than these loop files hold, for samples at
// these addresses.
bool loop_facts_cover(const GPtrArray *files, const struct structure *structure,
                      const GArray *sampled);
