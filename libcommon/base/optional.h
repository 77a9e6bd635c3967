// The optional libraries. The build defines HAVE_ZSTD, HAVE_LZMA, HAVE_MICROHTTPD, HAVE_PROTOBUF,
// HAVE_PNG and HAVE_DEBUGINFOD, each as 1 or 0.
#pragma once

#include "config.h"

// Ends a message that begins with what was asked for.
#define NEEDS_LIBRARY(name) " needs " name ", and this hpclite was built without it"
