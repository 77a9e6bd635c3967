// TCP sockets that only this user on this host can talk to.
#pragma once

#include "libcommon/messages/error.h"

#include <stdint.h>

// A socket that listens on 127.0.0.1, or -1. Port 0 is replaced by the free one that was taken.
int loopback_listen(uint16_t *port, struct error *err);
// Whether the other end of an accepted connection is an open socket of our own user.
bool loopback_peer_is_us(int fd);
