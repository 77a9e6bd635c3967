// Signal-safe.
#include "hpcrun/interpose/child_environment.h"

#include "hpcrun/settings/settings.h"
#include "hpcrun/settings/variables.h"
#include "libcommon/primitives/text.h"

#include "libcommon/primitives/signal_safe.h"

// A variable that holds a list, and lacks `ours`.
struct lacking_list {
    const char *name, *ours;
};
enum { LIST_COUNT = 3 };

static const char *value_in(char *const *environment, const char *name)
{
    const char *value = variable_find(environment, name);
    return value ? value : "";
}

static size_t find_lacking_lists(char *const *given, enum preloads preloads,
                                 struct lacking_list *lacking)
{
    size_t count = 0;
    if (preloads == PRELOADS_PASSED_ON)
        lacking[count++] = (struct lacking_list){"LD_PRELOAD=", settings.passed_preloads};
    else if (!strstr(value_in(given, "LD_PRELOAD"), CORE_PRELOAD))
        lacking[count++] = (struct lacking_list){"LD_PRELOAD=", settings.preloads};
    if (!strchr(settings.preloads, '/') &&
        !strstr(value_in(given, "LD_LIBRARY_PATH"), settings.libraries))
        lacking[count++] = (struct lacking_list){"LD_LIBRARY_PATH=", settings.libraries};
    if (preloads == PRELOADS_BEFORE_ASAN &&
        !strstr(value_in(given, "ASAN_OPTIONS"), ASAN_ACCEPTS_PRELOADS))
        lacking[count++] = (struct lacking_list){"ASAN_OPTIONS=", ASAN_ACCEPTS_PRELOADS};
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
    return count_of(given) + count_of(settings.variables) + LIST_COUNT + 1;
}

// Defines LD_PRELOAD in `text`, with `ours` in place of our libraries in `list`. Returns its end.
static char *replace_our_preloads(const char *list, const char *ours, char *text)
{
    char *start = stpcpy(text, "LD_PRELOAD=");
    text = stpcpy(start, ours);
    for (size_t length; *list; list += length + strspn(list + length, " :")) {
        length = strcspn(list, " :");
        char *item = text + (text != start);
        *(char *)mempcpy(item, list, length) = '\0';
        if (strncmp(base_name(item), "libhpcrun", strlen("libhpcrun")) == 0)
            continue;
        if (text != start)
            *text = ':';
        text = item + length;
    }
    *text = '\0';
    return text;
}

static char **without_preloads(char *const *given, void *space)
{
    char **result = space, **next = result, *text = (char *)(result + pointer_count(given));
    replace_our_preloads(value_in(given, "LD_PRELOAD"), "", text);
    for (char *const *variable = given; variable && *variable; variable++)
        if (!variable_find((char *[]){text, NULL}, *variable))
            *next++ = *variable;
    if (text[strlen("LD_PRELOAD=")])
        *next++ = text;
    *next = NULL;
    return result;
}

size_t child_environment_size(char *const *given, enum preloads preloads)
{
    if (!settings.events.count)
        return 0;
    if (preloads == PRELOADS_REFUSED)
        return pointer_count(given) * sizeof(char *) +
               sizeof "LD_PRELOAD=" + strlen(value_in(given, "LD_PRELOAD"));
    struct lacking_list lacking[LIST_COUNT];
    size_t size = 0;
    for (size_t i = find_lacking_lists(given, preloads, lacking); i-- > 0;)
        size += strlen(lacking[i].name) + strlen(lacking[i].ours) +
                strlen(value_in(given, lacking[i].name)) + sizeof ":";
    bool is_complete = size == 0;
    for (char **ours = settings.variables; *ours && is_complete; ours++)
        is_complete = variable_find(given, *ours);
    return is_complete ? 0 : size + pointer_count(given) * sizeof(char *);
}

char **child_environment(char *const *given, enum preloads preloads, void *space)
{
    if (preloads == PRELOADS_REFUSED)
        return without_preloads(given, space);
    char **result = space, **next = result, *text = (char *)(result + pointer_count(given));
    struct lacking_list lacking[LIST_COUNT];
    for (size_t i = find_lacking_lists(given, preloads, lacking); i-- > 0;) {
        const char *theirs = value_in(given, lacking[i].name);
        *next++ = text;
        if (lacking[i].ours == settings.passed_preloads) {
            text = replace_our_preloads(theirs, lacking[i].ours, text) + 1;
            continue;
        }
        text = stpcpy(stpcpy(text, lacking[i].name), lacking[i].ours);
        text = stpcpy(stpcpy(text, *theirs ? ":" : ""), theirs) + 1;
    }
    char *replaced[LIST_COUNT + 1] = {0};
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
