// The pipe protocol of `hpcfnbounds -s IN OUT`, in host byte order. One request is in flight:
//
//   ping    client: ACK                          server: ACK
//   query   client: QUERY or QUERY_VAR           server: ACK
//           client: the path and its NUL         server: ERR, or OK, the words, a fnbounds_info
//   end     client: EXIT, or it closes the pipe
//
// The words are ELF addresses and end with a zero that `num_entries` does not count.
// QUERY gives ascending cut points: function i covers [word i, word i + 1).
// QUERY_VAR gives ascending pairs of address and size, for the variables of at least
// DATACENTRIC_MIN_BYTES bytes (in the server's environment; 1024 if unset or below 2).
// The path "[vdso]" is the server's own vDSO.
// Signal-safe.
#pragma once

#include <stdint.h>

enum { SYSERV_MAGIC = 0x00f8f8f8, FNBOUNDS_MAGIC = 0x00f9f9f9 };

enum syserv_type {
    SYSERV_ACK = 1,
    SYSERV_QUERY = 2,
    SYSERV_QUERY_VAR = 3,
    SYSERV_EXIT = 4,
    SYSERV_OK = 5,
    SYSERV_ERR = 6,
};

struct syserv_mesg {
    int32_t magic; // SYSERV_MAGIC
    int32_t type;
    int64_t len; // bytes of the path with its NUL in a query, words in OK, otherwise 0
};

struct syserv_fnbounds_info {
    int32_t magic;   // FNBOUNDS_MAGIC
    int32_t status;  // SYSERV_OK
    int64_t memsize; // the server's peak resident size in KiB, or -1
    uint64_t num_entries;
    uint64_t reference_offset; // the ELF address of the first executable segment
    int32_t is_relocatable;    // 0 if the file is always loaded at its ELF addresses
    int32_t padding;
};

_Static_assert(sizeof(struct syserv_mesg) == 16, "the size on the wire");
_Static_assert(sizeof(struct syserv_fnbounds_info) == 40, "the size on the wire");
