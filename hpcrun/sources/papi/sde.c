#ifdef HAVE_PAPI

#include "hpcrun/sources/papi/sde.h"

#include "hpcrun/sources/papi/reader.h"
#include "libcommon/primitives/raw_syscall.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define GROUP_SUFFIX "+"

static struct papi_component *sde;
static atomic_bool has_removed;
// By member.
static struct counter {
    void *library;
    size_t name_start; // after sde:::LIBRARY::
    char group_name[EVENT_NAME_MAX + sizeof GROUP_SUFFIX];
} counters[EVENT_COUNT_MAX];

void sde_start(struct papi_component *component)
{
    void *(*library_named)(const char *) = dlsym(RTLD_DEFAULT, "papi_sde_init");
    sde = component;
    for (uint32_t i = 0; library_named && i < sde->count; i++) {
        const char *name = sde->members[i].event->name, *start = name + strlen(SDE_PREFIX);
        const char *end = strstr(start, "::");
        if (!end)
            continue;
        char library[EVENT_NAME_MAX];
        snprintf(library, sizeof library, "%.*s", (int)(end - start), start);
        counters[i].library = library_named(library);
        counters[i].name_start = end + 2 - name;
        snprintf(counters[i].group_name, sizeof counters[i].group_name, "%s" GROUP_SUFFIX, name);
    }
}

struct papi_reader *sde_reader(void)
{
    return sde ? sde->reader : NULL;
}

bool sde_can_look_up(void)
{
    return !has_removed;
}

void sde_warn_of_silent_counters(void)
{
    if (!sde || !sde->reader || settings.quiet || RAW_SYSCALL(getpid) != settings.first_pid)
        return;
    for (uint32_t i = 0; i < sde->count; i++)
        if (!(sde->reader->moved >> i & 1))
            PROCESS_SAY(sde->members[i].event->name,
                        " stayed at 0 in this process; does the program define it as a counter?");
}

static bool is_named(uint32_t member, void *library, const char *counter)
{
    const char *name = sde->members[member].event->name + counters[member].name_start;
    return library && counters[member].library == library &&
           (!counter || strcmp(name, counter) == 0);
}

// -1 if it is not measured.
static int find(void *library, const char *counter)
{
    for (uint32_t i = 0; sde && i < sde->count; i++)
        if (is_named(i, library, counter))
            return (int)i;
    return -1;
}

void hpcrun_sde_withdraw(void *library, const char *counter)
{
    if (find(library, counter) < 0)
        return;
    struct thread *thread = thread_enter();
    papi_shared_suspend(sde);
    for (uint32_t i = 0; i < sde->count; i++)
        if (is_named(i, library, counter))
            sde->members[i].code = PAPI_NULL;
    papi_shared_resume(sde);
    sample_leave(thread);
}

void hpcrun_sde_remove(void *library, const char *counter)
{
    hpcrun_sde_withdraw(library, counter);
    has_removed = true;
}

static const char *name_in_libsde(void *library, const char *counter)
{
    int i = counter ? find(library, counter) : -1;
    return i < 0 ? counter : sde->members[i].name + counters[i].name_start;
}

int hpcrun_sde_add_to_group(sde_add_function *add, void *library, const char *counter,
                            const char *group, unsigned flags)
{
    int i = group ? find(library, group) : -1;
    if (i < 0)
        return add(library, name_in_libsde(library, counter), group, flags);
    struct thread *thread = thread_enter();
    papi_shared_suspend(sde);
    sde->members[i].name = counters[i].group_name;
    int status =
        add(library, name_in_libsde(library, counter), name_in_libsde(library, group), flags);
    if (status == 0)
        member_look_up(&sde->members[i]);
    papi_shared_resume(sde);
    sample_leave(thread);
    return status;
}

#endif
