// Where each version of CPython keeps what a call path needs. Every member is an offset in bytes.
// Signal-safe.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { OLDEST_PYTHON = 9, NEWEST_PYTHON = 15 }; // minor versions of Python 3

// From 3.13 on, the interpreter publishes these itself.
#define PUBLISHED_OFFSETS(X)                                                                       \
    X(interpreters) /* of the runtime: the newest */                                               \
    X(next_interpreter)                                                                            \
    X(threads)                                                                                     \
    X(gil) /* of an interpreter, a pointer; before 3.12, of the runtime, the GIL itself */         \
    X(next_thread)                                                                                 \
    X(interpreter)                                                                                 \
    X(top) /* of a thread: its innermost frame, or in 3.11 and 3.12 its innermost C frame */       \
    X(thread_id)                                                                                   \
    X(caller) /* of a frame */                                                                     \
    X(code)                                                                                        \
    X(instruction) /* a pointer; before 3.11, an index */                                          \
    X(owner)                                                                                       \
    X(copy_number) /* of the thread's own copy of the bytecode */                                  \
    X(file)        /* of a code object */                                                          \
    X(name)                                                                                        \
    X(line_table)                                                                                  \
    X(first_line)                                                                                  \
    X(bytecode) /* also the size of all before it */                                               \
    X(copies)   /* 0 unless each thread has its own bytecode */                                    \
    X(type)     /* of any object; the last word of its header */

struct python_layout {
#define OFFSET_MEMBER(name) uint16_t name;
    PUBLISHED_OFFSETS(OFFSET_MEMBER)
    uint16_t c_frame_top, c_frame_caller; // in 3.11 and 3.12
    uint16_t serial;                      // of a code object, which no other has; 0 before 3.12
    uint16_t size;                        // of a string, bytes or type; a string's state and
    uint16_t contents;                    // the others' contents follow 16 bytes on
    uint16_t ascii_text, other_text;
    uint16_t gil_holder, gil_locked, gil_condition, gil_switch_condition;
    uint8_t kind_bit; // in a string's state: three bits of width, then compact, then ASCII
    uint8_t version;  // minor
};

// `version` is as PY_VERSION_HEX. False unless that is a release whose layout is known, and its
// runtime and the type of its code objects agree with the layout.
bool python_layout_find(uint64_t version, const void *runtime, const void *code_type,
                        struct python_layout *layout);
