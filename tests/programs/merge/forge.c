// Usage: forge DIRECTORY SEED THREADS NODES [DEPTH]
// Makes random measurements in HPCToolkit's format, with traces and a structure file that has loops
// and inlined calls. Each tree starts with a chain of DEPTH frames. Prints the total of each
// metric.
#include "libcommon/cct/placeholder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FUNCTIONS = 4, FUNCTION_BYTES = 8, FIRST_FRAME = 5, SECTIONS = 6, THREADS_PER_RANK = 3 };
enum { TIME, ALLOCATED, FREED, STORED_METRICS, PERIOD = 8 };
#ifndef TRACE_LENGTH
#define TRACE_LENGTH 50
#endif

enum { KINDS = 4 };
static const char *const kind_names[KINDS] = {"SUMMARY", "NODE", "RANK", "THREAD"};

static FILE *out;
static unsigned seed;
static double totals[STORED_METRICS];

static unsigned pick(unsigned count)
{
    return (unsigned)rand_r(&seed) % count;
}

static void put(uint64_t value, int size)
{
    while (size--)
        fputc((int)(value >> 8 * size & 0xff), out);
}

static void put_string(const char *text)
{
    put(strlen(text), 4);
    fputs(text, out);
}

static void put_node(uint64_t id, uint64_t parent, uint64_t module, uint64_t address)
{
    put(id << 32 | parent, 8);
    put(module, 2);
    put(address, 8);
    put(1, 1);
}

// Node n has the id n. Some addresses lie past the last function, and have no structure.
static void put_tree(unsigned nodes, unsigned depth)
{
    put(nodes, 8);
    put_node(1, 0, 0, PLACEHOLDER_TOP);
    put_node(2, 1, 0, PLACEHOLDER_NO_ACTIVITY);
    put_node(3, 1, 0, PLACEHOLDER_PARTIAL_ROOT);
    put_node(4, 1, 0, PLACEHOLDER_MAIN_ROOT);
    for (unsigned id = FIRST_FRAME; id <= nodes; id++)
        put_node(id, id < FIRST_FRAME + depth ? id - 1 : 3 + pick(id - 3), 1,
                 pick(FUNCTIONS * FUNCTION_BYTES + 2));
}

static void put_metric(const char *name, int is_real, uint64_t period, const char *formula)
{
    put_string(name);
    put_string(name);
    put(0x0100010000000101 + ((uint64_t)is_real << 40), 8);
    put(0, 8);
    put(period, 8);
    put_string(formula);
    put_string("");
    for (int zeros = 0; zeros < 20; zeros++)
        put(0, 1);
}

static void put_metrics(void)
{
    put(STORED_METRICS + 2, 4);
    put_metric("CPUTIME (sec)", 1, 1, "");
    put_metric("Bytes Allocated", 0, PERIOD, "");
    put_metric("Bytes Freed", 0, 1, "");
    put_metric("Bytes Leaked", 0, 1, "#1-#2");
    put_metric("Share Freed", 0, 1, "#2/#1");
}

// Every frame has one value.
static void put_values(unsigned thread, unsigned nodes)
{
    put(3, 2);
    put(0x4001, 2), put(77, 8), put(0, 8);
    put(0xc002, 2), put(thread / THREADS_PER_RANK, 8), put(thread / THREADS_PER_RANK, 8);
    put(0xc003, 2), put(thread % THREADS_PER_RANK, 8), put(thread % THREADS_PER_RANK, 8);
    unsigned frames = nodes + 1 - FIRST_FRAME;
    put(frames, 8);
    put(frames, 4);
    for (unsigned i = 0; i < frames; i++) {
        uint64_t metric = pick(STORED_METRICS), bits = 1 + pick(1000);
        double seconds = (double)bits / 1000;
        totals[metric] += (double)bits * (metric == ALLOCATED ? PERIOD : 1);
        if (metric == TIME)
            memcpy(&bits, &seconds, sizeof bits);
        put(bits, 8);
        put(metric, 2);
    }
    for (unsigned i = 0; i <= frames; i++)
        put(i < frames ? FIRST_FRAME + i : 0x656E6421, 4), put(i, 8);
}

static void create(const char *path)
{
    if (out)
        fclose(out);
    out = fopen(path, "w");
    if (!out)
        abort();
}

static uint64_t next_section(uint64_t *bounds, int section)
{
    bounds[2 * section - 1] = (uint64_t)ftell(out);
    while (ftell(out) % 1024)
        put(0, 1);
    return bounds[2L * section] = (uint64_t)ftell(out);
}

static void write_thread(unsigned thread, unsigned nodes, unsigned depth)
{
    char text[64];
    uint64_t bounds[2 * SECTIONS + 1] = {0};
    snprintf(text, sizeof text, "forged-%06u.hpcrun", thread);
    create(text);
    fputs("HPCRUN-profile____04.00b", out);
    put(1, 4), put_string("program-name"), put_string("forged");
    next_section(bounds, 1);
    put(1, 4), put(1, 2), put_string("/nowhere/forged"), put(1, 8);
    next_section(bounds, 2);
    put_tree(nodes, depth);
    next_section(bounds, 3);
    put_metrics();
    next_section(bounds, 4);
    put(KINDS, 2);
    for (int kind = 0; kind < KINDS; kind++)
        put(kind, 2), put_string(kind_names[kind]);
    next_section(bounds, 5);
    put_values(thread, nodes);
    next_section(bounds, 6);
    for (int i = 0; i <= 2 * SECTIONS; i++)
        put(bounds[i], 8);
    fputs("HPCRUNsm", out);

    snprintf(text, sizeof text, "forged-%06u.hpctrace", thread);
    create(text);
    fputs("HPCRUN-trace______01.01b", out);
    put(0, 8);
    for (uint64_t i = 0; i < TRACE_LENGTH; i++)
        put(1000000 * (i + 1), 8),
            put(pick(3) ? FIRST_FRAME + pick(nodes + 1 - FIRST_FRAME) : 2, 4);
}

static void write_structure(void)
{
    create("structs/forged.hpcstruct");
    fputs("<HPCToolkitStructure><LM n='/nowhere/forged'><F n='/nowhere/forged.c'>\n", out);
    for (int at = 0; at < FUNCTIONS * FUNCTION_BYTES; at += FUNCTION_BYTES)
        fprintf(out,
                "<P n='f%1$d' l='%1$d' v='{[%1$#x-%2$#x)}'><S l='%2$d' v='{[%1$#x-%3$#x)}'/>"
                "<L l='%3$d' v='{[%3$#x-%4$#x)}'><S l='%3$d' v='{[%3$#x-%4$#x)}'/>"
                "<L l='%4$d' v='{[%4$#x-%5$#x)}'><S l='%4$d' v='{[%4$#x-%5$#x)}'/>"
                "<A l='%5$d' n=''><A l='1' f='/nowhere/small.h' n='small'>"
                "<S l='2' v='{[%5$#x-%6$#x)}'/></A></A></L></L></P>\n",
                at, at + 1, at + 2, at + 4, at + 6, at + FUNCTION_BYTES);
    fputs("</F></LM></HPCToolkitStructure>\n", out);
}

static unsigned number(const char *text)
{
    return (unsigned)strtoul(text, NULL, 10);
}

int main(int argc, char **argv)
{
    if (argc < 5 || mkdir(argv[1], 0777) != 0 || chdir(argv[1]) != 0 || mkdir("structs", 0777) != 0)
        return 2;
    seed = number(argv[2]);
    unsigned depth = argc > 5 ? number(argv[5]) : 0;
    for (unsigned thread = 0; thread < number(argv[3]); thread++)
        write_thread(thread, FIRST_FRAME + depth + pick(number(argv[4])), depth);
    write_structure();
    printf("Bytes Allocated %.9g\nBytes Freed %.9g\nBytes Leaked %.9g\nCPUTIME (sec) %.9g\n",
           totals[ALLOCATED], totals[FREED], totals[ALLOCATED] - totals[FREED],
           totals[TIME] / 1000);
    return fclose(out);
}
