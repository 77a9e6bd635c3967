// --pipe: makes hpcrun the first stage of a pipeline, although the program takes its place.
#pragma once

#include "libcommon/messages/error.h"

// Prints `directory`, leaves stdout with a detached process that keeps it open until this one has
// ended, and points our own stdout at stderr.
bool pipe_hand_over(const char *directory, struct error *err);
