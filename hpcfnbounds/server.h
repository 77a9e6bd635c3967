// The server's side of libcommon/messages/fnbounds_wire.h.
#pragma once

#include "libcommon/messages/error.h"

struct server_options {
    int input_fd, output_fd;
    unsigned sources; // as for bounds_load
    bool verbose;     // says on stderr why a file was refused
};

// Serves until the client says so or goes away. False if it breaks the protocol.
// It closes `input_fd`.
bool server_run(const struct server_options *options, struct error *err);
