// What the ranks of hpctraceserver tell each other, in host byte order. Rank 0 broadcasts each
// command. After TRACE_DATA every other rank sends a result for each row of its block, in any
// order, and then TRACE_BLOCK_DONE.
#pragma once

#include <stdint.h>

enum trace_tag {
    TRACE_OPEN,   // followed by the path of one more database
    TRACE_INFO,   // chooses among the open databases
    TRACE_FILTER, // followed by the line that each row shows, as uint32_t
    TRACE_DATA,
    TRACE_DONE,
    TRACE_ROW,
    TRACE_BLOCK_DONE,
};

enum trace_encoding {
    TRACE_PIXELS,          // a uint32_t context id for each pixel
    TRACE_RECORDS,         // the payload of a line in the hpcserver protocol
    TRACE_RECORDS_DEFLATED // the same as a zlib stream
};

struct trace_command {
    enum trace_tag tag;
    union {
        // A worker checks the last three, which prove that it opened the same database.
        struct trace_info {
            uint32_t database, line_count;
            uint64_t begin, end;
        } info;
        struct trace_data {
            uint64_t begin, end; // nanoseconds since 1970
            uint32_t width;
            enum trace_encoding encoding;
        } data;
    };
};

// The payload follows in the same message.
struct trace_result {
    enum trace_tag tag;
    uint32_t row;
    uint32_t record_count; // 0 for pixels, and for a row whose records cannot be encoded
    uint32_t payload_size;
    uint64_t first_time, last_time;
    uint8_t payload[];
};
