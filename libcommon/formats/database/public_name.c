#include "libcommon/formats/database/public_name.h"

#include <glib.h>
#include <string.h>

static bool has_any_prefix(const char *text, const char *const *prefixes)
{
    while (*prefixes && !g_str_has_prefix(text, *prefixes))
        prefixes++;
    return *prefixes;
}

static const char *after(const char *text, const char *prefix)
{
    return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : text;
}

// glibc has a variant of many functions for each kind of processor: "__memset_avx2_erms".
static size_t length_without_variant(const char *name)
{
    static const char *const variants[] = {"_avx",     "_evex",   "_sse",     "_ssse",
                                           "_erms",    "_fma",    "_sve",     "_asimd",
                                           "_aarch64", "_finite", "_generic", NULL};
    const char *end = *name ? strchr(name + 1, '_') : NULL;
    while (end && !has_any_prefix(end, variants))
        end = strchr(end + 1, '_');
    return end ? (size_t)(end - name) : strlen(name);
}

static char *name_in_glibc(const char *name)
{
    // The public function jumps to these, and so leaves no frame of its own.
    static const char *const workers[][2] = {
        {"pthread_clockjoin_ex", "pthread_join"},
        {"pthread_timedjoin_ex", "pthread_join"},
        {"new_sem_wait_slow64", "sem_wait"},
        {"new_sem_wait_slow", "sem_wait"},
        {"vfprintf_internal", "vfprintf"},
        {"vfscanf_internal", "vfscanf"},
        {"fopen_internal", "fopen"},
        {"pthread_mutex_unlock_usercnt", "pthread_mutex_unlock"},
        {"exp1", "exp"},
    };
    static const char *const families[] = {"__GI_", "__ieee754_", "___pthread_", NULL};
    const char *bare = after(name, "__GI_");
    // One underscore is part of the name: _exit is not exit.
    bare += g_str_has_prefix(bare, "__") ? strspn(bare, "_") : 0;
    bare = after(after(bare, "ieee754_"), "libc_");
    g_autofree char *stem = g_strndup(bare, length_without_variant(bare));
    for (size_t i = 0; i < G_N_ELEMENTS(workers); i++)
        if (strcmp(stem, workers[i][0]) == 0)
            return g_strdup(workers[i][1]);
    bool is_alias = has_any_prefix(name, families) || strlen(stem) < strlen(bare);
    return is_alias && *stem ? g_steal_pointer(&stem) : NULL;
}

bool module_is_glibc(const char *module)
{
    static const char *const glibc[] = {"libc.so", "libc-2.",    "libm.so",
                                        "libm-2.", "libpthread", NULL};
    return has_any_prefix(module, glibc);
}

char *public_name(const char *name, const char *module)
{
    // Outside MPI's libraries, only its P tells a Fortran binding from a user's "mpi_exchange".
    bool is_in_mpi = module && g_str_has_prefix(module, "libmpi");
    if (g_str_has_prefix(name, "PMPI_") || (is_in_mpi && g_str_has_prefix(name, "pmpi_")))
        return g_strdup(name + 1);
    if (is_in_mpi && strcmp(name, "ompi_mpi_finalize") == 0) // Open MPI jumps to it.
        return g_strdup("MPI_Finalize");
    if (!g_str_has_prefix(name, "__") || !module || !module_is_glibc(module))
        return NULL;
    // HPCToolkit's names can end in their module, as "memcpy [libc.so.6]" does.
    g_autofree char *symbol = g_strndup(name, strcspn(name, " "));
    g_autofree char *known = name_in_glibc(symbol);
    return known ? g_strconcat(known, name + strlen(symbol), NULL) : NULL;
}
