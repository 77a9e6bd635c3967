// The system calls that stdio makes to fill and empty its buffers, which pass no wrapper.
#pragma once

// At start-up: reports them to hpcrun_io_call from now on.
void stdio_calls_follow(void);
