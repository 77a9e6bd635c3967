// What the reader and the writer of .hpcstruct files agree on beyond HPCToolkit's format.
#pragma once

#include "libcommon/binary/debug_file.h"

// A comment before the root element states the header:
//   <!-- hpclite-structure 1 covers=sampled debug=none size=16384 modified=0 id=9f3a -->
#define HEADER_MARK "hpclite-structure"
enum { HEADER_VERSION = 1 };
static const char *const debug_gap_words[DEBUG_GAP_COUNT] = {"whole", "partial", "none"};

// An instruction inside the module names a debug file that was missing or unusable: the time when
// it was last changed, or 0, and its path as in a URI.
//   <?hpclite-awaits 0 /build/my%20app.dwp?>
#define AWAITED_MARK "hpclite-awaits"

// Likewise, the MD5 that a source file had when it was compiled.
//   <?hpclite-source 0cc175b9c0f1b6a831c399e269772661 /build/main.c?>
#define CHECKSUM_MARK "hpclite-source"

// XML has no way to write a control byte or broken UTF-8, which a path may hold. Such a byte is
// written as this private-use character plus its value.
enum { ESCAPED_BYTE_BASE = 0xf700 };
