// The file that an image was loaded from, which may have been deleted or replaced since.
// Signal-safe.
#pragma once

#include "hpcrun/loader/image.h"
#include "hpcrun/loader/memory_map.h"

#include <sys/stat.h>

// Too large for a thread's stack.
struct origin {
    struct memory_area area; // its `path` names the module
    struct module_identity identity;
    char source[PATH_MAX]; // leads to the very file that was loaded; empty if nothing does
    struct stat status;    // of `source`
    // Filled in by keep_binary.
    const char *kept_name; // the part of `kept_path` within the measurements, or NULL
    char kept_path[PATH_MAX];
};

// `origin` starts zeroed.
void origin_find(const struct image *image, struct origin *origin);

// Whether the file at `path` starts like the image and has its build id. True if it exists but
// cannot be opened, since that is no evidence against it.
bool origin_matches(const struct image *image, const char *path);
