// Who may read a file besides its owner. Whatever the tools derive gets the audience that all its
// inputs have in common, so it is no more readable than the least readable of them. Where modes
// cannot express that, as with two groups or an ACL that names people, the audience is narrower.
// Signal-safe.
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

// A zeroed one is everyone.
struct audience {
    enum { AUDIENCE_EVERYONE, AUDIENCE_GROUP, AUDIENCE_OWNER } kind;
    gid_t group;
};

void audience_intersect(struct audience *audience, struct audience other);
// Keeps those whom this one file lets read, or this one folder lets pass.
void audience_narrow_by_entry(struct audience *audience, const char *path,
                              const struct stat *status);
// Likewise for all the folders above it too. `path` must be absolute and free of links, and is
// changed for a moment. A file that is missing or out of reach leaves only the owner.
void audience_narrow_by_real_path(struct audience *audience, char *path);

// To create a file with, so that no outsider can open it before audience_apply.
static inline mode_t audience_initial_mode(struct audience audience, mode_t usual)
{
    return audience.kind == AUDIENCE_EVERYONE ? usual : usual & S_IRWXU;
}

// Gives our own file or folder to the audience, as far as the umask allows, and takes it from all
// others. For everyone, it stays as it was created.
void audience_apply(struct audience audience, const char *path);
