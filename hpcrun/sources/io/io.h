// IO: what the wrappers in libhpcrun_io.so report. Calls, their time and the figures by file are
// those of system calls. The two metrics of bytes follow what the program asks of stdio instead.
// Signal-safe. These keep errno.
#pragma once

#include "hpcrun/state/next_function.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/recording/layout/facts.h"

#include <stdio.h>
#include <sys/types.h>

// A system call that has just returned.
struct io_call {
    enum key_kind kind;
    int64_t start_ns;
    int fd;           // of the file, or of the folder that `path` is relative to
    const char *path; // or NULL
    uint32_t file;    // from hpcrun_io_forget, in place of those two; or 0
    int new_fd;       // of KEY_FILE_OPEN: what it has opened, or -1
    ssize_t bytes;    // negative if it failed
    bool is_counted;  // hpcrun_io_count has those bytes
};

EXPORT void hpcrun_io_call(const struct io_call *call);
// One call that moves bytes from a file to another.
EXPORT void hpcrun_io_copy(int64_t start_ns, int from, int to, ssize_t bytes);

// Before a descriptor is closed. Returns what its file was.
EXPORT uint32_t hpcrun_io_forget(int fd);
// After descriptors have been closed or replaced in a way that is not counted.
EXPORT void hpcrun_io_forget_range(unsigned first, unsigned last);

// Makes `call`, and reports it with these members of io_call, which may refer to its `result`.
#define IO_CALL(call, ...)                                                                         \
    ({                                                                                             \
        int64_t start_ns = clock_now_ns();                                                         \
        __typeof__(call) result = call;                                                            \
        hpcrun_io_call(&(struct io_call){.start_ns = start_ns, __VA_ARGS__});                      \
        result;                                                                                    \
    })

#define IO_CLOSE(call, descriptor)                                                                 \
    ({                                                                                             \
        uint32_t closed = hpcrun_io_forget(descriptor);                                            \
        closed ? IO_CALL(call, .kind = KEY_FILE_CLOSE, .file = closed) : (call);                   \
    })

enum io_direction { IO_READ, IO_WRITE };

// The bytes of a call of stdio. `stream` is NULL for dprintf. A stream without a descriptor is in
// memory, or calls functions of the program's that are counted themselves, so it is left out.
EXPORT void hpcrun_io_count(enum io_direction direction, FILE *stream, size_t bytes);

// A byte was pushed back, and will be counted when it is read again.
EXPORT void hpcrun_io_unread(FILE *stream);
