// A GPU as one who waits: from its first kernel to its last operation, it waits for the threads
// that give it work whenever none of its streams runs anything. Processes that share it are one
// team.
#pragma once

#include "libcommon/analysis/views/blame_teams.h"

// Adds a team for each device that the threads of one host use. Their traces are as for
// blame_teams_of.
void blame_add_device_teams(const struct database *db, const struct db_trace *const *traces,
                            uint32_t count, GArray *teams);

bool blame_device_is_idle(const struct database *db, const struct blame_team *team,
                          uint64_t date_ns);
