#include "hpcrun/launcher/options.h"

#include "hpcrun/settings/variables.h"
#include "libcommon/base/cli/options.h"
#include "libcommon/messages/message.h"

#include <getopt.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: hpcrun [OPTION...] PROGRAM [ARGUMENT...]\n"
    "Runs a program, and records where its time goes by call path.\n"
    "\n"
    "  -e, --event EVENT[@N|@fN]     sample every N units or N times a second; may be repeated\n"
    "                                (CPUTIME@5000, in microseconds; REALTIME includes waiting)\n"
    "      --detailed                also record waiting, messages, locks, files and GPUs\n"
    "  -L, --list-events             list the events of this machine\n"
    "  -c, --count N|fN              the rate of perf events that name none (f300)\n"
    "  -t, --trace                   keep every sample in the timeline, not just 4,000\n"
    "  -o, --output DIR              add to DIR (a new hpctoolkit-PROGRAM-measurements)\n"
    "      --pipe                    print the directory; the program's stdout goes to stderr\n"
    "  -q, --quiet                   print only warnings and errors\n"
    "  -ds, --delay-sampling         wait for the program to call hpctoolkit_sampling_start\n"
    "  -f, --process-fraction P      measure each process with probability P (0.1 or 1/10)\n"
    "  -olr, --only-local-ranks A,B  measure only these ranks of each node\n"
    "  -m, --merge-threads 0|1       a new thread takes over a finished one's profile (1)\n"
    "  -r, --retain-recursion        keep every frame of a recursion\n"
    "  -mp, --memleak-prob P         track each allocation with probability P\n"
    "  -h, --help                    print this help\n"
    "  -V, --version                 print the version\n"
    "\n"
    "Examples:\n"
    "  hpcrun --pipe ./app | hpcreport\n"
    "  mpirun -n 4 hpcrun -t -e REALTIME -o m ./app && hpcreport m\n";

enum { LOCAL_RANKS_LENGTH_MAX = 32 * 1024 };

enum long_only {
    PIPE = 256,
    DETAILED,
    DELAY,
    LOCAL_RANKS,
    MEMLEAK_PROB,
    ATTRIBUTION,
    NEEDLESS,
    ABSENT
};

static const struct option long_options[] = {
    {"event", required_argument, NULL, 'e'},
    {"detailed", no_argument, NULL, DETAILED},
    {"list-events", no_argument, NULL, 'L'},
    {"count", required_argument, NULL, 'c'},
    {"trace", no_argument, NULL, 't'},
    {"ttrace", no_argument, NULL, 't'},
    {"output", required_argument, NULL, 'o'},
    {"pipe", no_argument, NULL, PIPE},
    {"quiet", no_argument, NULL, 'q'},
    {"delay-sampling", no_argument, NULL, DELAY},
    {"process-fraction", required_argument, NULL, 'f'},
    {"only-local-ranks", required_argument, NULL, LOCAL_RANKS},
    {"merge-threads", required_argument, NULL, 'm'},
    {"retain-recursion", no_argument, NULL, 'r'},
    {"memleak-prob", required_argument, NULL, MEMLEAK_PROB},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    // HPCToolkit's, for problems that do not arise here.
    {"attribution", required_argument, NULL, ATTRIBUTION},
    {"memsize", required_argument, NULL, NEEDLESS},
    {"low-memsize", required_argument, NULL, NEEDLESS},
    {"jobs-symtab", required_argument, NULL, NEEDLESS},
    {"disable-auditor", no_argument, NULL, NEEDLESS},
    {"enable-auditor", no_argument, NULL, NEEDLESS},
    {"disable-auditor-got-rewriting", no_argument, NULL, NEEDLESS},
    {"namespace-multiple", no_argument, NULL, NEEDLESS},
    {"disable-gprof", no_argument, NULL, NEEDLESS},
    // HPCToolkit's, which would change the result.
    {"no-unwind", no_argument, NULL, ABSENT},
    {"omp-serial-only", no_argument, NULL, ABSENT},
    {"namespace-single", no_argument, NULL, ABSENT},
    {"control-knob", no_argument, NULL, ABSENT},
    {"fnbounds", no_argument, NULL, ABSENT},
    {"debug", no_argument, NULL, ABSENT},
    {0},
};

// HPCToolkit's flags of one dash and several letters, which getopt would take apart.
static const char *const spellings[][2] = {
    {"-ds", "--delay-sampling"}, {"-olr", "--only-local-ranks"},
    {"-mp", "--memleak-prob"},   {"-fp", "--process-fraction"},
    {"-tt", "--ttrace"},         {"-help", "--help"},
    {"-version", "--version"},   {"-ms", "--memsize"},
    {"-lm", "--low-memsize"},    {"-js", "--jobs-symtab"},
    {"-nu", "--no-unwind"},      {"-a", "--attribution"},
    {"-ck", "--control-knob"},   {"-fnb", "--fnbounds"},
    {"-d", "--debug"},           {"-dd", "--debug"},
    {"-ad", "--debug"},          {"-md", "--debug"},
};

// The values that are checked once all options are known.
struct unchecked {
    const char *fraction, *local_ranks, *merge_threads, *storage;
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool variable_is_on(const char *name)
{
    const char *value = variable(name);
    return value && strtol(value, NULL, 10) != 0;
}

static struct unchecked read_variables(struct options *options)
{
    *options = (struct options){
        .events = {.perf_rate = variable("HPCRUN_PERF_COUNT"),
                   .tracked_share = variable("HPCRUN_MEMLEAK_PROB"),
                   .trace = variable_is_on("HPCRUN_TRACE")},
        .output = variable("HPCRUN_OUT_PATH"),
        .delay_sampling = variable_is_on("HPCRUN_DELAY_SAMPLING"),
        .retain_recursion = variable_is_on("HPCRUN_RETAIN_RECURSION"),
        .local_ranks = "",
        .process_share = 1,
    };
    return (struct unchecked){variable("HPCRUN_PROCESS_FRACTION"), variable("HPCRUN_LOCAL_RANKS"),
                              variable("HPCRUN_MERGE_THREADS"), variable("HPCRUN_STORAGE")};
}

// Frees `list`, which is NULL or an earlier result.
static const char *joined(const char *list, const char *item, const char *separator)
{
    char *longer;
    if (asprintf(&longer, "%s%s%s", list ? list : "", list ? separator : "", item) < 0)
        abort();
    free((char *)list);
    return longer;
}

static bool parse_local_ranks(const char *text, struct options *options, struct error *err)
{
    if (strlen(text) > LOCAL_RANKS_LENGTH_MAX)
        return error_set(err, "-olr takes a list of at most %d characters", LOCAL_RANKS_LENGTH_MAX);
    options->local_ranks = joined(NULL, "", "");
    for (char *rest = strdupa(text), *item; (item = strsep(&rest, ","));) {
        long rank;
        if (!options_parse_integer("-olr", item, 0, INT32_MAX, &rank, err))
            return false;
        char number[24];
        snprintf(number, sizeof number, "%ld", rank);
        options->local_ranks = joined(options->local_ranks, number, ",");
    }
    options->local_ranks = joined(options->local_ranks, "", ",");
    return true;
}

static bool check(const struct unchecked *given, struct options *options, struct error *err)
{
    long merge = 1;
    if (given->merge_threads &&
        !options_parse_integer("-m", given->merge_threads, 0, 1, &merge, err))
        return false;
    options->merge_threads = merge;
    if (given->fraction && !share_parse(given->fraction, &options->process_share))
        return error_set(err, "-f takes a share from 0 to 1, such as 0.1 or 1/10, not '%s'",
                         given->fraction);
    if (options->output && !*options->output)
        return error_set(err, "-o needs the name of a directory");
    if (given->storage && strcmp(given->storage, "mapped") == 0)
        options->storage = SWITCH_MAPPED;
    else if (given->storage && strcmp(given->storage, "write-behind") == 0)
        options->storage = SWITCH_WRITE_BEHIND;
    else if (given->storage)
        return error_set(err, "HPCRUN_STORAGE is mapped or write-behind, not '%s'", given->storage);
    return !given->local_ranks || parse_local_ranks(given->local_ranks, options, err);
}

// `*typed` is the word as the user spelled it.
static int next_option(int argc, char **argv, const char **typed)
{
    *typed = argv[optind];
    for (size_t i = 0; optind < argc && i < sizeof spellings / sizeof *spellings; i++)
        if (strcmp(*typed, spellings[i][0]) == 0)
            argv[optind] = (char *)spellings[i][1];
    return getopt_long(argc, argv, "+:e:Llc:to:qf:m:rhV", long_options, NULL);
}

// False for a word that getopt has refused.
static bool take_option(int code, struct options *options, struct unchecked *given)
{
    switch (code) {
    case 'e':
        options->events.events = joined(options->events.events, optarg, " ");
        break;
    case DETAILED:
        options->events.detailed = true;
        break;
    case 'L':
    case 'l':
        options->list_events = true;
        break;
    case 'c':
        options->events.perf_rate = optarg;
        break;
    case 't':
        options->events.trace = true;
        break;
    case 'o':
        options->output = optarg;
        break;
    case PIPE:
        options->pipe = true;
        break;
    case 'q':
        options->events.quiet = true;
        break;
    case DELAY:
        options->delay_sampling = true;
        break;
    case 'f':
        given->fraction = optarg;
        break;
    case LOCAL_RANKS:
        given->local_ranks = optarg;
        break;
    case 'm':
        given->merge_threads = optarg;
        break;
    case 'r':
        options->retain_recursion = true;
        break;
    case MEMLEAK_PROB:
        options->events.tracked_share = optarg;
        break;
    default:
        return code == NEEDLESS || code == ATTRIBUTION;
    }
    return true;
}

int options_parse(int argc, char **argv, struct options *options)
{
    struct unchecked given = read_variables(options);
    const char *typed;
    opterr = 0;
    for (int code; (code = next_option(argc, argv, &typed)) != -1;) {
        if (code == 'h')
            return options_print_help(help);
        if (code == 'V')
            return options_print_version();
        if (code == ABSENT)
            return message_usage("%s is an option of HPCToolkit that hpclite does not have", typed);
        if (code == ATTRIBUTION && strcmp(optarg, "python") != 0)
            return message_usage("%s takes only python, whose frames are always shown", typed);
        if (!take_option(code, options, &given))
            return options_reject(code, argv);
    }
    struct error err;
    if (!check(&given, options, &err))
        return message_usage("%s", err.text);
    options->command = argv + optind;
    return optind < argc || options->list_events ? OPTIONS_PARSED
                                                 : message_usage("no program to run");
}
