#include "hpctraceserver/options.h"

#include "libcommon/base/cli/operands.h"
#include "libcommon/base/cli/options.h"
#include "libcommon/base/optional.h"
#include "libcommon/messages/message.h"

#include <getopt.h>
#include <omp.h>
#include <stdio.h>

static const char help[] =
    "Usage: [mpirun -n N] hpctraceserver [OPTION]... DATABASE...\n"
    "Serves the timelines and profile of a run to a browser, and prints the URL to open.\n"
    "Measurements are merged first. Without an operand, paths are read from stdin.\n"
    "\n"
    "      --http-port N         the browser's port (default: any free one)\n"
    "  -j, --jobs N              threads that read traces, when there are no MPI ranks\n"
    "      --mpi, --no-mpi       use MPI or do not, whatever the launcher says\n"
    "  -h, --help                print this help\n"
    "  -V, --version             print the version\n"
    "\n"
    "Also speak the hpcserver protocol:\n"
    "  -p, --port N              on this port (clients expect 21590; 0 is any free one)\n"
    "  -x, --xmlport N           with experiment.xml on this one (default 0; 1 is the same)\n"
    "  -c, --compression on|off  of trace lines (default on)\n"
    "\n"
    "Draw a picture instead of serving:\n"
    "      --render FILE.png     the timeline, with axes and a legend\n"
    "      --width N, --height N in pixels (default 1920, and as high as the lines need)\n"
    "      --rank LIST           only these ranks, such as 0,4-7\n"
    "      --thread LIST         only these threads\n"
    "      --time FROM:TO        only these seconds of the run\n"
    "      --depth N             colour by the frame at this depth, where main is 1\n"
    "      --expand              colour by the innermost frame, even inside libraries\n"
    "      --focus PATTERN       only call paths with a frame that matches\n"
    "      --hide PATTERN        colour the frames that match as their callers\n"
    "\n"
    "Examples:\n"
    "  hpcrun -t -o m ./app && hpctraceserver m\n"
    "  hpctraceserver --render start.png --time 0:2.5 --rank 0-15 db\n";

// More would gain little, and a login node limits the threads of each user.
enum { MAX_DEFAULT_JOBS = 16 };

enum {
    HTTP_PORT = 256,
    MPI,
    NO_MPI,
    RENDER,
    WIDTH, // This and the rest are about the picture.
    HEIGHT,
    RANK,
    THREAD,
    TIME,
    DEPTH,
    EXPAND,
    FOCUS,
    HIDE,
};

static const struct option long_options[] = {
    {"http-port", required_argument, NULL, HTTP_PORT},
    {"jobs", required_argument, NULL, 'j'},
    {"mpi", no_argument, NULL, MPI},
    {"no-mpi", no_argument, NULL, NO_MPI},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {"port", required_argument, NULL, 'p'},
    {"xmlport", required_argument, NULL, 'x'},
    {"compression", required_argument, NULL, 'c'},
    {"render", required_argument, NULL, RENDER},
    {"width", required_argument, NULL, WIDTH},
    {"height", required_argument, NULL, HEIGHT},
    {"rank", required_argument, NULL, RANK},
    {"thread", required_argument, NULL, THREAD},
    {"time", required_argument, NULL, TIME},
    {"depth", required_argument, NULL, DEPTH},
    {"expand", no_argument, NULL, EXPAND},
    {"focus", required_argument, NULL, FOCUS},
    {"hide", required_argument, NULL, HIDE},
    {0},
};

static bool parse_int(const char *option, int min, int max, int *value, struct error *err)
{
    long number;
    bool valid = options_parse_integer(option, optarg, min, max, &number, err);
    *value = (int)number;
    return valid;
}

// The numbers up to `last_special` have a meaning of their own.
static bool parse_port(const char *option, int last_special, uint16_t *port, struct error *err)
{
    enum { FIRST_USER_PORT = 1024 };
    int number;
    if (!parse_int(option, 0, UINT16_MAX, &number, err))
        return false;
    *port = number;
    return number <= last_special || number >= FIRST_USER_PORT ||
           error_set(err, "%s takes a port from %d up, or 0 for any free one, not %d", option,
                     FIRST_USER_PORT, number);
}

static bool parse_switch(const char *option, bool *on, struct error *err)
{
    *on = g_ascii_strcasecmp(optarg, "on") == 0;
    return *on || g_ascii_strcasecmp(optarg, "off") == 0 ||
           error_set(err, "%s takes on or off, not '%s'", option, optarg);
}

static bool take_option(struct options *options, int code, struct error *err)
{
    options->speaks_protocol |= code == 'p' || code == 'x';
    switch (code) {
    case HTTP_PORT:
        return parse_port("--http-port", 0, &options->http_port, err);
    case 'p':
        return parse_port("-p", 0, &options->protocol.port, err);
    case 'x':
        return parse_port("-x", XML_ON_MAIN_PORT, &options->protocol.xml_port, err);
    case 'c':
        return parse_switch("-c", &options->protocol.compress, err);
    case 'j':
        return parse_int("-j", 1, MAX_JOBS, &options->jobs, err);
    case WIDTH:
        return parse_int("--width", MIN_PICTURE_WIDTH, MAX_PICTURE_SIDE, &options->render.width,
                         err);
    case HEIGHT:
        return parse_int("--height", MIN_PICTURE_HEIGHT, MAX_PICTURE_SIDE, &options->render.height,
                         err);
    case DEPTH:
        return parse_int("--depth", 1, INT_MAX, &options->render.depth, err);
    case MPI:
    case NO_MPI:
        options->mpi = code == MPI ? RANKS_ALWAYS : RANKS_NEVER;
        break;
    case RENDER:
        options->render.path = optarg;
        break;
    case RANK:
        options->query.ranks = optarg;
        break;
    case THREAD:
        options->query.threads = optarg;
        options->render.with_idle = true;
        break;
    case TIME:
        options->query.time = optarg;
        break;
    case EXPAND:
        options->query.expand = true;
        break;
    default:
        g_ptr_array_add(code == FOCUS ? options->focus : options->hide, optarg);
    }
    return true;
}

static const char *const *end_list(GPtrArray *list)
{
    g_ptr_array_add(list, NULL);
    return list->len > 1 ? (const char *const *)list->pdata : NULL;
}

int options_parse(struct options *options, int argc, char **argv)
{
    *options = (struct options){
        .jobs = MIN(omp_get_max_threads(), MAX_DEFAULT_JOBS),
        .protocol = {.port = DEFAULT_PROTOCOL_PORT, .compress = true},
        .render = {.width = DEFAULT_PICTURE_WIDTH},
        .focus = g_ptr_array_new(),
        .hide = g_ptr_array_new(),
    };
    const char *picture_option = NULL;
    opterr = 0;
    for (int code, index;
         (code = getopt_long(argc, argv, ":hVj:p:x:c:", long_options, &index)) >= 0;) {
        struct error err;
        if (code == 'h')
            return options_print_help(help);
        if (code == 'V')
            return options_print_version();
        if (code == '?' || code == ':')
            return options_reject(code, argv);
        if (!take_option(options, code, &err))
            return message_usage("%s", err.text);
        if (code >= WIDTH)
            picture_option = long_options[index].name;
    }
    options->query.all_threads = true; // The picture chooses its own lines.
    options->query.focus = end_list(options->focus);
    options->query.hide = end_list(options->hide);
    options->operand_count = argc - optind;
    options->operands = argv + optind;
    if (picture_option && !options->render.path)
        return message_usage("--%s goes with --render", picture_option);
    if (options->render.path && (options->speaks_protocol || options->http_port))
        return message_usage("--render serves nothing, so it takes no port");
    if (!HAVE_MICROHTTPD && !options->render.path &&
        (options->http_port || !options->speaks_protocol)) {
        message_note("serving the viewer" NEEDS_LIBRARY(
            "libmicrohttpd") "; 'hpcreport --format html' writes the viewer into a file");
        return EXIT_FAILURE;
    }
    if (operands_are_missing(options->operand_count)) {
        fputs(help, stderr);
        return EXIT_USAGE;
    }
    return OPTIONS_GO_ON;
}

void options_clear(struct options *options)
{
    g_ptr_array_unref(options->focus);
    g_ptr_array_unref(options->hide);
}
