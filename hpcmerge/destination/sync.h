// Lustre's close() sends nothing to the servers, so a database would be lost with the node that
// wrote it, long after the merge has reported success.
#pragma once

#include "libcommon/messages/error.h"

// Waits until the servers have what this node wrote to `path`, and to `depth` levels below it.
// A local disk is left to the kernel, since waiting for it takes longer than a merge.
bool sync_if_remote(const char *path, unsigned depth, struct error *err);
