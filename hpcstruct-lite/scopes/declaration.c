#include "hpcstruct-lite/scopes/declaration.h"

#include "libcommon/binary/code/code.h"
#include "libcommon/binary/demangle.h"

#include <inttypes.h>

enum { HOST_REACH = 64 }; // in functions

const char *declaration_unknown_name(struct findings *findings, uint64_t elf_addr)
{
    return findings_adopt(findings, g_strdup_printf(UNKNOWN_PROCEDURE " 0x%" PRIx64 " %s", elf_addr,
                                                    findings->no_file));
}

static bool refers_to(const struct binary *binary, const struct function *function, uint64_t target)
{
    struct decoder decoder;
    decoder_start(&decoder, binary, function->start, function->end);
    for (struct instruction next; decoder_next(&decoder, &next);)
        if (next.target == target)
            return true;
    return false;
}

// Without DWARF, the host of a Clang region is the function before it that takes its address.
static char *symbol_with_host(const struct bounds *bounds, const struct function *region)
{
    const struct function *sought = region;
    for (size_t back = 1; back <= MIN((size_t)(region - bounds->functions), HOST_REACH); back++) {
        const struct function *host = region - back;
        if (!host->link_name || !refers_to(bounds->binary, host, sought->start))
            continue;
        if (!names_is_orphan_region(host->link_name))
            return g_strconcat(host->link_name, ".omp_outlined", NULL);
        sought = host;
    }
    return g_strdup(region->link_name);
}

static bool is_cpp_symbol(const char *name)
{
    return g_str_has_prefix(name, "_Z");
}

// A library's public name for a function is weak, or stands for one with leading underscores.
const char *declaration_symbol(struct unit *unit, const struct bounds *bounds,
                               const struct function *function)
{
    const struct symbols *symbols = bounds->symbols;
    const struct symbol *first =
        function->source == FROM_SYMBOL ? symbols_at(symbols, function->start) : NULL;
    if (!first || (first->is_weak && !is_cpp_symbol(first->name)))
        return function->link_name;
    for (const struct symbol *alias = first + 1;
         alias < symbols->items + symbols->count && alias->elf_addr == first->elf_addr; alias++)
        if ((alias->name[0] != '_' || is_cpp_symbol(alias->name) || strstr(alias->name, "_MOD_") ||
             g_str_has_prefix(alias->name, "_Q")) &&
            g_strcmp0(alias->name, unit_function_symbol(unit, function->start)) == 0)
            return alias->name;
    return function->link_name;
}

struct declaration declaration_of_function(struct unit *unit, const struct bounds *bounds,
                                           const struct function *function)
{
    struct findings *findings = unit->naming.findings;
    const char *symbol = declaration_symbol(unit, bounds, function);
    if (function->source == FROM_PLT) {
        g_autofree char *callee = symbol ? demangle(symbol) : g_strdup("<stub>");
        return (struct declaration){
            .name = findings_adopt(findings, g_strconcat(callee, "@plt", NULL))};
    }
    g_autofree char *hosted = NULL;
    if (symbol && unit->naming.subprograms->len == 0 && names_is_orphan_region(symbol))
        hosted = symbol_with_host(bounds, function);
    struct declaration declaration = unit_function(unit, function->start, hosted ? hosted : symbol);
    if (!declaration.name)
        declaration.name = declaration_unknown_name(findings, function->start);
    return declaration;
}
