// Signal-safe.
#include "hpcrun/interpose/child_environment.h"

#include "hpcrun/settings/settings.h"
#include "hpcrun/settings/variables.h"

#include "libcommon/primitives/signal_safe.h"

// A list of the dynamic loader's that lacks `ours`.
struct loader_list {
    const char *name, *ours;
};
enum { LOADER_LIST_COUNT = 2 };

static const char *value_in(char *const *environment, const char *name)
{
    const char *value = variable_find(environment, name);
    return value ? value : "";
}

static size_t find_lacking_lists(char *const *given, struct loader_list *lacking)
{
    size_t count = 0;
    if (!strstr(value_in(given, "LD_PRELOAD"), CORE_PRELOAD))
        lacking[count++] = (struct loader_list){"LD_PRELOAD=", settings.preloads};
    if (!strchr(settings.preloads, '/') &&
        !strstr(value_in(given, "LD_LIBRARY_PATH"), settings.libraries))
        lacking[count++] = (struct loader_list){"LD_LIBRARY_PATH=", settings.libraries};
    return count;
}

static size_t count_of(char *const *environment)
{
    size_t count = 0;
    while (environment && environment[count])
        count++;
    return count;
}

static size_t pointer_count(char *const *given)
{
    return count_of(given) + count_of(settings.variables) + LOADER_LIST_COUNT + 1;
}

size_t child_environment_size(char *const *given)
{
    if (!settings.events.count)
        return 0;
    struct loader_list lacking[LOADER_LIST_COUNT];
    size_t size = 0;
    for (size_t i = find_lacking_lists(given, lacking); i-- > 0;)
        size += strlen(lacking[i].name) + strlen(lacking[i].ours) +
                strlen(value_in(given, lacking[i].name)) + sizeof ":";
    bool is_complete = size == 0;
    for (char **ours = settings.variables; *ours && is_complete; ours++)
        is_complete = variable_find(given, *ours);
    return is_complete ? 0 : size + pointer_count(given) * sizeof(char *);
}

char **child_environment(char *const *given, void *space)
{
    char **result = space, **next = result, *text = (char *)(result + pointer_count(given));
    struct loader_list lacking[LOADER_LIST_COUNT];
    for (size_t i = find_lacking_lists(given, lacking); i-- > 0;) {
        const char *theirs = value_in(given, lacking[i].name);
        *next++ = text;
        text = stpcpy(stpcpy(text, lacking[i].name), lacking[i].ours);
        text = stpcpy(stpcpy(text, *theirs ? ":" : ""), theirs) + 1;
    }
    char *replaced[LOADER_LIST_COUNT + 1] = {0};
    memcpy(replaced, result, (next - result) * sizeof *next);
    for (char *const *variable = given; variable && *variable; variable++)
        if (!variable_find(replaced, *variable))
            *next++ = *variable;
    for (char **ours = settings.variables; *ours; ours++)
        if (!variable_find(given, *ours))
            *next++ = *ours;
    *next = NULL;
    return result;
}
