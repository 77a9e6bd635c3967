// The environment variables by which the launcher instructs every measured process.
// Signal-safe.
#pragma once

#define VARIABLE_PREFIX "HPCRUN_"
#define DIRECTORY_VARIABLE "HPCRUN_DIRECTORY"
#define SHOWN_DIRECTORY_VARIABLE "HPCRUN_SHOWN_DIRECTORY" // as the user would type it
#define RUN_VARIABLE "HPCRUN_RUN"
#define LIBRARIES_VARIABLE "HPCRUN_LIBRARIES"
// Our part of LD_PRELOAD. Bare names in it are found through LD_LIBRARY_PATH.
#define PRELOAD_VARIABLE "HPCRUN_PRELOAD"
#define PASSED_PRELOAD_VARIABLE "HPCRUN_PASSED_PRELOAD" // the same for PRELOADS_PASSED_ON
#define FIRST_PID_VARIABLE "HPCRUN_FIRST_PID"
#define PROCESS_SHARE_VARIABLE "HPCRUN_PROCESS_SHARE" // -f, in units of 2^-32
#define CHOSEN_RANKS_VARIABLE "HPCRUN_CHOSEN_RANKS"   // -olr, as ",0,2,"; empty for all
#define SWITCHES_VARIABLE "HPCRUN_SWITCHES"           // a letter for each that is on

#define CORE_PRELOAD "libhpcrun.so"
// AddressSanitizer otherwise ends a program in which it is not the first library.
#define ASAN_ACCEPTS_PRELOADS "verify_asan_link_order=0"

// Before an absolute path in LD_PRELOAD, this leads glibc's loader to the same file. musl's does
// not expand it, and so skips a library that would be the end of its program.
#define TEN_LEVELS_UP "/../../../../../../../../../.."
#define ONLY_FOR_GLIBC "$ORIGIN" TEN_LEVELS_UP TEN_LEVELS_UP TEN_LEVELS_UP TEN_LEVELS_UP

enum switch_letter {
    SWITCH_TRACE = 't',
    SWITCH_RETAIN_RECURSION = 'r',
    SWITCH_MERGE_THREADS = 'm',
    SWITCH_DELAY_SAMPLING = 'd',
    SWITCH_QUIET = 'q',
    SWITCH_MAPPED = 'M',
    SWITCH_WRITE_BEHIND = 'W',
};

// The value of `name`, up to any "=" in it, in `environment`, which may be NULL; or NULL. getenv
// will not do, since programs such as bash define their own.
const char *variable_find(char *const *environment, const char *name);
