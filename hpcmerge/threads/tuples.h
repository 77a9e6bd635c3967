// The tuples that identify profiles in the database. Other readers need them unique and, for CPU
// threads, of one shape: NODE, CORE if all threads were pinned, RANK if any has one, THREAD.
#pragma once

#include "hpcmerge/threads/roster.h"

// As profile_write_rest takes them.
GString *tuples_of(const struct survey *survey, const struct roster *roster);
