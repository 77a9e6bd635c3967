#include "hpcrun/launcher/events/nearest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

struct nearest nearest_to(const char *typed)
{
    return (struct nearest){.typed = typed, .distance = strlen(typed) / 3 + 2};
}

static int folded(char letter)
{
    return letter == '_' ? '-' : tolower((unsigned char)letter);
}

// Levenshtein's, blind to case. Both names are shorter than EVENT_NAME_MAX.
static size_t edit_distance(const char *from, const char *to)
{
    size_t row[EVENT_NAME_MAX], length = strlen(to);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (folded(*from) != folded(to[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

void nearest_offer(const char *name, const char *help, void *context)
{
    (void)help;
    struct nearest *nearest = context;
    if (strlen(name) >= EVENT_NAME_MAX)
        return;
    const char *after_pmu = strstr(name, "::");
    bool compare_short = after_pmu && !strstr(nearest->typed, "::");
    size_t distance = edit_distance(nearest->typed, compare_short ? after_pmu + 2 : name);
    if (distance < nearest->distance) {
        nearest->distance = distance;
        snprintf(nearest->name, sizeof nearest->name, "%s", name);
    }
}
