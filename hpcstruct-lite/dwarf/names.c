#include "hpcstruct-lite/dwarf/names.h"

#include "libcommon/binary/demangle.h"

enum { MAX_HOPS = 8 };

static bool follow_to_declaration(Dwarf_Die *die)
{
    return attribute_follow(die, DW_AT_abstract_origin) ||
           attribute_follow(die, DW_AT_specification);
}

// The DIE that stands where the source declares the thing.
static Dwarf_Die declaration_of(Dwarf_Die die)
{
    for (int hop = 0; hop < MAX_HOPS && follow_to_declaration(&die); hop++)
        ;
    return die;
}

// An attribute of the DIE, or of one that it completes; or NULL.
static Dwarf_Attribute *inherited(Dwarf_Die die, int name, Dwarf_Attribute *attribute)
{
    for (int hop = 0; !dwarf_attr(&die, name, attribute); hop++)
        if (hop == MAX_HOPS || !follow_to_declaration(&die))
            return NULL;
    return attribute;
}

static const char *text_of(Dwarf_Die *die, int name)
{
    Dwarf_Attribute attribute;
    const char *text = dwarf_formstring(inherited(*die, name, &attribute));
    return text && *text ? text : NULL;
}

const char *names_symbol(Dwarf_Die *die)
{
    return text_of(die, DW_AT_linkage_name) ?: text_of(die, DW_AT_MIPS_linkage_name) ?: text_of(die, DW_AT_name);
}

static struct position declared_position(const struct naming *naming, Dwarf_Die *die)
{
    Dwarf_Attribute file, line;
    if (!die || !inherited(*die, DW_AT_decl_file, &file))
        return (struct position){0};
    // The number counts in the unit that holds the attribute, which under LTO is another.
    struct unit_files *files = dwarf_reader_files(naming->reader, file.cu);
    return (struct position){
        .file = dwarf_reader_path(naming->reader, files, attribute_number(&file)),
        .line = attribute_number(inherited(*die, DW_AT_decl_line, &line)),
    };
}

static bool enclosing(const struct naming *naming, Dwarf_Die *die, Dwarf_Die *parent)
{
    Dwarf_Die declaration = declaration_of(*die);
    return dwarf_reader_parent(naming->reader, &declaration, parent);
}

static int language_of(const struct naming *naming, Dwarf_Die *die)
{
    Dwarf_Die declaration = declaration_of(*die), unit;
    int language = dwarf_diecu(&declaration, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
    return language > 0 ? language : naming->language;
}

bool names_is_fortran(int language)
{
    enum { FORTRAN_18 = 0x2d };
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08 || language == FORTRAN_18;
}

static bool is_c(int language)
{
    enum { C_17 = 0x2c };
    return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
           language == DW_LANG_C11 || language == C_17 || language == DW_LANG_Mips_Assembler;
}

// Whether `die` is the body of a lambda. If so, `closure` is its class.
static bool is_lambda(const struct naming *naming, Dwarf_Die *die, Dwarf_Die *closure)
{
    const char *name = text_of(die, DW_AT_name);
    if (!name || !g_str_has_prefix(name, "operator()") || !enclosing(naming, die, closure))
        return false;
    const char *class_name = text_of(closure, DW_AT_name);
    return dwarf_tag(closure) != DW_TAG_namespace &&
           (!class_name || g_str_has_prefix(class_name, "<lambda"));
}

static char *label_at(const char *what, struct position position)
{
    if (!position.file)
        return g_strdup_printf("{%s}", what);
    return g_strdup_printf("{%s at %s:%u}", what, basename(position.file), position.line);
}

// One part of a qualified name, or NULL. Moves `die` out past all that the part stands for.
static char *name_part(const struct naming *naming, Dwarf_Die *die, struct position nearby)
{
    Dwarf_Die closure;
    if (is_lambda(naming, die, &closure)) {
        struct position position = declared_position(naming, &closure);
        if (!position.file)
            position = declared_position(naming, die);
        *die = closure;
        return label_at("lambda", position.file ? position : nearby);
    }
    const char *name = text_of(die, DW_AT_name);
    if (name && dwarf_tag(die) == DW_TAG_module) // gfortran appends a submodule, after a dot.
        return g_strndup(name, strcspn(name, "."));
    if (!name && dwarf_tag(die) == DW_TAG_namespace)
        name = "(anonymous namespace)";
    return name && !strstr(name, "._omp_fn.") && !names_is_orphan_region(name) ? g_strdup(name)
                                                                               : NULL;
}

static char *qualified_name(const struct naming *naming, Dwarf_Die die, struct position nearby)
{
    GString *name = g_string_new(NULL);
    for (int i = 0; i < MAX_DECLARATION_DEPTH; i++) {
        g_autofree char *part = name_part(naming, &die, i ? (struct position){0} : nearby);
        if (part)
            g_string_prepend(g_string_prepend(name, name->len ? "::" : ""), part);
        if (!enclosing(naming, &die, &die))
            break;
    }
    return g_string_free(name, name->len == 0);
}

bool names_is_orphan_region(const char *symbol)
{
    return g_str_has_prefix(symbol, ".omp_outlined") || g_str_has_prefix(symbol, ".omp_task_entry");
}

bool names_is_clang_region(Dwarf_Die *die)
{
    const char *name = text_of(die, DW_AT_name);
    return name && (names_is_orphan_region(name) || strstr(name, ".omp_outlined"));
}

// Clang does not say which function a region is in. It is the last one declared before it.
static char *name_of_host(const struct naming *naming, struct position region)
{
    Dwarf_Die *host = NULL;
    uint32_t host_line = 0;
    for (guint i = 0; region.file && i < naming->subprograms->len; i++) {
        Dwarf_Die *die = &g_array_index(naming->subprograms, Dwarf_Die, i);
        struct position position = declared_position(naming, die);
        if (position.file != region.file || position.line > region.line ||
            position.line <= host_line || dwarf_hasattr(die, DW_AT_declaration))
            continue;
        const char *name = text_of(die, DW_AT_name);
        if (name && name[0] != '.' && !g_str_has_prefix(name, "operator()")) {
            host = die;
            host_line = position.line;
        }
    }
    return host ? qualified_name(naming, *host, region) : NULL;
}

static char *name_of_prefix(const char *symbol, const char *end)
{
    g_autofree char *prefix = g_strndup(symbol, end - symbol);
    return demangle_without_parameters(prefix);
}

// NULL unless the symbol is that of an OpenMP region.
static char *name_region(const struct naming *naming, Dwarf_Die *die, const char *symbol,
                         struct position position)
{
    const char *gnu_mark = strstr(symbol, "._omp_fn.");
    const char *mark = gnu_mark ? gnu_mark : strstr(symbol, ".omp_outlined") ?: strstr(symbol, "..omp_par");
    bool is_orphan = names_is_orphan_region(symbol);
    if (!mark && !is_orphan)
        return NULL;
    g_autofree char *host = NULL;
    if (is_orphan)
        host = name_of_host(naming, position);
    else if (gnu_mark && die)
        host = qualified_name(naming, *die, (struct position){0});
    if (!host && !is_orphan)
        host = name_of_prefix(symbol, mark);
    g_autofree char *label =
        gnu_mark && !position.file
            ? g_strdup_printf("{OpenMP region %ld}", strtol(mark + strlen("._omp_fn."), NULL, 10))
            : label_at("OpenMP region", position);
    return g_strconcat(host ? host : "", host ? "::" : "", label, NULL);
}

static char *name_from_die(const struct naming *naming, Dwarf_Die *die, const char *symbol,
                           struct position position)
{
    int language = language_of(naming, die);
    if (is_c(language))
        return symbol ? NULL : g_strdup(text_of(die, DW_AT_name));
    Dwarf_Die closure;
    if (names_is_fortran(language) || is_lambda(naming, die, &closure))
        return qualified_name(naming, *die, position);
    const char *link_name =
        symbol ?: text_of(die, DW_AT_linkage_name) ?: text_of(die, DW_AT_MIPS_linkage_name);
    g_autofree char *name = link_name ? demangle(link_name) : NULL;
    // Compilers mangle in new ways before libiberty learns them.
    if (!name || g_str_has_prefix(name, "_Z") || g_str_has_prefix(name, "_R"))
        return qualified_name(naming, *die, position) ?: g_steal_pointer(&name);
    return g_steal_pointer(&name);
}

struct declaration names_declare(const struct naming *naming, Dwarf_Die *die, const char *symbol,
                                 struct position nearby)
{
    struct position position = declared_position(naming, die);
    Dwarf_Die closure; // GCC gives a lambda's place to its class alone.
    if (!position.file && die && is_lambda(naming, die, &closure))
        position = declared_position(naming, &closure);
    if (!position.file)
        position = nearby;
    const char *raw_name = symbol || !die ? symbol : text_of(die, DW_AT_name);
    char *name = raw_name ? name_region(naming, die, raw_name, position) : NULL;
    if (!name && die)
        name = name_from_die(naming, die, symbol, position);
    if (!name && symbol)
        name = demangle(symbol);
    return (struct declaration){findings_adopt(naming->findings, name), position};
}
