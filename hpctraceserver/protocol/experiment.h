// experiment.xml, from which an hpcserver client learns the call path of each id in a trace.
#pragma once

#include "hpctraceserver/engine/served.h"

// The file as one gzip stream, or NULL.
GBytes *experiment_compress(const struct served *served, struct error *err);
