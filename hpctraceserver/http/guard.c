#include "hpctraceserver/http/guard.h"

#include <glib.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/random.h>

bool guard_init(struct guard *guard, struct error *err)
{
    uint8_t secret[TOKEN_LENGTH / 2];
    if (getentropy(secret, sizeof secret) != 0)
        return error_from_errno(err, "cannot make a random token");
    for (size_t i = 0; i < sizeof secret; i++)
        snprintf(guard->token + 2 * i, 3, "%02x", secret[i]);
    return true;
}

bool guard_accepts_host(const char *host)
{
    return host && g_regex_match_simple("\\A(localhost|127\\.0\\.0\\.1|\\[::1])(:[0-9]{1,5})?\\z",
                                        host, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

const char *guard_strip_token(const struct guard *guard, const char *path)
{
    if (path[0] != '/' || strcspn(path + 1, "/") != TOKEN_LENGTH)
        return NULL;
    // Compares every digit, so that the time taken says nothing about the first wrong one.
    unsigned difference = 0;
    for (size_t i = 0; i < TOKEN_LENGTH; i++)
        difference |= (unsigned)(path[1 + i] ^ guard->token[i]);
    return difference ? NULL : path + 1 + TOKEN_LENGTH;
}
