#include "hpcfnbounds/listing.h"

#include "hpcfnbounds/table.h"
#include "libcommon/base/containers/string_order.h"
#include "libcommon/binary/demangle.h"
#include "libcommon/binary/variables.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const source_names[SOURCE_COUNT] = {[FROM_PLT] = "plt",
                                                       [FROM_SYMBOL] = "symbol",
                                                       [FROM_EH_FRAME] = "eh_frame",
                                                       [FROM_DISCOVERY] = "discovered"};

// A name stays in its column, whatever bytes it holds.
static void print_name(const char *link_name, const struct listing_options *options)
{
    g_autofree char *name = options->demangle ? demangle(link_name) : g_strdup(link_name);
    for (char *letter = name; *letter; letter++)
        if (g_ascii_iscntrl(*letter))
            *letter = '?';
    fputs(name, stdout);
}

static void print_row(const struct function *row, const struct listing_options *options)
{
    printf("0x%" PRIx64 "\t0x%" PRIx64 "\t%s\t", row->start, row->end, source_names[row->source]);
    if (row->link_name)
        print_name(row->link_name, options);
    else
        printf("stripped_0x%" PRIx64, row->start);
    puts(row->link_name && row->source == FROM_PLT ? "@plt" : "");
}

void listing_print_functions(const struct binary *binary, const struct listing_options *options)
{
    OWNED(bounds) bounds = bounds_load(binary, options->sources);
    for (size_t i = 0; i < bounds->count; i++)
        print_row(&bounds->functions[i], options);
}

void listing_print_variables(const struct binary *binary, const struct listing_options *options)
{
    OWNED(variables) variables = variables_load(binary);
    for (size_t i = 0; i < variables->count; i++) {
        const struct variable *variable = &variables->items[i];
        print_row(&(struct function){.start = variable->elf_addr,
                                     .end = variable->elf_addr + variable->size,
                                     .link_name = variable->link_name,
                                     .source = FROM_SYMBOL},
                  options);
    }
}

static void add_function_labels(GPtrArray *labels, const struct bounds *bounds, uint64_t elf_addr)
{
    const struct function *function = bounds_find(bounds, elf_addr);
    if (!function || function->start != elf_addr)
        return;
    const struct symbol *alias = symbols_at(bounds->symbols, elf_addr);
    if (!alias) {
        static const char letters[SOURCE_COUNT] = {
            [FROM_PLT] = 'p', [FROM_SYMBOL] = 's', [FROM_EH_FRAME] = 'e', [FROM_DISCOVERY] = 't'};
        g_ptr_array_add(labels, g_strdup_printf("stripped_0x%" PRIx64 "(%c)", elf_addr,
                                                letters[function->source]));
        return;
    }
    const struct symbol *end = bounds->symbols->items + bounds->symbols->count;
    for (; alias < end && alias->elf_addr == elf_addr; alias++) {
        char letter = alias->reach < REACH_GLOBAL ? 'd' : 's';
        g_ptr_array_add(labels, g_strdup_printf("%s(%c)", alias->name, letter));
    }
}

static void add_section_labels(GPtrArray *labels, const struct binary *binary, uint64_t elf_addr)
{
    for (size_t i = 0; i < binary->section_count; i++) {
        const struct section *section = &binary->sections[i];
        bool starts = elf_addr == section->elf_addr;
        if (section_is_code(section) && (starts || elf_addr == section->elf_addr + section->size))
            g_ptr_array_add(labels, g_strdup_printf("%s %s section()", starts ? "start" : "end",
                                                    section->name));
    }
}

void listing_print_cut_points(const struct binary *binary, const struct listing_options *options)
{
    OWNED(bounds) bounds = bounds_load(binary, options->sources);
    g_autoptr(GArray) points = table_cut_points(bounds);
    for (guint i = 0; i < points->len; i++) {
        uint64_t elf_addr = g_array_index(points, uint64_t, i);
        g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
        add_function_labels(labels, bounds, elf_addr);
        add_section_labels(labels, binary, elf_addr);
        g_ptr_array_sort(labels, string_order);
        printf("0x%" PRIx64, elf_addr);
        for (guint j = 0; j < labels->len; j++) {
            fputs(j ? ", " : "    ", stdout);
            print_name(labels->pdata[j], &(struct listing_options){0});
        }
        putchar('\n');
    }
    printf("num symbols = %u, reference offset = 0x%" PRIx64 ", relocatable = %d\n", points->len,
           binary->text_start, binary->type == ET_DYN);
}
