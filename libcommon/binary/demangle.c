#include "libcommon/binary/demangle.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdbool.h>
#include <string.h>

// Templates can make a short symbol unfold without bound, so the demangler's work is limited too.
enum { MAX_MANGLED_LENGTH = 16384, MAX_NAME_LENGTH = 65536 };

static bool is_copy_suffix(const char *word)
{
    static const char *const words[] = {"isra",       "part", "constprop", "cold",       "lto_priv",
                                        "localalias", "llvm", "__uniq",    "specialized"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strcmp(word, words[i]) == 0)
            return true;
    return *word && word[strspn(word, "0123456789")] == '\0';
}

static void drop_suffixes(char *name)
{
    for (char *dot; (dot = strrchr(name, '.')) && dot > name && is_copy_suffix(dot + 1);)
        *dot = '\0';
}

static char *join(const char *module, const char *separator, size_t skipped, size_t trailing)
{
    const char *member = separator + skipped;
    return g_strdup_printf("%.*s::%.*s", (int)(separator - module), module,
                           (int)(strlen(member) - trailing), member);
}

static char *demangle_fortran(const char *name)
{
    const char *separator;
    if (g_str_has_prefix(name, "__") && (separator = strstr(name + 2, "_MOD_")))
        return join(name + 2, separator, strlen("_MOD_"), 0);
    if (g_str_has_prefix(name, "_QM") && (separator = strpbrk(name + 3, "PE")))
        return join(name + 3, separator, 1, 0);
    if (g_str_has_prefix(name, "_QP"))
        return g_strdup(name + 3);
    if (g_ascii_islower(*name) && g_str_has_suffix(name, "_") &&
        (separator = strstr(name, "_mp_")) && separator[strlen("_mp_")])
        return join(name, separator, strlen("_mp_"), 1);
    return NULL;
}

struct collector {
    GString *name;
    jmp_buf too_long;
};

static void collect(const char *text, size_t length, void *context)
{
    struct collector *collector = context;
    g_string_append_len(collector->name, text, (gssize)length);
    if (collector->name->len > MAX_NAME_LENGTH)
        longjmp(collector->too_long, 1);
}

// The callback forms of the demanglers hold no memory, so they can be left halfway.
static bool demangle_into(struct collector *collector, const char *name, int options)
{
    if (setjmp(collector->too_long))
        return false;
    if (rust_demangle_callback(name, 0, collect, collector))
        return true;
    g_string_truncate(collector->name, 0);
    return cplus_demangle_v3_callback(name, options | DMGL_ANSI | DMGL_RET_DROP, collect,
                                      collector);
}

static char *demangle_itanium(const char *name, int options)
{
    if (name[0] != '_' || (name[1] != 'Z' && name[1] != 'R') || strlen(name) > MAX_MANGLED_LENGTH)
        return NULL;
    struct collector collector = {.name = g_string_sized_new(128)};
    bool demangled = demangle_into(&collector, name, options);
    return g_string_free(collector.name, !demangled);
}

static char *demangle_with(const char *link_name, int options)
{
    const char *version = *link_name ? strchr(link_name + 1, '@') : NULL;
    g_autofree char *name =
        version ? g_strndup(link_name, version - link_name) : g_strdup(link_name);
    drop_suffixes(name);
    char *readable = demangle_itanium(name, options);
    if (!readable)
        readable = demangle_fortran(name);
    return readable ? readable : g_steal_pointer(&name);
}

char *demangle(const char *link_name)
{
    return demangle_with(link_name, DMGL_PARAMS);
}

char *demangle_without_parameters(const char *link_name)
{
    return demangle_with(link_name, DMGL_NO_OPTS);
}
