// The browser's way in: an HTTP server on loopback, with threads of its own.
#pragma once

#include "libcommon/base/io/cleanup.h"
#include "libcommon/messages/error.h"

#include <stddef.h>
#include <stdint.h>

struct engine;
struct http_front;

// Serves every database that `engine` holds, until http_front_stop. Port 0 takes any free one.
struct http_front *http_front_start(struct engine *engine, uint16_t port, struct error *err);
// Waits for the requests under way, so it comes before the engine stops. Accepts NULL.
void http_front_stop(struct http_front *front);
DEFINE_OWNER(http_front, http_front_stop)

// The address to open, with the token that every request needs. It lives as long as `front`.
const char *http_front_url(const struct http_front *front);
uint16_t http_front_port(const struct http_front *front);
