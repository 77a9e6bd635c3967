// A tree with its special nodes, which hang below its top from their first use.
// Signal-safe.
#pragma once

#include "libcommon/cct/cct.h"

enum bundle_root {
    ROOT_MAIN,    // whole paths of the main thread
    ROOT_THREAD,  // whole paths of other threads
    ROOT_PARTIAL, // paths whose outer frames could not be found
    ROOT_IDLE,    // an OpenMP worker waiting during serial code
    ROOT_DATACENTRIC,
    ROOT_NO_THREAD,   // in traces: between two threads that share the profile
    ROOT_NO_ACTIVITY, // in traces: a thread that gives no samples
    ROOT_COUNT
};

// Where a thread was created: a node of another profile of the process, or CCT_NONE if unknown.
struct creation_context {
    uint32_t profile, node;
};

struct bundle {
    struct cct tree;
    uint32_t roots[ROOT_COUNT];       // CCT_TOP until used
    struct creation_context creation; // of the thread that is using the bundle
};

// CCT_NONE if there is no room for it.
uint32_t bundle_root(struct bundle *bundle, enum bundle_root root);
