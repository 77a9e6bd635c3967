// A frame provider knows more of a call path than the native stack says: Python's frames, or whose
// OpenMP region a thread works in. Each is a row of providers.h.
// Signal-safe, and so is every provider. They run inside hpcrun, on the thread that they concern.
//
// Paths are cached by a key. So `observe`, which runs for every path, adds to the key all that the
// provider's frames depend on, and `visit`, which runs only for a new key, adds the frames.
#pragma once

#include "hpcrun/callpath/interface/call_path.h"
#include "hpcrun/unwind/unwinder.h"
#include "hpcrun/unwind/wide_hash.h"

// Native frames are numbered from the innermost, and inserted from the outermost.
typedef int32_t frame_number;

struct path_request {
    struct unwinder *unwinder; // with the walk's frames, and the thread
    // So far, of each caller's address and of the innermost frame's function. A frame in generated
    // code has added nothing of its address.
    struct wide_hash key;
    struct call_path path; // whether it is partial; the node is yet to be found
    uint32_t root;      // what the frames go below; CCT_TOP until a provider or the default sets it
    bool is_grafted;    // a provider has set `root`
    bool is_whole;      // the walk reached the outermost frame
    bool is_sample;     // a signal interrupted the innermost frame
    bool hides_runtime; // see call_path_into_runtime
    bool has_generated_code;
    bool is_native;           // no provider has changed the key
    uint64_t caller_function; // of the outermost frame, if the walk ended at an anchor; else 0
};

// A path on its way into the tree.
struct path_builder {
    const struct path_request *request;
    struct mapping mapping; // of the native frame that was added last
    uint32_t node;
    // The frame that was shown last is held back until its callee is known: recursion drops it.
    frame_number held; // the native frame that it is or stands for; -1 if there is none
    uint32_t held_module, held_line; // of a logical frame, or else 0
    uint64_t held_function, caller_function;
    bool has_ended;
};

struct frame_provider {
    // True if it has changed the key. A wrapper's walk may have stopped early, at an anchor; it is
    // then made again in whole, so the answer must not depend on the outer frames being there.
    // May be NULL.
    bool (*observe)(struct path_request *request);
    // At each native frame that no earlier provider has taken. Returns the next frame to visit:
    // `number` leaves this one as it is, and a lower one means that the frames down to there have
    // been shown, replaced or left out.
    frame_number (*visit)(struct path_builder *builder, frame_number number,
                          const struct site *site);
    void (*after_fork)(void); // in the child; may be NULL
    // Unless some provider has changed the key, it needs to visit only frames whose role has its
    // bit set here.
    unsigned roles;
};

// Shows a native frame, unless it is hpcrun's own.
void path_add_native(struct path_builder *builder, frame_number number, const struct site *site);
// Shows a line of a function from recording_add_function, for which native frame `number` is
// running. Function 0 is shown as generated code. Recursion is folded as for native frames.
void path_add_logical(struct path_builder *builder, frame_number number, uint32_t function,
                      uint32_t line);
// Ends the path, and returns its node so far. The provider may put another in `builder->node`.
uint32_t path_end(struct path_builder *builder);
