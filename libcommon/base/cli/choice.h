// Finds the name that a user means among those on offer.
#pragma once

#include "libcommon/messages/error.h"

#include <stddef.h>

// Takes a name in any letter case, a unique start of one, or else a unique start of a word in one.
// A failure lists the choices; `what` is their kind, such as "metric".
bool choice_find(const char *what, const char *text, const char *const *names, size_t count,
                 size_t *index, struct error *err);
