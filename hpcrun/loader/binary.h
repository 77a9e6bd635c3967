// What the process knows about a file that it runs code from, wherever and however often that is
// loaded. Threads read these records without a lock; they are never freed.
// Signal-safe.
#pragma once

#include "hpcrun/loader/bounds_client.h"
#include "hpcrun/loader/debug_frame.h"
#include "hpcrun/loader/image.h"

#include <stdatomic.h>

// Whose code it is, which decides what a call path shows of it.
enum role {
    ROLE_PROGRAM,
    ROLE_LIBC,
    ROLE_DYNAMIC_LOADER,
    ROLE_OPENMP,
    ROLE_HPCRUN,
    ROLE_PYTHON,      // the interpreter, and nothing else
    ROLE_PYTHON_HOST, // a program that has it linked in
};

// Every version of CPython exports this.
#define PYTHON_MARK "PyEval_EvalFrameEx"

// Whether a call path has led through a binary with one of Python's roles.
extern atomic_bool binaries_hold_python;

struct elf_range {
    uint64_t start, size;
};

struct loaded_binary {
    _Atomic uint64_t fingerprint; // of the image that it was last seen as
    struct loaded_binary *next;
    uint32_t module; // its number in the measurement
    enum role role;
    struct elf_range code;                 // from the first executable segment to the last
    struct elf_range eh_index, eh_segment; // .eh_frame_hdr, and from .eh_frame to its segment's end
    uint64_t dynamic;                      // the address of its dynamic section, or 0
    struct debug_frame debug_frame;
    struct bounds_request functions, variables;
    char file[]; // to read it from: the kept copy if there is one
};

// The record of a loaded image. The first call for a file adds it to the measurement and keeps a
// copy of it, while other threads that meet a new file wait. NULL without memory.
struct loaded_binary *binary_of(const struct image *image);

void binaries_after_fork(void);
