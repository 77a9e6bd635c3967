#include "hpcrun/settings/settings.h"

#include "hpcrun/settings/variables.h"
#include "libcommon/primitives/arena.h"

#include <stdlib.h>
#include <unistd.h>

struct settings settings;

static bool is_ours(const char *variable)
{
    return strncmp(variable, VARIABLE_PREFIX, strlen(VARIABLE_PREFIX)) == 0;
}

// Programs overwrite their environment, for instance to set their title.
static char **copy_our_variables(void)
{
    size_t count = 0, size = 0;
    for (char **variable = environ; *variable; variable++) {
        if (is_ours(*variable)) {
            count++;
            size += strlen(*variable) + 1;
        }
    }
    char **copies = pages_map((count + 1) * sizeof *copies + size);
    if (!copies)
        return NULL;
    char **copy = copies, *text = (char *)(copies + count + 1);
    for (char **variable = environ; *variable; variable++) {
        if (is_ours(*variable)) {
            *copy++ = text;
            text = stpcpy(text, *variable) + 1;
        }
    }
    return copies;
}

static const char *value_of(const char *name)
{
    const char *value = variable_find(settings.variables, name);
    return value ? value : "";
}

static bool is_on(enum switch_letter letter)
{
    return strchr(value_of(SWITCHES_VARIABLE), letter);
}

bool settings_read(void)
{
    settings.variables = copy_our_variables();
    settings.directory = value_of(DIRECTORY_VARIABLE);
    settings.shown_directory = value_of(SHOWN_DIRECTORY_VARIABLE);
    settings.libraries = value_of(LIBRARIES_VARIABLE);
    settings.run = value_of(RUN_VARIABLE);
    settings.preloads = value_of(PRELOAD_VARIABLE);
    settings.passed_preloads = value_of(PASSED_PRELOAD_VARIABLE);
    settings.chosen_ranks = value_of(CHOSEN_RANKS_VARIABLE);
    settings.process_share = strtoll(value_of(PROCESS_SHARE_VARIABLE), NULL, 10);
    settings.first_pid = strtol(value_of(FIRST_PID_VARIABLE), NULL, 10);
    settings.storage = is_on(SWITCH_MAPPED)         ? STORAGE_MAPPED
                       : is_on(SWITCH_WRITE_BEHIND) ? STORAGE_WRITE_BEHIND
                                                    : STORAGE_BY_FILE_SYSTEM;
    settings.trace = is_on(SWITCH_TRACE);
    settings.retain_recursion = is_on(SWITCH_RETAIN_RECURSION);
    settings.merge_threads = is_on(SWITCH_MERGE_THREADS);
    settings.delay_sampling = is_on(SWITCH_DELAY_SAMPLING);
    settings.quiet = is_on(SWITCH_QUIET);
    return *settings.directory == '/' &&
           event_list_decode(value_of(EVENTS_VARIABLE), &settings.events);
}
