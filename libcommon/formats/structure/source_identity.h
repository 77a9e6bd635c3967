// Whether a source file is the one that was compiled. The wrong text beside a cost misleads more
// than none.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Stands for the checksum of a file that was compiled in two versions. No file has it.
#define CONFLICTING_CHECKSUMS "conflict"

// What is known of the build.
struct source_identity {
    const char *md5;   // from DWARF 5, in hexadecimal, or NULL
    int64_t built_ns;  // The source's text must be no newer than this,
    int64_t placed_ns; // and the file must have been in its place, as it is, by this time.
    // The binary's path if it is still in its place, or NULL. Its folders have moved only with it.
    const char *binary;
};

// Where the checksum decides, times do not count.
static inline struct source_identity source_identity_by_checksum(const char *md5)
{
    return (struct source_identity){md5, INT64_MAX, INT64_MAX, NULL};
}

// Makes `identity` demand all that `other` does. Strings are not copied.
void source_identity_join(struct source_identity *identity, struct source_identity other);
bool source_identity_fits(const struct source_identity *identity, const char *path);

// When the file was last written, renamed or given other attributes; 0 if there is none.
int64_t path_changed_ns(const char *path);
