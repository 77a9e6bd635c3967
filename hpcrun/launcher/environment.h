// Sets the variables that bring the preloads into the program and tell them what to do.
#pragma once

#include "hpcrun/launcher/directory.h"
#include "hpcrun/launcher/options.h"
#include "hpcrun/settings/program.h"

bool environment_add_preloads(const struct event_list *events, enum preloads preloads,
                              struct error *err);
void environment_add_settings(const struct options *options, const struct event_list *events,
                              const struct directory *directory);
