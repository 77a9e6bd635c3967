// Decides who gets an answer. Any user of this machine can reach a loopback port, and so can any
// web page that the user has open: the token keeps out the first, the Host check the second.
#pragma once

#include "libcommon/messages/error.h"

enum { TOKEN_LENGTH = 32 }; // hexadecimal digits

struct guard {
    char token[TOKEN_LENGTH + 1];
};

bool guard_init(struct guard *guard, struct error *err);

// Whether a Host header, or NULL, names loopback. Any port will do, since `ssh -L` may change it.
bool guard_accepts_host(const char *host);

// What follows "/TOKEN" in a request's path: "" or something that starts with '/'. Else NULL.
const char *guard_strip_token(const struct guard *guard, const char *path);
