// TCP sockets that only this host can reach, and who is at their other end.
#pragma once

#include "libcommon/messages/error.h"

#include <stdint.h>
#include <sys/socket.h>

// A socket that listens on 127.0.0.1, or -1. Port 0 is replaced by the free one that was taken.
int loopback_listen(uint16_t *port, struct error *err);
// Whether `peer`, as accept gave it on that port, is an open socket of our own user.
bool loopback_peer_is_us(const struct sockaddr *peer, uint16_t port);
