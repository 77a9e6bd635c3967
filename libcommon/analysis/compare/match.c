#include "libcommon/analysis/compare/match.h"

#include "libcommon/analysis/views/names.h"
#include "libcommon/base/containers/key_table.h"

#include <string.h>

// Of one shared function in one run.
struct presence {
    double inclusive, exclusive;
    uint32_t caller; // the one that spends most in one call of it
    double caller_cost;
    bool has_lines;
};

static void erase(char *from, const char *to)
{
    memmove(from, to, strlen(to) + 1);
}

static void erase_line_numbers(char *name)
{
    for (const char *next = name; (*name = *next++); name++)
        next += *name == ':' ? strspn(next, "0123456789") : 0;
}

// What is left of a name when a rebuild has changed all that it can: parameters, which an inlined
// copy may lack; the line numbers in names of lambdas and parallel regions; the binary's name.
static char *lasting_name(const struct db_function *function, GHashTable *other_modules)
{
    char *name = name_stem(function->name);
    erase_line_numbers(name);
    const char *module = function->module ? function->module->name : "";
    char *mention = *module ? g_strrstr(name, module) : NULL;
    if (!mention)
        return name;
    char *after = mention + strlen(module);
    bool is_suffix = mention > name + 1 && mention[-1] == '[' && g_str_equal(after, "]");
    bool is_address = strstr(name, "0x");
    if (is_suffix && !is_address)
        mention[-2] = '\0';
    else if (is_address && !g_hash_table_contains(other_modules, module))
        erase(mention, after);
    return name;
}

static void number_functions(struct match *match, unsigned run, const struct database *db,
                             const struct database *other, GHashTable *by_name)
{
    g_autoptr(GHashTable) other_modules = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < other->module_count; i++)
        g_hash_table_add(other_modules, (char *)other->modules[i].name);

    match->numbers[run] = g_new0(uint32_t, db->function_count);
    for (uint32_t i = 0; i < db->function_count; i++) {
        char *name = lasting_name(db->functions[i], other_modules);
        void *number;
        if (g_hash_table_lookup_extended(by_name, name, NULL, &number)) {
            struct db_function *shared =
                &g_array_index(match->functions, struct db_function, GPOINTER_TO_UINT(number));
            if (run == 0 && !g_str_equal(shared->name, db->functions[i]->name)) { // overloads
                g_autofree char *stem = name_stem(shared->name);
                shared->name = g_string_chunk_insert_const(match->names, stem);
            }
            g_free(name);
        } else {
            struct db_function shared = *db->functions[i];
            shared.namesake = NULL;
            shared.index = match->functions->len;
            g_array_append_val(match->functions, shared);
            number = GUINT_TO_POINTER(shared.index);
            g_hash_table_insert(by_name, name, number);
        }
        match->numbers[run][i] = GPOINTER_TO_UINT(number);
    }
}

static struct presence *find_presence(const struct match *match, unsigned run,
                                      const struct costs *costs)
{
    struct presence *presences = g_new0(struct presence, match->functions->len);
    const struct cost_column *column = &costs->columns[0];
    for (uint32_t c = 1; c < costs->context_count; c++) {
        const struct db_context *context = &costs->contexts[c];
        struct presence *presence = &presences[match->numbers[run][context->function->index]];
        if (costs->hidden[c])
            continue;
        presence->exclusive += column->own[c];
        presence->has_lines |= context->line != 0;
        if (context->frame != c)
            continue;
        presence->inclusive += column->inclusive[c];
        if (context_is_frame(context) && column->inclusive[c] > presence->caller_cost) {
            presence->caller =
                match->numbers[run][costs->contexts[costs->above[c]].function->index];
            presence->caller_cost = column->inclusive[c];
        }
    }
    return presences;
}

// Without debug information an inlined call leaves no frame. A function that only one run has is
// taken for such a call if that brings its caller's own cost closer to the other run's.
static void find_untraceable_inlining(struct presence *here, const struct presence *there,
                                      uint32_t count, bool *is_inlined)
{
    for (bool found = true; found;) {
        found = false;
        for (uint32_t f = 0; f < count; f++) {
            if (is_inlined[f] || here[f].caller_cost == 0 || there[f].inclusive != 0)
                continue;
            uint32_t caller = here[f].caller;
            if (is_inlined[caller])
                caller = here[f].caller = here[caller].caller;
            double missing = there[caller].exclusive - here[caller].exclusive;
            if (there[caller].exclusive > 0 && !there[caller].has_lines &&
                missing >= here[f].exclusive / 2) {
                here[caller].exclusive += here[f].exclusive;
                found = is_inlined[f] = true;
            }
        }
    }
}

static struct key name_key(const struct db_function *function)
{
    return (struct key){.value = g_str_hash(function->name)};
}

// Whether the functions that both runs have lie at the same addresses and lines.
static bool is_same_build(const struct database *db, const struct database *other)
{
    AUTO(key_table_clear) struct key_table names = {0}, places = {0};
    for (uint32_t i = 0; i < db->function_count; i++) {
        const struct db_function *function = db->functions[i];
        uint32_t name = key_table_add(&names, name_key(function));
        key_table_add(&places, (struct key){name, function->line, function->elf_addr});
    }
    for (uint32_t i = 0; i < other->function_count; i++) {
        const struct db_function *function = other->functions[i];
        uint32_t name = key_table_find(&names, name_key(function));
        if (name != NO_KEY && key_table_find(&places, (struct key){name, function->line,
                                                                   function->elf_addr}) == NO_KEY)
            return false;
    }
    return true;
}

void match_functions(struct match *match, const struct costs *const runs[2])
{
    match->functions = g_array_new(false, false, sizeof(struct db_function));
    match->names = g_string_chunk_new(1024);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned run = 0; run < 2; run++)
        number_functions(match, run, runs[run]->db, runs[!run]->db, by_name);

    uint32_t count = match->functions->len;
    g_autofree struct presence *first = find_presence(match, 0, runs[0]);
    g_autofree struct presence *second = find_presence(match, 1, runs[1]);
    match->is_same_build = is_same_build(runs[0]->db, runs[1]->db);
    match->lacks_lines = g_new(bool, count);
    for (uint32_t f = 0; f < count; f++)
        match->lacks_lines[f] = first[f].has_lines != second[f].has_lines &&
                                first[f].inclusive > 0 && second[f].inclusive > 0;
    g_autofree bool *is_inlined = g_new0(bool, count);
    find_untraceable_inlining(first, second, count, is_inlined);
    find_untraceable_inlining(second, first, count, is_inlined);
    for (unsigned run = 0; run < 2; run++) {
        for (uint32_t i = 0; i < runs[run]->db->function_count; i++) {
            if (is_inlined[match->numbers[run][i]])
                match->numbers[run][i] = NO_MATCH;
        }
    }
}

void match_clear(struct match *match)
{
    g_free(match->numbers[0]);
    g_free(match->numbers[1]);
    g_free(match->lacks_lines);
    g_clear_pointer(&match->functions, g_array_unref);
    g_clear_pointer(&match->names, g_string_chunk_free);
}
