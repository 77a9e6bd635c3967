// Times a piece of our own code, and the library that it stands in for, on the same input. Prints
// the milliseconds of CPU time that the library would add.
//
//   substitutes skim STRUCTURE      a structure file for one address, by Expat alone
//   substitutes decode BINARY       one pass over the x86-64 code, by Zydis alone
#include "libcommon/binary/code/code.h"
#include "libcommon/formats/structure/reader.h"
#include "libcommon/primitives/clock.h"

#include <err.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_INSTRUCTION = 15 };

static struct error failure;

static void *checked(void *result)
{
    if (!result)
        errx(1, "%s", failure.text);
    return result;
}

static void read_structure(const char *path, bool by_library)
{
    structure_free(checked(by_library ? structure_read(path, &failure)
                                      : structure_read_around(path, &(uint64_t){0}, 1, &failure)));
}

// The cache is bypassed where the longest instruction would not fit.
static void decode(const char *path, bool by_library)
{
    OWNED(binary) binary = checked(binary_open(path, &failure));
    const struct section *text = binary_section(binary, ".text");
    for (size_t at = 0; at + LONGEST_INSTRUCTION < text->size;) {
        struct instruction instruction = {.elf_addr = text->elf_addr + at};
        architecture_x86_64.decode(text->bytes + at, LONGEST_INSTRUCTION - by_library, NULL,
                                   &instruction);
        at += instruction.length;
    }
}

int main(int argc, char **argv)
{
    if (argc != 3)
        errx(2, "usage: substitutes skim|decode FILE");
    void (*work)(const char *, bool) = strcmp(argv[1], "skim") == 0 ? read_structure : decode;
    double taken_ms[2];
    for (int by_library = 0; by_library < 2; by_library++) {
        uint64_t start = clock_read_ns(CLOCK_PROCESS_CPUTIME_ID);
        work(argv[2], by_library);
        taken_ms[by_library] = (double)(clock_read_ns(CLOCK_PROCESS_CPUTIME_ID) - start) / 1e6;
    }
    printf("%.1f\n", taken_ms[1] - taken_ms[0]);
    return 0;
}
