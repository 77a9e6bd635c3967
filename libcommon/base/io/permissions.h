// Audiences of files by any path, and of whole folders.
#pragma once

#include "libcommon/primitives/audience.h"

// Keeps those who can reach and read `path`. NULL and a file that does not exist change nothing.
void audience_narrow(struct audience *audience, const char *path);
// Likewise for everything in a folder.
void audience_narrow_by_tree(struct audience *audience, const char *folder);

// As audience_apply, but nobody becomes a reader. `path` may be NULL.
void audience_restrict(struct audience audience, const char *path);
// Likewise for everything in a folder, but not the folder itself.
void audience_restrict_inside(struct audience audience, const char *folder);
