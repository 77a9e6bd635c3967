// The way in for clients of the hpcserver protocol: a thread for each, on loopback, for our own
// user only.
#pragma once

#include "hpctraceserver/engine/engine.h"

enum { DEFAULT_PROTOCOL_PORT = 21590, XML_ON_MAIN_PORT = 1 };

struct protocol_settings {
    uint16_t port, xml_port; // 0 takes any free one
    bool compress;
    void (*on_done)(void); // called on some thread when a client asks the server to end
};

struct protocol_front;
// Sets the ports in `settings` to those in use. SIGPIPE must be ignored.
struct protocol_front *protocol_front_start(struct engine *engine,
                                            struct protocol_settings *settings, struct error *err);
// Hangs up on every client, so it comes before the engine stops. Accepts NULL.
void protocol_front_stop(struct protocol_front *front);
DEFINE_OWNER(protocol_front, protocol_front_stop)
