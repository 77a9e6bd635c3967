#include "libcommon/binary/variables.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/binary/demangle.h"
#include "libcommon/binary/symbols.h"

#include <glib.h>

struct variables *variables_load(const struct binary *binary)
{
    struct symbols *symbols = symbols_load(binary, SYMBOLS_OF_DATA);
    struct variables *variables = g_new(struct variables, 1);
    *variables =
        (struct variables){.items = g_new(struct variable, symbols->count + 1), .symbols = symbols};
    struct variable *last = NULL;
    for (size_t i = 0; i < symbols->count; i++) {
        const struct symbol *symbol = &symbols->items[i];
        struct variable variable = {symbol->elf_addr, symbol->size, symbol->name};
        if (!last || last->elf_addr != variable.elf_addr)
            last = &variables->items[variables->count++];
        else if (variable.size <= last->size)
            continue;
        *last = variable;
    }
    return variables;
}

void variables_free(struct variables *variables)
{
    if (!variables)
        return;
    symbols_free(variables->symbols);
    g_free(variables->items);
    g_free(variables);
}

char *variables_name_at(const struct variables *variables, uint64_t elf_addr)
{
    const struct variable *variable = ADDRESS_FLOOR(variables->items, variables->count, elf_addr);
    bool holds = variable && elf_addr - variable->elf_addr < variable->size;
    return holds ? demangle(variable->link_name) : NULL;
}
