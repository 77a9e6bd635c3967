// Follows the process's perf map and jitdump file as its runtime writes them.
// Signal-safe. One thread at a time may call these, with signals blocked.
#pragma once

#include "hpcrun/callpath/generated/code_list.h"

// Hands over the entries that are new since the last call. A jitdump file is looked for only about
// once a second, unless this `is_last`. If a file is damaged or `take` refuses an entry, this
// returns its path, and reads nothing from then on. Otherwise it returns NULL.
const char *list_files_read(bool (*take)(const struct listed_code *code), bool is_last);

void list_files_after_fork(void);
