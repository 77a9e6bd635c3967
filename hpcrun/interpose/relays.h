// Functions that are made at run time, for callers that pass nothing of ours along with a call.
#pragma once

// Its arguments and its result are integers or pointers.
typedef long relayed_function(long, long, long, long, long, long, long);

struct relay {
    long (*run)(const struct relay *relay, const long *arguments);
    relayed_function *target;
    long detail;
};

// A function that passes its arguments to `run`, the same one for equal relays. NULL once there
// are too many.
void *relay_make(struct relay relay);

static inline long relay_call(const struct relay *relay, const long *a)
{
    return relay->target(a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
}
