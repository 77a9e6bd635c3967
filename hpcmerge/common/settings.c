#include "hpcmerge/common/settings.h"

#include "libcommon/base/cli/operands.h"
#include "libcommon/base/cli/options.h"
#include "libcommon/base/cli/replacement.h"
#include "libcommon/messages/message.h"

#include <getopt.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char help[] =
    "Usage: hpcmerge [OPTION]... [MEASUREMENTS]...\n"
    "Merges measurements, hpcrun's or HPCToolkit's, into a database, and prints its path.\n"
    "MEASUREMENTS are directories or single files; without any, they are read from stdin.\n"
    "\n"
    "  -o, --output DIR              the database (default: beside the measurements, and\n"
    "                                reused while they are unchanged)\n"
    "      --force                   replace an existing database\n"
    "  -O DIR                        the same as --force -o DIR\n"
    "  -n, --title NAME              its title (default: the program's name)\n"
    "  -M, --metric LIST             statistics over threads besides the sum: normal (mean\n"
    "                                and deviation), extrema (minimum and maximum), stats (all)\n"
    "  -S, --structure FILE          use this .hpcstruct file; may be repeated\n"
    "  -R, --replace-prefix FROM=TO  sources and binaries below FROM are now below TO\n"
    "      --only-exe NAME           keep only this program's processes; may be repeated\n"
    "      --no-traces               leave out the traces, and the blame from them\n"
    "      --no-source               keep source files and machine code out of the database\n"
    "  -j, --jobs N                  threads (default: one for each available CPU)\n"
    "      --mpi, --no-mpi           spread the work over MPI ranks, or do not (default: when\n"
    "                                a launcher has started several tasks)\n"
    "  -Q, --dry-run                 merge, but keep no database\n"
    "  -q, --quiet                   print no warnings\n"
    "  -v, --verbose                 print the time and memory of each phase\n"
    "  -h, --help                    print this help\n"
    "  -V, --version                 print the version\n"
    "\n"
    "Examples:\n"
    "  hpcrun -o m ./app && hpcmerge -o db m && hpcreport db\n"
    "  mpirun -n 16 hpcmerge -M stats -o db m\n";

enum { FORCE = 256, ONLY_EXE, NO_TRACES, NO_SOURCE, WITH_MPI, WITHOUT_MPI, DWARF_MAX_SIZE };

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"force", no_argument, NULL, FORCE},
    {"title", required_argument, NULL, 'n'},
    {"name", required_argument, NULL, 'n'},
    {"metric", required_argument, NULL, 'M'},
    {"structure", required_argument, NULL, 'S'},
    {"replace-prefix", required_argument, NULL, 'R'},
    {"replace-path", required_argument, NULL, 'R'},
    {"only-exe", required_argument, NULL, ONLY_EXE},
    {"no-traces", no_argument, NULL, NO_TRACES},
    {"no-source", no_argument, NULL, NO_SOURCE},
    {"jobs", required_argument, NULL, 'j'},
    {"mpi", no_argument, NULL, WITH_MPI},
    {"no-mpi", no_argument, NULL, WITHOUT_MPI},
    {"format", required_argument, NULL, 'f'},
    {"dwarf-max-size", required_argument, NULL, DWARF_MAX_SIZE},
    {"dry-run", no_argument, NULL, 'Q'},
    {"quiet", no_argument, NULL, 'q'},
    {"verbose", no_argument, NULL, 'v'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static bool parse_statistics(struct settings *settings, const char *list, struct error *err)
{
    static const char *const known[] = {"none", "sum", "normal", "extrema", "stats", NULL};
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    for (char **word = words; *word; word++) {
        if (!g_strv_contains(known, g_strstrip(*word)))
            return error_set(err, "-M takes a list of sum, normal, extrema and stats, not '%s'",
                             *word);
        bool all = strcmp(*word, "stats") == 0;
        settings->spread |= all || strcmp(*word, "normal") == 0;
        settings->extrema |= all || strcmp(*word, "extrema") == 0;
    }
    return true;
}

static bool take_value(struct settings *settings, int code, const char *value, struct error *err)
{
    long jobs;
    switch (code) {
    case 'O':
    case 'o':
        settings->force |= code == 'O';
        settings->output = value;
        return *value || error_set(err, "-o needs the name of a directory");
    case 'n':
        settings->title = value;
        return true;
    case 'M':
        return parse_statistics(settings, value, err);
    case 'S':
        g_ptr_array_add(settings->structure_files, g_strdup(value));
        return true;
    case 'R':
        g_ptr_array_add(settings->replacement_texts, g_strdup(value));
        return replacement_add(settings->replacements, value, err);
    case ONLY_EXE:
        g_ptr_array_add(settings->programs, g_path_get_basename(value));
        return true;
    case 'j':
        if (!options_parse_integer("-j", value, 1, MAX_JOBS, &jobs, err))
            return false;
        settings->jobs = (int)jobs;
        return true;
    case 'f':
        return strcmp(value, "metadb") == 0 ||
               error_set(err, "the only format is metadb, not '%s'", value);
    default: // --dwarf-max-size spared hpcprof large binaries; only sampled functions are read here
        return true;
    }
}

static int take_option(struct settings *settings, int code, char **argv)
{
    struct error err;
    switch (code) {
    case 'h':
        return options_print_help(help);
    case 'V':
        return options_print_version();
    case '?':
    case ':':
        return options_reject(code, argv);
    case WITH_MPI:
    case WITHOUT_MPI:
        settings->ranks_mode = code == WITH_MPI ? RANKS_ALWAYS : RANKS_NEVER;
        return SETTINGS_GO_ON;
    default:
        settings->force |= code == FORCE;
        settings->no_traces |= code == NO_TRACES;
        settings->no_source |= code == NO_SOURCE;
        settings->dry_run |= code == 'Q';
        settings->quiet |= code == 'q';
        settings->verbose |= code == 'v';
        if (optarg && !take_value(settings, code, optarg, &err))
            return message_usage("%s", err.text);
        return SETTINGS_GO_ON;
    }
}

int settings_parse(struct settings *settings, int argc, char **argv)
{
    *settings = (struct settings){
        .structure_files = g_ptr_array_new_with_free_func(g_free),
        .replacements = g_ptr_array_new_with_free_func(g_free),
        .replacement_texts = g_ptr_array_new_with_free_func(g_free),
        .programs = g_ptr_array_new_with_free_func(g_free),
    };
    opterr = 0;
    for (int code;
         (code = getopt_long(argc, argv, ":o:O:n:M:S:R:j:f:QqvhV", long_options, 0)) >= 0;) {
        int status = take_option(settings, code, argv);
        if (status != SETTINGS_GO_ON)
            return status;
    }
    if (!operands_are_missing(argc - optind))
        return SETTINGS_GO_ON;
    fputs(help, stderr);
    return EXIT_USAGE;
}

void settings_choose_jobs(struct settings *settings)
{
    g_autofree uint64_t *hosts = g_new0(uint64_t, ranks_count());
    hosts[ranks_self()] = g_str_hash(g_get_host_name());
    ranks_reduce(hosts, ranks_count(), RANKS_SUM);
    long neighbours = 0;
    for (int rank = 0; rank < ranks_count(); rank++)
        neighbours += rank != ranks_self() && hosts[rank] == hosts[ranks_self()];
    long share = MIN(sysconf(_SC_NPROCESSORS_ONLN) / (neighbours + 1), MAX_JOBS);
    if (!settings->jobs)
        settings->jobs = (int)CLAMP(share, 1, omp_get_max_threads());
}

void settings_clear(struct settings *settings)
{
    g_ptr_array_unref(settings->structure_files);
    g_ptr_array_unref(settings->replacements);
    g_ptr_array_unref(settings->replacement_texts);
    g_ptr_array_unref(settings->programs);
}
