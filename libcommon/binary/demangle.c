#include "libcommon/binary/demangle.h"

#include "libcommon/binary/constraints.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdbool.h>
#include <string.h>

// The symbol of a Fortran program does not say what it is called.
#define MAIN_PROGRAM "{main program}"

// Templates can make a short symbol unfold without bound, so the demangler's work is limited too.
enum { MAX_MANGLED_LENGTH = 16384, MAX_NAME_LENGTH = 65536 };
// libiberty works on the stack, and by default refuses a longer C++ symbol than this.
enum { MAX_SHORT_LENGTH = 1024 };

static bool is_copy_suffix(const char *word)
{
    static const char *const words[] = {"isra",        "part",       "constprop", "cold",
                                        "lto_priv",    "localalias", "llvm",      "__uniq",
                                        "specialized", "warm",       "__part",    "eh"};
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

// gfortran appends a submodule to its module, after a dot.
static char *join(const char *module, const char *separator, size_t skipped, size_t trailing)
{
    const char *member = separator + skipped;
    return g_strdup_printf("%.*s::%.*s",
                           (int)MIN((size_t)(separator - module), strcspn(module, ".")), module,
                           (int)(strlen(member) - trailing), member);
}

// Flang puts a capital before each part of a name, all of which are in lower case: M for a module,
// S for a submodule, F for a host, and P or E for the procedure or variable itself.
static char *demangle_flang(const char *parts)
{
    if (strcmp(parts, "Qmain") == 0)
        return g_strdup(MAIN_PROGRAM);
    g_autoptr(GString) name = g_string_new(NULL);
    for (size_t length; *parts && strchr("MSFPE", *parts); parts += 1 + length) {
        length = strspn(parts + 1, "abcdefghijklmnopqrstuvwxyz0123456789_$");
        if (*parts != 'S' && length)
            g_string_append_printf(name, "%s%.*s", name->len ? "::" : "", (int)length, parts + 1);
        if (strchr("PE", *parts) && length && !parts[1 + length])
            return g_strdup(name->str);
    }
    return NULL;
}

static char *demangle_fortran(const char *name)
{
    const char *separator;
    if (g_str_has_prefix(name, "__") && (separator = strstr(name + 2, "_MOD_")))
        return join(name + 2, separator, strlen("_MOD_"), 0);
    if (g_str_has_prefix(name, "_Q"))
        return demangle_flang(name + 2);
    if (strcmp(name, "MAIN__") == 0)
        return g_strdup(MAIN_PROGRAM);
    if (g_ascii_islower(*name) && g_str_has_suffix(name, "_") &&
        (separator = strstr(name, "_mp_")) && separator[strlen("_mp_")])
        return join(name, separator, strlen("_mp_"), 1);
    return NULL;
}

struct request {
    const char *symbol;
    int options;
    GString *name;
    bool is_done;
    jmp_buf too_long;
};

static void collect(const char *text, size_t length, void *context)
{
    struct request *request = context;
    g_string_append_len(request->name, text, (gssize)length);
    if (request->name->len > MAX_NAME_LENGTH)
        longjmp(request->too_long, 1);
}

// The callback forms of the demanglers hold no memory, so they can be left halfway.
static void *fulfil(void *context)
{
    struct request *request = context;
    if (setjmp(request->too_long))
        return NULL;
    request->is_done = rust_demangle_callback(request->symbol, 0, collect, request);
    if (!request->is_done) {
        g_string_truncate(request->name, 0);
        request->is_done =
            cplus_demangle_v3_callback(request->symbol, request->options, collect, request);
    }
    return NULL;
}

// At worst the demangler takes 16 bytes for each pair of a template and a reference.
static void fulfil_on_own_stack(struct request *request, size_t length)
{
    request->options |= DMGL_NO_RECURSE_LIMIT;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, (4 << 20) + 3 * length * length);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, fulfil, request) == 0)
        pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static char *demangle_itanium(const char *symbol, int options)
{
    size_t length = strlen(symbol);
    if (symbol[0] != '_' || (symbol[1] != 'Z' && symbol[1] != 'R') || length > MAX_MANGLED_LENGTH)
        return NULL;
    struct request request = {.symbol = symbol,
                              .options = options | DMGL_ANSI | DMGL_RET_DROP,
                              .name = g_string_sized_new(128)};
    if (length > MAX_SHORT_LENGTH)
        fulfil_on_own_stack(&request, length);
    else
        fulfil(&request);
    return g_string_free(request.name, !request.is_done);
}

// In Rust, "FG" or "DG" and a number declare so many lifetimes, and libiberty counts through them
// even where it prints none. The same letters occur in names, but only there can the G be replaced.
static bool may_declare_countless_lifetimes(const char *symbol)
{
    if (!g_str_has_prefix(symbol, "_R"))
        return false;
    g_autofree char *trial = g_strdup(symbol);
    for (char *at = trial; (at = strchr(at, 'G')); at++)
        if (strchr("FD", at[-1]) && g_ascii_isalnum(at[1]) && g_ascii_isalnum(at[2]))
            *at = 'Z';
    if (strcmp(trial, symbol) == 0)
        return false;
    g_autofree char *name = demangle_itanium(trial, DMGL_NO_OPTS);
    return !name;
}

static char *demangle_with(const char *link_name, int options)
{
    const char *version = *link_name ? strchr(link_name + 1, '@') : NULL;
    g_autofree char *name =
        version ? g_strndup(link_name, version - link_name) : g_strdup(link_name);
    drop_suffixes(name);
    char *readable = may_declare_countless_lifetimes(name) ? NULL : demangle_itanium(name, options);
    if (!readable)
        readable = constraints_demangle(name, demangle_itanium, options);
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
