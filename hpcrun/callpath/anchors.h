// Lets a wrapper find a very deep path from its innermost frames, so that a recursion which
// allocates at every level does not have its whole stack walked and inserted at every level.
//
// An anchor is a frame of an earlier walk, with its place in the tree. It is used only if the walk
// arrives at the same registers and every word that led on from there is unchanged, so the path is
// always the one that a whole walk would find.
// Signal-safe.
#pragma once

#include "hpcrun/callpath/insert.h"
#include "hpcrun/unwind/walk.h"

// A walk of more frames than this earns an anchor, at its middle.
enum { ANCHOR_WORTH_FRAMES = 256 };

// Walks from `start` up to and including the innermost anchor that still holds. False if none does.
bool anchors_walk(struct thread *thread, const struct registers *start, struct walk_result *walk);

// After such a walk: turns what would serve a whole walk into what goes on from the anchor. False,
// with nothing changed, if the anchors were made below another root.
bool anchors_resume(struct thread *thread, struct path_request *request);

// After a walk from `start` that was not partial, and was inserted with `request`. Overwrites its
// frames.
void anchors_add(struct thread *thread, const struct registers *start,
                 const struct path_request *request);

void anchors_drop(struct thread *thread);
