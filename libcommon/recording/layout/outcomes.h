// How a stack walk and a process can end. The numbers are stored in measurements.
#pragma once

enum partial_reason {
    PARTIAL_NO_UNWIND_INFO, // no table, frame pointer or readable prologue
    PARTIAL_NO_MODULE,      // generated code without a frame pointer
    PARTIAL_BAD_STACK,      // a frame that points outside any stack
    PARTIAL_TOO_DEEP,
    PARTIAL_BUSY, // another thread had the general unwinder, or the bounds server was at work
    PARTIAL_REASON_COUNT
};

enum process_end {
    END_UNRECORDED, // gone without a word: SIGKILL, a raw exit_group, a lost node
    END_RUNNING,    // never stored; the reader found the process alive
    END_EXIT,       // with its status
    END_SIGNAL,     // with its number
    END_EXEC,
    END_UNKNOWN, // HPCToolkit's measurements do not say, nor do those of a Go program
};
