// What a file system does with what is written to it.
// Signal-safe.
#pragma once

#include "libcommon/primitives/raw_syscall.h"

#include <linux/magic.h>
#include <stdint.h>
#include <sys/vfs.h>

enum file_system {
    FILE_SYSTEM_IN_PLACE,      // local, and a block that is set aside can always be written
    FILE_SYSTEM_COPY_ON_WRITE, // local, but each write takes a new block
    FILE_SYSTEM_REMOTE,        // any other: it may keep data in this node's memory until a sync
};

static inline enum file_system file_system_of(int fd)
{
    struct statfs status = {0};
    RAW_SYSCALL(fstatfs, fd, &status);
    switch ((uint32_t)status.f_type) {
    case EXT4_SUPER_MAGIC:
    case 0x58465342: // XFS
    case TMPFS_MAGIC:
    case OVERLAYFS_SUPER_MAGIC:
        return FILE_SYSTEM_IN_PLACE;
    case BTRFS_SUPER_MAGIC:
    case F2FS_SUPER_MAGIC:
    case 0x2fc12fc1: // ZFS
    case 0xca451a4e: // bcachefs
        return FILE_SYSTEM_COPY_ON_WRITE;
    default:
        return FILE_SYSTEM_REMOTE;
    }
}
