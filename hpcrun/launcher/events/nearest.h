// Picks, from names offered one at a time, the one that a mistyped name most likely meant.
#pragma once

#include "hpcrun/settings/event_list.h"

struct nearest {
    const char *typed;
    size_t distance;
    char name[EVENT_NAME_MAX]; // "" while nothing is near enough
};

struct nearest nearest_to(const char *typed);

// An event_visitor whose context is a struct nearest.
void nearest_offer(const char *name, const char *help, void *context);
