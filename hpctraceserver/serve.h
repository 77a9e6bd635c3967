// Keeps the network fronts open until the user has had enough.
#pragma once

#include "hpctraceserver/options.h"

// Prints where to connect, and returns on SIGINT, SIGTERM, SIGHUP or an hpcserver client's DONE.
bool serve(struct engine *engine, const struct options *options, struct error *err);
