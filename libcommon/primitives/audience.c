// Signal-safe.
#include "libcommon/primitives/audience.h"

#include "libcommon/primitives/raw_syscall.h"
#include "libcommon/primitives/text.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <string.h>

#include "libcommon/primitives/signal_safe.h"

#define ACCESS_ACL "system.posix_acl_access"

enum { MAX_ACL_ENTRIES = 64, OTHERS_TO_GROUP = 3, GROUP_TO_OWNER = 3 };

void audience_intersect(struct audience *audience, struct audience other)
{
    if (other.kind > audience->kind)
        *audience = other;
    else if (other.kind == AUDIENCE_GROUP && other.group != audience->group)
        audience->kind = AUDIENCE_OWNER;
}

// With an ACL, the group's bits in the mode are only a mask, and an entry can shut out someone whom
// the mode would let in. `right` is ACL_READ or ACL_EXECUTE.
static mode_t mode_after_acl(const char *path, mode_t mode, unsigned right)
{
    struct {
        struct posix_acl_xattr_header header;
        struct posix_acl_xattr_entry entries[MAX_ACL_ENTRIES];
    } acl = {0};
    if (RAW_SYSCALL(getxattr, path, ACCESS_ACL, &acl, sizeof acl) == -ERANGE)
        return 0;
    for (size_t i = 0; i < MAX_ACL_ENTRIES && acl.entries[i].e_tag; i++) {
        unsigned tag = acl.entries[i].e_tag;
        if (acl.entries[i].e_perm & right)
            continue;
        if (tag == ACL_USER || tag == ACL_GROUP_OBJ)
            return 0;
        if (tag == ACL_GROUP)
            mode &= ~S_IRWXO;
    }
    return mode;
}

void audience_narrow_by_entry(struct audience *audience, const char *path,
                              const struct stat *status)
{
    if (audience->kind == AUDIENCE_OWNER)
        return;
    unsigned right = S_ISDIR(status->st_mode) ? ACL_EXECUTE : ACL_READ;
    mode_t mode = mode_after_acl(path, status->st_mode, right);
    if (!(mode & right << OTHERS_TO_GROUP))
        audience->kind = AUDIENCE_OWNER;
    else if (!(mode & right))
        audience_intersect(audience, (struct audience){AUDIENCE_GROUP, status->st_gid});
}

void audience_narrow_by_real_path(struct audience *audience, char *path)
{
    for (char *end = path + 1; audience->kind != AUDIENCE_OWNER; end++) {
        char kept = *end;
        if (kept && kept != '/')
            continue;
        *end = '\0';
        struct stat status = {0};
        if (path[0] == '/')
            RAW_SYSCALL(newfstatat, AT_FDCWD, path, &status, 0);
        audience_narrow_by_entry(audience, path, &status);
        *end = kept;
        if (!kept)
            return;
    }
}

// umask() can only tell it by changing it, for all threads.
static mode_t read_umask(void)
{
    static const char label[] = "\nUmask:\t";
    char text[128] = "";
    long fd = RAW_SYSCALL(openat, AT_FDCWD, "/proc/self/status", O_RDONLY | O_CLOEXEC);
    RAW_SYSCALL(read, fd, text, sizeof text - 1);
    RAW_SYSCALL(close, fd);
    const char *line = strchr(text, '\n');
    if (!line || strncmp(line, label, strlen(label)) != 0)
        return S_IRWXG | S_IRWXO;
    return text_read_number(&(const char *){line + strlen(label)}, 8);
}

// An ACL that the file has inherited would let its people in as soon as the group is.
static bool hand_to_group(const char *path, gid_t group)
{
    long removed = RAW_SYSCALL(removexattr, path, ACCESS_ACL);
    return (removed == 0 || removed == -ENODATA || removed == -EOPNOTSUPP) &&
           RAW_SYSCALL(fchownat, AT_FDCWD, path, -1, group, 0) == 0;
}

void audience_apply(struct audience audience, const char *path)
{
    struct stat status = {0};
    if (audience.kind == AUDIENCE_EVERYONE ||
        RAW_SYSCALL(newfstatat, AT_FDCWD, path, &status, 0) != 0)
        return;
    mode_t mode = status.st_mode & (S_ISGID | S_IRWXU);
    RAW_SYSCALL(fchmodat, AT_FDCWD, path, mode);
    if (audience.kind == AUDIENCE_GROUP && hand_to_group(path, audience.group))
        RAW_SYSCALL(fchmodat, AT_FDCWD, path,
                    mode | (mode >> GROUP_TO_OWNER & S_IRWXG & ~read_umask()));
}
