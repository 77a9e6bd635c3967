#include "hpcstruct-lite/loop_facts/build_flags.h"

#include "libcommon/formats/loops/loop_file.h"

#include <string.h>

enum { REPORT_LENGTH = 24 }; // instructions from a failed check to the call that reports it
enum { FEWEST_CHECKS = 2 };  // Fortran's runtime reports other errors in the same way.

// The last of contrary options counts.
struct options {
    char level;     // after -O, or 0
    int vectorises; // positive if asked for, negative if forbidden
    bool has_any, is_sanitized, checks_bounds;
};

static void take_option(struct options *options, const char *word)
{
    options->has_any |= word[0] == '-';
    if (g_str_has_prefix(word, "-O"))
        options->level = word[2] ? word[2] : '1';
    else if (g_str_has_prefix(word, "-fsanitize="))
        options->is_sanitized = !g_str_equal(word, "-fsanitize=leak");
    else if (g_str_has_prefix(word, "-fcheck="))
        options->checks_bounds |= strstr(word, "bounds") || strstr(word, "all");
    else if (g_str_equal(word, "-fbounds-check"))
        options->checks_bounds = true;
    else if (g_str_has_prefix(word, "-f") && g_str_has_suffix(word, "vectorize") &&
             !strstr(word, "slp"))
        options->vectorises = g_str_has_prefix(word, "-fno-") ? -1 : 1;
}

struct build_flags build_flags_parse(const char *producer)
{
    bool is_gcc = producer && g_str_has_prefix(producer, "GNU ") && !strstr(producer, "GNU AS");
    if (!is_gcc && !(producer && strstr(producer, "clang version")))
        return (struct build_flags){0};
    struct options options = {0};
    g_auto(GStrv) words = g_strsplit(producer, " ", -1);
    for (char **word = words; *word; word++)
        take_option(&options, *word);
    bool is_optimised = options.level && options.level != '0';
    // At -O2, GCC vectorises only the loops that need no remainder and no check at run time.
    bool vectorises = options.vectorises
                          ? options.vectorises > 0
                          : strchr(is_gcc ? "3456789f" : "23456789fs", options.level) != NULL;
    // Under link-time optimisation these are the linker's options, and each function has its own.
    bool is_stated = options.has_any && !strstr(producer, "GIMPLE");
    return (struct build_flags){
        (is_stated && !is_optimised ? LOOP_IS_UNOPTIMISED : 0) |
            (is_stated && is_optimised && !vectorises ? LOOP_FLAGS_FORBID_VECTORS : 0) |
            (options.is_sanitized ? LOOP_IS_SANITIZED : 0) |
            (strstr(producer, "Fortran") ? LOOP_IS_FORTRAN : 0),
        is_optimised, options.checks_bounds};
}

struct checks {
    unsigned bounds;
    bool sanitizes;
};

static void note_callee(struct checks *checks, const char *name)
{
    if (!name)
        return;
    checks->sanitizes |= g_str_has_prefix(name, "__asan_") || g_str_has_prefix(name, "__ubsan_") ||
                         g_str_has_prefix(name, "__tsan_") || g_str_has_prefix(name, "__msan_");
    if (g_str_equal(name, "_gfortran_runtime_error_at"))
        checks->bounds++;
    if (strstr(name, "__glibcxx_assert_fail"))
        checks->bounds += FEWEST_CHECKS;
}

// A failed check never returns, so its call lies outside the loop.
static void note_exit(struct checks *checks, const struct nest *nest, uint32_t block)
{
    const struct code *code = &nest->graph->code;
    uint32_t at = nest->graph->first_instruction[block];
    for (unsigned length = 0; length < REPORT_LENGTH && at < code->count; length++) {
        const struct instruction *instruction = &code->items[at];
        if (instruction->flow != FLOW_NEXT && instruction->flow != FLOW_JUMP) {
            note_callee(checks, nest_callee(nest, instruction));
            return;
        }
        at = instruction->flow == FLOW_JUMP ? code_holding(code, instruction->target) : at + 1;
    }
}

uint32_t build_flags_of_loop(const struct nest *nest, uint32_t loop, struct build_flags stated)
{
    const struct graph *graph = nest->graph;
    struct checks checks = {0};
    bool calls = false;
    FOR_OWN_BLOCKS(block, nest, loop)
    {
        for (const struct instruction *at = graph_first(graph, block);
             at <= graph_last(graph, block); at++) {
            calls |= instruction_is_call(at);
            note_callee(&checks, nest_callee(nest, at));
        }
        for (uint32_t edge = graph->first_successor[block];
             edge < graph->first_successor[block + 1]; edge++) {
            uint32_t next = graph->successors[edge];
            if (next < graph->block_count && !loop_holds(nest->forest, loop, next))
                note_exit(&checks, nest, next);
        }
    }
    bool checks_bounds =
        stated.checks_bounds ? checks.bounds : checks.bounds >= FEWEST_CHECKS && !calls;
    return (checks_bounds ? LOOP_CHECKS_BOUNDS : 0) | (checks.sanitizes ? LOOP_IS_SANITIZED : 0);
}
