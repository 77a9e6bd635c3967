#include "hpcstruct-lite/operand.h"
#include "libcommon/base/cli/memory.h"
#include "libcommon/base/cli/operands.h"
#include "libcommon/base/cli/options.h"
#include "libcommon/base/cli/replacement.h"
#include "libcommon/messages/message.h"

#include <getopt.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DEFAULT_JOBS = 16, NO_CACHE = 256, IGNORED, CARRY_ON = -1 };

static const char help[] =
    "Usage: hpcstruct-lite [OPTION]... MEASUREMENTS...\n"
    "       hpcstruct-lite [OPTION]... BINARY...\n"
    "Recover the functions, loops, inlined calls and lines of machine code.\n"
    "\n"
    "Given measurements, analyse the functions that have samples, into MEASUREMENTS/structs,\n"
    "and print MEASUREMENTS for the next stage. Given a binary, analyse all of it, into\n"
    "NAME.hpcstruct, and print that. Without an operand, paths are read from stdin.\n"
    "\n"
    "  -o, --output PATH  the file for a binary (- is stdout), or the folder for measurements\n"
    "  -j, --jobs N       use N threads (default: the CPUs available, at most 16)\n"
    "  -c, --cache DIR    keep and reuse the structure of whole binaries in DIR\n"
    "                     (default: $HPCTOOLKIT_HPCSTRUCT_CACHE, else none)\n"
    "      --nocache      use no cache\n"
    "  -R, --replace-path FROM=TO\n"
    "                     look for measured binaries below TO in place of FROM\n"
    "  -q, --quiet        do not warn about binaries that are missing or cannot be verified\n"
    "  -h, --help         print this help\n"
    "  -V, --version      print the version\n"
    "\n"
    "Example:\n"
    "  hpcrun --pipe ./app | hpcstruct-lite | hpcmerge | hpcreport\n";

// Returns CARRY_ON, or the status to exit with.
static int parse_options(int argc, char **argv, struct operand_options *options, long *jobs)
{
    static const struct option long_options[] = {
        {"output", required_argument, NULL, 'o'},
        {"jobs", required_argument, NULL, 'j'},
        {"cache", required_argument, NULL, 'c'},
        {"replace-path", required_argument, NULL, 'R'},
        {"nocache", no_argument, NULL, NO_CACHE},
        {"quiet", no_argument, NULL, 'q'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},
        // Scripts written for hpcstruct pass these, which have nothing to change here.
        {"psize", required_argument, NULL, IGNORED},
        {"stack", required_argument, NULL, IGNORED},
        {"gpu", required_argument, NULL, IGNORED},
        {"gpucfg", required_argument, NULL, IGNORED},
        {"include", required_argument, NULL, IGNORED},
        {0}};
    struct error err;
    bool no_cache = false;
    opterr = 0;
    for (int code;
         (code = getopt_long(argc, argv, ":o:j:c:R:qhVs:I:v::", long_options, NULL)) != -1;) {
        switch (code) {
        case 'o':
            options->output = optarg;
            break;
        case 'j':
            if (!options_parse_integer("-j", optarg, 1, MAX_JOBS, jobs, &err))
                return message_usage("%s", err.text);
            break;
        case 'c':
            options->cache = optarg;
            break;
        case 'R':
            if (!replacement_add(options->replacements, optarg, &err))
                return message_usage("%s", err.text);
            break;
        case NO_CACHE:
            no_cache = true;
            break;
        case 'q':
            options->quiet = true;
            break;
        case 'h':
            return options_print_help(help);
        case 'V':
            return options_print_version();
        case 's':
        case 'v':
        case 'I':
        case IGNORED:
            break;
        default:
            return options_reject(code, argv);
        }
    }
    if (no_cache || (options->cache && !*options->cache))
        options->cache = NULL;
    return CARRY_ON;
}

static int process_all(const GPtrArray *paths, const struct operand_options *options)
{
    struct error err;
    if (!operands_check(paths, options, &err))
        return message_usage("%s", err.text);
    int status = EXIT_SUCCESS;
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *made = operand_process(paths->pdata[i], options, &err);
        if (!made)
            status = message_fail(&err);
        else if (*made)
            puts(made);
    }
    if (fflush(stdout) == 0)
        return status;
    error_from_errno(&err, "cannot write the standard output");
    return message_fail(&err);
}

int main(int argc, char **argv)
{
    memory_guard();
    g_autoptr(GPtrArray) replacements = g_ptr_array_new_with_free_func(g_free);
    struct operand_options options = {.cache = getenv("HPCTOOLKIT_HPCSTRUCT_CACHE"),
                                      .replacements = replacements};
    long jobs = MIN(omp_get_num_procs(), MAX_DEFAULT_JOBS);
    int status = parse_options(argc, argv, &options, &jobs);
    if (status != CARRY_ON)
        return status;
    if (operands_are_missing(argc - optind)) {
        fputs(help, stderr);
        return EXIT_USAGE;
    }
    struct error err;
    g_autoptr(GPtrArray) paths = operands_collect(argc - optind, argv + optind, &err);
    if (!paths)
        return message_fail(&err);
    omp_set_num_threads((int)jobs);
    return process_all(paths, &options);
}
