#include "hpcrun/launcher/environment.h"

#include "hpcrun/settings/variables.h"
#include "libcommon/base/cli/installation.h"
#include "libcommon/primitives/text.h"

#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

PRINTF_LIKE(2) static void set(const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *value;
    if (vasprintf(&value, format, arguments) < 0 || setenv(name, value, true) != 0)
        abort();
    va_end(arguments);
    free(value);
}

static void prepend(const char *name, const char *items)
{
    const char *inherited = getenv(name);
    if (inherited && *inherited)
        set(name, "%s:%s", items, inherited);
    else
        set(name, "%s", items);
}

bool environment_add_preloads(const struct event_list *events, enum preloads preloads,
                              struct error *err)
{
    char core[PATH_MAX];
    if (!installation_find("lib/hpclite/" CORE_PRELOAD, core, err))
        return false;
    const char *folder = dirname(core);
    // LD_PRELOAD is split at spaces and colons, LD_LIBRARY_PATH at colons and semicolons.
    bool by_search = strchr(folder, ' ');
    if (strpbrk(folder, by_search ? ":;" : ":"))
        return error_set(err,
                         "the dynamic loader cannot preload from %s, because of the colon or "
                         "semicolon in that path; move hpclite to a folder without one",
                         folder);

    const char *names[1 + SOURCE_COUNT + 1] = {CORE_PRELOAD};
    events_preloads(events, names + 1);
    static char ours[sizeof names / sizeof *names * PATH_MAX], passed_on[sizeof ours];
    struct text text = text_over(ours, sizeof ours),
                passed = text_over(passed_on, sizeof passed_on);
    for (const char **name = names; *name; name++) {
        const char *colon = name == names ? "" : ":";
        TEXT_ADD(&text, colon, by_search ? "" : folder, by_search ? "" : "/", *name);
        TEXT_ADD(&passed, colon, ONLY_FOR_GLIBC, folder, "/", *name);
    }
    const char *for_glibc = by_search ? ours : passed_on;

    set(LIBRARIES_VARIABLE, "%s", folder);
    set(PRELOAD_VARIABLE, "%s", ours);
    set(PASSED_PRELOAD_VARIABLE, "%s", for_glibc);
    if (preloads != PRELOADS_REFUSED)
        prepend("LD_PRELOAD", preloads == PRELOADS_PASSED_ON ? for_glibc : ours);
    if (preloads == PRELOADS_BEFORE_ASAN)
        prepend("ASAN_OPTIONS", ASAN_ACCEPTS_PRELOADS);
    if (by_search)
        prepend("LD_LIBRARY_PATH", folder);
    return true;
}

static void set_switches(const struct options *options)
{
    const char letters[] = {
        options->events.trace ? SWITCH_TRACE : '-',
        options->retain_recursion ? SWITCH_RETAIN_RECURSION : '-',
        options->merge_threads ? SWITCH_MERGE_THREADS : '-',
        options->delay_sampling ? SWITCH_DELAY_SAMPLING : '-',
        options->events.quiet ? SWITCH_QUIET : '-',
        options->storage,
        '\0',
    };
    set(SWITCHES_VARIABLE, "%s", letters);
}

void environment_add_settings(const struct options *options, const struct event_list *events,
                              const struct directory *directory)
{
    static char encoded[EVENT_LIST_TEXT_MAX];
    event_list_encode(events, encoded);
    set(EVENTS_VARIABLE, "%s", encoded);
    set(DIRECTORY_VARIABLE, "%s", directory->path);
    set(SHOWN_DIRECTORY_VARIABLE, "%s", directory->shown);
    set(RUN_VARIABLE, "%s", directory->run);
    set(FIRST_PID_VARIABLE, "%d", getpid());
    set(PROCESS_SHARE_VARIABLE, "%lld", (long long)(options->process_share * 0x1p32));
    set(CHOSEN_RANKS_VARIABLE, "%s", options->local_ranks);
    set_switches(options);
}
